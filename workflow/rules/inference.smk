# estimate -> score -> aggregate. Adding a method or a model adds no rule.


rule estimate:
    input:
        data=data_to_fit,
    output:
        networks=f"{BATCH}/{{method}}.networks.parquet",
        diagnostics=f"{BATCH}/{{method}}.diagnostics.parquet",
    log:
        f"{BATCH_LOG}/estimate.{{method}}.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=growing(1000),
        runtime=growing(5),
    params:
        seed=config["seed"],
        method=method_param("method"),
        sweep=method_param("sweep"),
        only=method_param("only"),
        per_course=method_param("per_course"),
        code=lambda w: plan.experiment(w).method_code(w.method),
    script:
        "../../scripts/estimate.py"


rule score:
    input:
        truth=lambda w: plan.experiment(w).source.path(w.batch, "truth"),
        estimates=batch_estimates,
    output:
        scores=f"{BATCH}/scores.parquet",
        parameters=f"{BATCH}/parameters.parquet",
    log:
        f"{BATCH_LOG}/score.log",
    localrule: True
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=growing(1000),
        runtime=growing(5),
    params:
        methods=lambda w: list(plan.experiment(w).methods),
        code=code("score"),
    script:
        "../../scripts/score.py"


rule aggregate:
    input:
        batch_scores=lambda w: plan.experiment(w).paths("scores"),
        batch_parameters=lambda w: plan.experiment(w).paths("parameters"),
    output:
        scores=f"{RESULTS}/{{study}}/scores/{{experiment}}.tsv",
        parameters=f"{RESULTS}/work/{{study}}/{{experiment}}/parameters.parquet",
    log:
        f"{LOGS}/{{study}}/{{experiment}}/aggregate.log",
    localrule: True
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=growing(1000),
        runtime=growing(5),
    params:
        code=code("aggregate"),
    script:
        "../../scripts/aggregate.py"
