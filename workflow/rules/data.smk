# config -> simulate -> add_noise -> bootstrap. Every study shares these rules, a batch of simulations a job.


rule simulate:
    input:
        unpack(public_folder),
    output:
        exact=layout.batch("exact"),
        truth=layout.batch("truth"),
    log:
        layout.batch_log("simulate.log"),
    benchmark:
        layout.batch_log("simulate.benchmark.tsv")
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
        step("simulate")


rule add_noise:
    input:
        exact=rules.simulate.output.exact,
    output:
        noisy=layout.batch("noisy"),
    log:
        layout.batch_log("add_noise.log"),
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
        artefacts=lambda w: plan.experiment(w).noise["artefacts"],
        code=code("add_noise"),
    script:
        step("add_noise")


rule bootstrap:
    input:
        exact=rules.simulate.output.exact,
        noisy=rules.add_noise.output.noisy,
    output:
        resampled=layout.batch("resampled"),
    log:
        layout.batch_log("bootstrap.log"),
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
        step("bootstrap")
