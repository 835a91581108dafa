import pandas as pd
import pytest
from tests.planning.made import cascade
from typer.testing import CliRunner

from netcourse import InputError
from netcourse.cli.main import app
from netcourse.io.record import RECORD, save


@pytest.fixture
def run(known_fit, tmp_path):
    """Run a command on a saved fit, and give what it printed."""
    save(known_fit(), tmp_path / RECORD)

    def command(name, arguments):
        return CliRunner().invoke(app, [name, str(tmp_path), *arguments.split()], catch_exceptions=False).output

    return command


def test_predict_writes_what_the_library_gives(run, known_fit, tmp_path):
    printed = run("predict", "--inhibit x1=0.2 --inhibit x2 --during x2=1:2 --during x2=5: --times 0,3,12")
    expected = known_fit().predict({"x1": 0.2, "x2": 0}, during={"x2": [(1, 2), (5, 99)]}, times=[0, 3, 12])
    pd.testing.assert_frame_equal(pd.read_csv(tmp_path / "prediction.tsv", sep="\t"), expected.table, check_dtype=False)
    assert (tmp_path / "prediction.png").read_bytes().startswith(b"\x89PNG")
    assert "Warning: Times after 10 are outside" in printed


def test_design_never_replaces_a_sheet(run, tmp_path):
    (tmp_path / "sheet-1.csv").write_text("filled in")
    run("design", "--samples 12 --perturb x1,x3 --remaining 0.1")
    assert (tmp_path / "sheet-1.csv").read_text() == "filled in"
    sheet = pd.read_csv(tmp_path / "sheet-2.csv")
    assert len(sheet) == 12 and set(sheet["perturbed"].dropna()) <= {"x1", "x3"}


@pytest.mark.parametrize(
    ("name", "arguments", "words"),
    [
        ("predict", "", "Say what to predict"),
        ("predict", "--inhibit x1=80%", "as x1=0.2"),
        ("predict", "--inhibit x1=0.2 --inhibit x1", "twice"),
        ("predict", "--inhibit x1 --during x1=2", "two times"),
        ("predict", "--inhibit x1 --times 1h,2h", "with no unit"),
        ("design", "", "and --samples"),
        ("design", "--samples 9 --points 4", "--points is for a study with no pilot"),
    ],
)
def test_a_faulty_request_is_explained_and_writes_nothing(run, tmp_path, name, arguments, words):
    with pytest.raises(InputError, match=words):
        run(name, arguments)
    assert [path.name for path in tmp_path.iterdir()] == [RECORD]


def test_the_commands_speak_of_drugs_doses_and_lines(run, tmp_path):
    network = cascade()
    network.by_context.differs[[0, 1, 1, 2], [1, 0, 2, 1], 2, 1], network.by_context.weight[1, 2, 1] = 0.95, 0
    save(network, tmp_path / RECORD)
    run("predict", "--block ERK=0.5 --treat EGF --treat MEKi=2 --context MCF7")
    expected = network.predict(block={"ERK": 0.5}, treat={"EGF": 1, "MEKi": 2}, context="MCF7").table
    pd.testing.assert_frame_equal(pd.read_csv(tmp_path / "prediction.tsv", sep="\t"), expected, check_dtype=False)

    assert "in doubt" in run("design", "--samples 9 --treat MEKi=1,3 --contexts T47D --aim edges")
    assert set(pd.read_csv(tmp_path / "ranking-1.tsv", sep="\t")["dose"].dropna()) == {1, 3}

    assert "ERK -> FOS 0 1 0.9" in " ".join(run("compare", "MCF7 BT20").split())
    assert len(pd.read_csv(tmp_path / "comparison.tsv", sep="\t")) == 6
    assert (tmp_path / "comparison.png").read_bytes().startswith(b"\x89PNG")
    assert "No edge is likely to differ" in run("compare", "T47D BT20")
