import pytest

from pipeline.results import Measurement
from scorecard import judge


@pytest.mark.parametrize(
    ("claim", "measurement", "verdict"),
    [
        ({"paper": 0.9}, Measurement(0.873, 0.01), "agrees"),
        ({"paper": 0.9}, Measurement(0.871, 0.01), "differs"),
        ({"paper": 0.9, "rounding": 0.05}, Measurement(0.95), "agrees"),
        ({"paper": 16}, Measurement(15), "differs"),
        ({"paper": 0.85, "bound": "at_least"}, Measurement(0.99, 0.01), "agrees"),
        ({"paper": 0.85, "bound": "at_least"}, Measurement(0.8, 0.01), "differs"),
        ({"paper": 0.1, "bound": "at_most"}, Measurement(0.2), "differs"),
        ({"paper": True}, Measurement(False), "differs"),
        ({"paper": 0.9}, Measurement(float("nan")), "not testable"),
        ({"paper": 0.9, "not_testable": "Quoted."}, Measurement(0.9), "not testable"),
        ({"paper": 0.9}, None, "not built"),
    ],
)
def test_verdicts(claim, measurement, verdict):
    row = judge({"claim": "", "if_differs": "Traced."} | claim, measurement)
    assert row["verdict"] == verdict
    assert ("Traced." in row["note"]) == (verdict == "differs")
