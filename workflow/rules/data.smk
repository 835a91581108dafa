# config -> simulate -> add_noise -> bootstrap. Every study shares these rules, a batch of simulations a job.


rule simulate:
    input:
        unpack(public_folder),
    output:
        exact=f"{BATCH}/exact.parquet",
        truth=f"{BATCH}/truth.parquet",
    log:
        f"{BATCH_LOG}/simulate.log",
    localrule: True
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=growing(600),
        runtime=growing(5),
    params:
        model=lambda w: plan.experiment(w).spec["model"],
        identity=lambda w: plan.experiment(w).identity,
        units=lambda w: plan.experiment(w).batches[int(w.batch)],
        code=lambda w: plan.experiment(w).simulation_code(),
    script:
        "../../scripts/simulate.py"


rule add_noise:
    input:
        exact=rules.simulate.output.exact,
    output:
        noisy=f"{BATCH}/noisy.parquet",
    log:
        f"{BATCH_LOG}/add_noise.log",
    localrule: True
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=growing(600),
        runtime=growing(5),
    params:
        identity=lambda w: plan.experiment(w).identity,
        levels=lambda w: plan.experiment(w).noise["levels"],
        law=lambda w: plan.experiment(w).noise["law"],
        repeats=lambda w: plan.experiment(w).noise["repeats"],
        code=code("add_noise"),
    script:
        "../../scripts/add_noise.py"


rule bootstrap:
    input:
        exact=rules.simulate.output.exact,
        noisy=rules.add_noise.output.noisy,
    output:
        resampled=f"{BATCH}/resampled.parquet",
    log:
        f"{BATCH_LOG}/bootstrap.log",
    localrule: True
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=growing(600),
        runtime=growing(5),
    params:
        identity=lambda w: plan.experiment(w).identity,
        law=lambda w: plan.experiment(w).noise["law"],
        copies=lambda w: plan.experiment(w).spec["bootstrap"]["copies"],
        centre=lambda w: plan.experiment(w).spec["bootstrap"]["centre"],
        code=code("bootstrap"),
    script:
        "../../scripts/bootstrap.py"
