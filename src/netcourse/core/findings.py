"""What a fit says of itself."""

from typing import Literal, NamedTuple


class Check(NamedTuple):
    """One reality check.

    Attributes:
        check: "variation explained", "held-out error", "calls on shuffled data" or "stability between halves".
        value: NaN if the design does not allow the check.
        advice: In whole sentences, what the value means and, if it is poor, which experiment would help.
    """

    check: str
    value: float
    verdict: Literal["pass", "caution", "fail", "not possible"]
    advice: str


class Finding(NamedTuple):
    """Something about a fit that its user should know.

    Attributes:
        code: What programs branch on, such as "unsettled", "unidentified", "misfit" or "transitions".
        severity: A "note" says what was assumed, and a "warning" gives a reason to doubt the result.
    """

    code: str
    severity: Literal["note", "warning"]
    sentence: str


UNSETTLED = Finding("unsettled", "warning", "The fit did not settle, so its probabilities and intervals are rough.")
