# Every run uses these, so nothing here may depend on a site.
rerun-incomplete: true
show-failed-logs: true
scheduler: greedy  # the optimal scheduler starts a solver for each decision, which costs more than it gains here
