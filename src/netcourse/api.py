"""`netcourse.infer` as users call it. It stands apart so that the workflow's fits do not depend on the reader."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

from netcourse import inference
from netcourse.core.courses import TimeCourses
from netcourse.core.network import Network

if TYPE_CHECKING:
    import pandas as pd


def infer(
    data: TimeCourses,
    method: str = "auto",
    seed: int = 0,
    *,
    cores: int | None = None,
    prior: pd.DataFrame | str | Path | None = None,
    **options: Any,
) -> Network:
    """Infer a network from time courses.

    Args:
        data: From `netcourse.read`.
        method: A method's name, or `module:function`.
        seed: The same seed gives the same network, whatever the cores and the order of rows and columns.
        cores: The threads to use; one by default.
        prior: A pathway map, as a DataFrame or a file with a source, a target and perhaps a score and a sign.
        options: The method's own keywords.
    """
    if prior is not None and isinstance(data, TimeCourses):
        from netcourse.io.priors import read_prior

        options["prior"] = read_prior(prior, data.nodes)
    return inference.infer(data, method, seed, cores=cores, **options)
