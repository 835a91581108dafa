rule download:
    output:
        folder=directory(f"{RESULTS}/public/{{dataset}}"),
    log:
        f"{LOGS}/download/{{dataset}}.log",
    localrule: True  # compute nodes often have no internet
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=growing(500),
        runtime=growing(10),
    params:
        dataset=lambda wildcards: wildcards.dataset,
    script:
        "../../scripts/download.py"
