"""The digest changes with whatever a module's results depend on, and with nothing else."""

import itertools

import pytest

from netcourse.core.fingerprint import fingerprint

FILES = {
    "lab/__init__.py": "",
    "lab/first.py": "",
    "lab/second.py": "",
    "lab/pages/__init__.py": "",
    "lab/pages/render.py": "",
    "lab/pages/templates/page.html": "",
    "lab/pages/templates/.page.html.swp": "",
    "lab/pages/__pycache__/render.pyc": "",
}


@pytest.fixture
def notices(tmp_path):
    """Whether the digest of a module with this source differs between two copies, one with a file edited."""
    copies = (tmp_path / str(number) for number in itertools.count())

    def digest(files):
        root = next(copies)
        for name, text in files.items():
            (root / name).parent.mkdir(parents=True, exist_ok=True)
            (root / name).write_text(text)
        return fingerprint([root / "lab/main.py"])

    def notices(source, edited):
        files = FILES | {"lab/main.py": source}
        return digest(files) != digest(files | {edited: "edited = True"})

    return notices


@pytest.mark.parametrize(
    "source",
    [
        "import lab.first, lab.second",
        "import os; import lab.second as other",
        "from lab import first, \\\n    second",
        "from lab import (  # (both)\n    first,\n    second,\n)",
        "from . import second",
        "from .second import *",
        "def later():\n    try: pass\n    except OSError: import lab.second",
        "match 1:\n    case 1: import lab.second",
        "if TYPE_CHECKING: pass\nelse: import lab.second",
    ],
)
def test_every_form_of_import_is_followed(source, notices):
    assert notices(source, "lab/second.py")


@pytest.mark.parametrize(
    "source", ["import lab.first", '"""\nimport lab.second\n"""', "if TYPE_CHECKING:\n    import lab.second"]
)
def test_what_never_runs_is_left_out(source, notices):
    assert not notices(source, "lab/second.py")


def test_a_package_s_own_code_and_templates_count_for_those_who_import_from_it(notices):
    source = "from lab.pages.render import page"
    assert notices(source, "lab/pages/templates/page.html") and notices(source, "lab/pages/__init__.py")
    assert not notices("import lab.first", "lab/pages/templates/page.html")
    assert not notices(source, "lab/pages/templates/.page.html.swp")
    assert not notices(source, "lab/pages/__pycache__/render.pyc")


def test_a_syntax_error_is_left_for_the_job_that_runs_the_module(notices):
    assert notices("def unfinished(", "lab/main.py")
