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
