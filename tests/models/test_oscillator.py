import numpy as np
import pytest

from netcourse.models.oscillator import simulate


@pytest.mark.parametrize("seed", range(4))
def test_the_vehicle_repeats_itself_without_fading(seed):
    data, truth = simulate(np.random.default_rng(seed), points=33, per_period=8, remaining=0.4)
    vehicle = data.courses[0].mean
    np.testing.assert_allclose(vehicle[24:], vehicle[:9], atol=0.01)
    assert (np.ptp(vehicle[24:], axis=0) > 1).all()
    np.testing.assert_allclose(data.courses[2].mean[:, 1], 0.4 * vehicle[:, 1], atol=1e-5)
    np.testing.assert_array_equal(np.sign(truth.weight), [[-1, 0, -1], [-1, -1, 0], [0, -1, -1]])
