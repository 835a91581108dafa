# Users' own data: what `netcourse infer` writes, for each data set and method in config, and the answers to its questions.


rule infer_dataset:
    input:
        unpack(lambda w: plan.datasets[w.dataset].inputs(w.method)),
    output:
        others=[layout.dataset(file) for file in ALWAYS_WRITTEN if file not in (RECORD, REPORT)],
        record=layout.dataset(RECORD),
        page=report(
            layout.dataset(REPORT),
            caption="../report/dataset.rst",
            category="Your data",
            labels={"Data set": "{dataset}", "Method": "{method}"},
        ),
    log:
        layout.log("datasets/{dataset}.{method}.log"),
    benchmark:
        layout.log("datasets/{dataset}.{method}.benchmark.tsv")
    conda:
        ENVIRONMENT
    threads: 2
    resources:
        mem_mb=growing(2000),
        runtime=growing(30),
    params:
        seed=config["seed"],
        read=lambda w: plan.datasets[w.dataset].spec.get("read", {}),
        method=lambda w: plan.datasets[w.dataset].methods[w.method][0],
        options=lambda w: plan.datasets[w.dataset].methods[w.method][1],
        code=lambda w: plan.datasets[w.dataset].code(w.method),
    script:
        step("infer_dataset")


rule answer_question:
    input:
        record=layout.dataset(RECORD),
    output:
        table=layout.dataset("{kind}/{question}.tsv"),
        companion=layout.dataset("{kind}/{question}.png"),
    log:
        layout.log("datasets/{dataset}.{method}.{kind}.{question}.log"),
    wildcard_constraints:
        kind="predict|compare",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=growing(2000),
        runtime=growing(10),
    params:
        kind=lambda w: w.kind,
        question=lambda w: plan.datasets[w.dataset].spec[w.kind][w.question],
        code=lambda w: code("answer_question"),
    script:
        step("answer_question")


use rule answer_question as design_experiments with:
    output:
        table=layout.dataset("{kind}/{question}.tsv"),
        companion=layout.dataset("{kind}/{question}.sheet.csv"),
    wildcard_constraints:
        kind="design",


rule datasets:
    input:
        [
            layout.dataset(file).format(dataset=name, method=label)
            for name, dataset in plan.datasets.items()
            for label in dataset.methods
            for file in (RECORD, *dataset.answers)
        ],
