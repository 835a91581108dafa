from dataclasses import replace

import numpy as np
import pytest

from netcourse.models import random_linear


@pytest.fixture
def known_fit():
    """Make a network whose draws scatter around a true linear system, so that no method need run."""

    def make(seed=0, draws=40, scatter=0.03, **options):
        rng = np.random.default_rng(seed)
        data, truth = random_linear.simulate(rng, **{"points": 6, "non_negative": True} | options)
        system = truth.dynamics

        def drawn(array):
            return np.concatenate([array, array + scatter * rng.standard_normal((draws, *array.shape[1:]))])

        fields = {name: drawn(getattr(system, name)) for name in ("weights", "basal", "stimulus", "effects", "initial")}
        noise = np.outer([0.02, 0.1], np.ones(len(data.nodes)))
        return replace(truth, dynamics=replace(system, **fields, noise=noise), data=data)

    return make
