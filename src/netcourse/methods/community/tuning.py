"""The constants of `lotka-volterra`. `benchmarks.lotka_volterra` shows what a change does."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Tuning:
    """Variances are of natural logarithms. A weight is the number of observations that an expectation is worth."""

    most_rounds: int = 30
    settled_step: float = 0.2  # in standard errors: the fit stops when nine rates in ten move by less
    prior_sweeps: int = 3
    rounds_before_prior: int = 2  # in which every rate has the same Gaussian prior
    reference_speed: float = 0.4  # the unit of the rates, as a share of the fastest changes that were seen
    detection_quantile: float = 0.05  # of a species' positive values, if it ever falls to 0
    most_common_shifts: int = 400  # species times periods
    first_shift: float = 0.6  # the standard deviation of those and of each course's own, in the unit of the rates
    least_common_shift: float = 0.6  # or else any species with a trend could stand in for time itself

    first_variance: float = 0.04
    least_variance: float = 1e-4
    unknown_variance: float = 25.0  # of a first level, and of the total behind shares
    pooling: float = 4.0  # the weight of all species' variance in each one's own
    tail_freedom: float = 5.0  # of Student's t, for measurements and for shocks to growth

    sure_sign: float = 0.95
    trust_in_shares: float = 0.85  # so many of the surest edges are true when simulated abundances become shares
    least_range: float = 20.0  # the factor over which a typical species ranges, below which `auto` tries no community


TUNING = Tuning()
