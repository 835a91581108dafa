"""What a fit expects of an experiment, seen or unseen."""
