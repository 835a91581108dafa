# estimate -> score -> aggregate. Adding a method or a model adds no rule.


rule estimate:
    input:
        data=data_to_fit,
    output:
        networks=layout.batch("{method}.networks"),
        diagnostics=layout.batch("{method}.diagnostics"),
    log:
        layout.batch_log("estimate.{method}.log"),
    benchmark:
        layout.batch_log("estimate.{method}.benchmark.tsv")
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
        step("estimate")


rule score:
    input:
        truth=lambda w: plan.experiment(w).source.path(w.batch, "truth"),
        estimates=batch_estimates,
    output:
        scores=layout.batch("scores"),
        parameters=layout.batch("parameters"),
    log:
        layout.batch_log("score.log"),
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
        step("score")


rule aggregate:
    input:
        batch_scores=lambda w: plan.experiment(w).paths("scores"),
        batch_parameters=lambda w: plan.experiment(w).paths("parameters"),
    output:
        scores=layout.scores(),
        parameters=layout.parameters(),
    log:
        layout.log("{study}/{experiment}/aggregate.log"),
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
        step("aggregate")
