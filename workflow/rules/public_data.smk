rule download:
    output:
        folder=directory(layout.public()),
    log:
        layout.log("download/{dataset}.log"),
    localrule: True  # compute nodes often have no internet
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=growing(500),
        runtime=growing(10),
    params:
        dataset=lambda wildcards: wildcards.dataset,
        code=lambda wildcards: checksums(wildcards.dataset),
    script:
        step("download")
