"""Runs the examples of every page, in order, in a folder where `netcourse example` has run.

A `python` block is executed. Of an `sh` block, the lines that begin with `netcourse` run, save `reproduce`. A block
fenced as `csv NAME` is saved under that name. Each line of a `text output` block must be in what the last command
printed. A block whose fence ends in `skip` is left alone.
"""

import re
import shlex
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
FENCED = re.compile(r"^```(\w+) ?(.*)\n((?s:.*?))^```$", re.MULTILINE)
COMMAND = re.compile(r"^(?:\S*/)?netcourse (?!reproduce)(.*)", re.MULTILINE)
QUICK = {"tutorial.md", "input.md", "python.md"}
TESTED_WITH_THE_WORKFLOW = {"extending.md"}


def examples(page):
    blocks = FENCED.findall(page.read_text(encoding="utf-8"))
    return [(language, note, code) for language, note, code in blocks if not note.endswith("skip")]


def has_examples(page):
    return any(
        language == "python" or (language == "sh" and COMMAND.search(code)) for language, _, code in examples(page)
    )


PAGES = [
    pytest.param(page, id=page.relative_to(ROOT).as_posix(), marks=[] if page.name in QUICK else pytest.mark.slow)
    for page in [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
    if has_examples(page) and page.name not in TESTED_WITH_THE_WORKFLOW
]


@pytest.mark.parametrize("page", PAGES)
def test_the_examples_run(page, command, request):
    outcome, names = command("example"), {}
    for language, note, code in examples(page):
        if language == "csv" and note:
            Path(note).write_text(code, encoding="utf-8")
        elif language == "python":
            exec(code, names)
        elif language == "sh":
            for arguments in COMMAND.findall(code.replace("\\\n", "")):
                if "--measured" in arguments:
                    request.getfixturevalue("public_data")  # skips the rest if there is no mirror
                outcome = command(*shlex.split(arguments, comments=True))
                assert outcome.status == 0, f"netcourse {arguments}: {outcome.err}"
        elif note == "output":
            for line in code.splitlines():
                assert " ".join(line.split()) in " ".join(outcome.out.split())
