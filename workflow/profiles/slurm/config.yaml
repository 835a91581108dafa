# snakemake --profile workflow/profiles/slurm [--default-resources slurm_account=NAME slurm_partition=NAME]
executor: slurm
jobs: 50
cores: 8 # a submission's most
local-cores: 2 # small steps run where Snakemake does
retries: 2 # memory and run time double each time
latency-wait: 60
groups:
  estimate: fits
group-components:
  fits: 8
