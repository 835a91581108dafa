"""Two-way analysis of variance, as in paper B's Tables 1-3."""

import pandas as pd
from statsmodels.regression.linear_model import OLS
from statsmodels.stats.anova import anova_lm


def two_way_anova(table: pd.DataFrame, response: str, first: str, second: str) -> pd.DataFrame:
    """A row for each factor, their interaction and the residual. Both factors are categories.

    Sums of squares are of type II, which all types equal in a balanced design.
    """
    columns = pd.DataFrame({"y": table[response], "a": table[first], "b": table[second]})
    result = anova_lm(OLS.from_formula("y ~ C(a) * C(b)", columns).fit(), typ=2).reset_index(drop=True)
    return pd.DataFrame(
        {
            "effect": [first, second, f"{first} × {second}", "residual"],
            "sum_of_squares": result["sum_sq"],
            "df": result["df"].astype(int),
            "mean_square": result["sum_sq"] / result["df"],
            "F": result["F"],
            "p": result["PR(>F)"],
        }
    )
