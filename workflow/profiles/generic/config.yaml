# Any other scheduler: copy this folder and give your own submit and status commands. This one is for PBS Pro.
executor: cluster-generic
cluster-generic-submit-cmd: >-
  qsub -V -l select=1:ncpus={threads}:mem={resources.mem_mb}mb -l walltime=$(({resources.runtime} * 60))
cluster-generic-status-cmd: status # the script in this folder
cluster-generic-cancel-cmd: qdel
jobs: 50
cores: 8 # a submission's most
local-cores: 2 # small steps run where Snakemake does
retries: 2 # memory and run time double each time
max-status-checks-per-second: 2
latency-wait: 60
groups:
  estimate: fits
group-components:
  fits: 8
