# A rule for each figure and table, named like study_a_fig2; a target for each study; the scorecard.

for shown in plan.presentations.values():

    rule:
        name:
            f"{shown.study}_{shown.name}"
        input:
            files=shown.inputs,
        output:
            **reported(shown),
        log:
            f"{LOGS}/{shown.study}/{shown.name}.log",
        localrule: True
        conda:
            ENVIRONMENT
        threads: 1
        resources:
            mem_mb=growing(1000),
            runtime=growing(5),
        params:
            function=shown.function,
            options=shown.spec.get("options", {}),
            sources=shown.sources,
            heading={key: shown.spec[key] for key in ("title", "caption")},
            code=shown.code(),
        script:
            "../../scripts/present.py"


rule provenance:
    output:
        record=f"{RESULTS}/provenance.json",
    log:
        f"{LOGS}/provenance.log",
    localrule: True
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=growing(300),
        runtime=growing(5),
    params:
        settings={key: value for key, value in config.items() if key != "public_data"},
        commit=lambda _: current_commit(),
    script:
        "../../scripts/provenance.py"


for study in STUDIES:

    rule:
        name:
            study
        input:
            lambda _, study=study: available.targets(study),
            rules.provenance.output,


rule scorecard:
    input:
        measured=measured_claims,
    output:
        table=f"{RESULTS}/scorecard.tsv",
        notice=f"{RESULTS}/missing.txt",
        page=report(
            f"{RESULTS}/scorecard.html",
            caption="../report/scorecard.rst",
            category="0. Scorecard",
            labels={"Title": "The papers' claims beside our values"},
        ),
    log:
        f"{LOGS}/scorecard.log",
    localrule: True
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=growing(500),
        runtime=growing(5),
    params:
        claims=config.get("claims", {}),
        titles={name: study.get("title", name) for name, study in STUDIES.items()},
        missing=lambda _: available.missing(),
        miniature=config["miniature"],
        code=code("scorecard"),
    script:
        "../../scripts/scorecard.py"
