"""Put a question from config to a data set's fit, as `netcourse predict`, `design` and `compare` do."""

from pathlib import Path
from typing import Any

from netcourse.io.record import load
from netcourse.io.writing import write_table
from netcourse.planning.answers import write_comparison, write_prediction
from netcourse.planning.comparison import compare
from netcourse.planning.design import design
from pipeline.job import run


def answer_question(record: str, kind: str, question: Any, table: str, companion: str) -> None:
    """The `companion` of the table is a figure, or a design's sheet. Warnings go to the log."""
    network, warnings = load(record), tuple[str, ...]()
    if kind == "predict":
        prediction = network.predict(**question)
        write_prediction(prediction, network.model.data.time_unit, Path(table), Path(companion))
        warnings = prediction.warnings
    elif kind == "design":
        plan = design(network, **question)
        write_table(plan.ranking, table)
        write_table(plan.sheet, companion)
        warnings = plan.warnings
    else:
        a, b = question
        write_comparison(compare(network, a, b), a, b, Path(table), Path(companion))
    for warning in warnings:
        print(f"Warning: {warning}")


if __name__ == "__main__":
    run(answer_question, globals())
