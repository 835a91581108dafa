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
            layout.log(f"{shown.study}/{shown.name}.log"),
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
            step("present")


rule provenance:
    output:
        record=layout.result("provenance.json"),
    log:
        layout.log("provenance.log"),
    localrule: True
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=growing(300),
        runtime=growing(5),
    params:
        settings={key: value for key, value in config.items() if key != "public_data"},
        commit=lambda _: COMMIT or current_commit(),
    script:
        step("provenance")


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
        figures=claimed_figures,
    output:
        table=layout.result("scorecard.tsv"),
        notice=layout.result("missing.txt"),
        page=report(
            layout.result("scorecard.html"),
            caption="../report/scorecard.rst",
            category="0. Scorecard",
            labels={"Title": "The papers' claims beside our values"},
        ),
    log:
        layout.log("scorecard.log"),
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
        code=code("scorecard", *PAGE_TEMPLATES),
    script:
        step("scorecard")
