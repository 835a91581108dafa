"""The files that answer a question, for the commands and the workflow alike."""

from pathlib import Path

import pandas as pd

from netcourse.core.prediction.prediction import Prediction
from netcourse.io.writing import write_table
from netcourse.plots.comparison import comparison_figure
from netcourse.plots.prediction import prediction_figure
from netcourse.plots.style import styled


def write_prediction(prediction: Prediction, time_unit: str, table: Path, plot: Path) -> None:
    """A prediction's table and its figure."""
    write_table(prediction.table, table)
    with styled():
        prediction_figure(prediction.table, prediction.question, prediction.level, time_unit).savefig(plot)


def write_comparison(edges: pd.DataFrame, a: str, b: str, table: Path, plot: Path) -> None:
    """The table of `compare` for two contexts, and its figure."""
    write_table(edges, table)
    with styled():
        comparison_figure(edges, a, b).savefig(plot)
