# Users' own data: what `netcourse infer` writes, for each data set and method in config.

DATASET = f"{RESULTS}/datasets/{{dataset}}/{{method}}"


rule infer_dataset:
    input:
        unpack(lambda w: plan.datasets[w.dataset].inputs),
    output:
        tables=[f"{DATASET}/edges.tsv", f"{DATASET}/nodes.tsv"],
        graphs=[f"{DATASET}/network.graphml", f"{DATASET}/network.sif"],
        record=f"{DATASET}/fit.npz",
        page=report(
            f"{DATASET}/report.html",
            caption="../report/dataset.rst",
            category="Your data",
            labels={"Data set": "{dataset}", "Method": "{method}"},
        ),
    log:
        f"{LOGS}/datasets/{{dataset}}.{{method}}.log",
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
        "../../scripts/infer_dataset.py"


rule datasets:
    input:
        [
            rules.infer_dataset.output.record.format(dataset=name, method=label)
            for name, dataset in plan.datasets.items()
            for label in dataset.methods
        ],
