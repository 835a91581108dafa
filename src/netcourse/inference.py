"""The one way in to every method."""

from dataclasses import replace
from typing import Any

import numpy as np

from netcourse.core.courses import TimeCourses
from netcourse.core.errors import InputError
from netcourse.core.network import Network
from netcourse.core.parallel import working
from netcourse.core.plugins import METHODS


def infer(
    data: TimeCourses, method: str = "auto", seed: int = 0, *, cores: int | None = None, **options: Any
) -> Network:
    """Infer a network from time courses.

    Args:
        data: From `netcourse.read`.
        method: A method's name, or `module:function`.
        seed: The same seed gives the same network, whatever the cores and the order of rows and columns.
        cores: The threads to use; one by default.
        options: The method's own keywords.
    """
    if not isinstance(data, TimeCourses):
        raise TypeError(f"infer takes what netcourse.read returns, not a {type(data).__name__}.")
    if seed < 0:
        raise InputError(f"The seed must be 0 or more, not {seed}.")
    estimate = METHODS.load(method)
    METHODS.check_options(method, options)
    data = data.canonical()
    with working(cores):
        network: Network = estimate(data, np.random.default_rng(seed), **options)
    # A method may have found that the values are logarithms.
    data = replace(data, scale=network.data.scale) if network.data else data
    return replace(network, data=data, diagnostics={"method": method} | network.diagnostics)
