"""The constants of `dlmra-ml` that were chosen by simulation. `benchmarks.dlmra_ml` shows what a change does."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Tuning:
    """Levels are in units of each node's root mean square, and rates in units of each node's speed."""

    # The iteration
    most_rounds: int = 40
    most_work: int = 400  # rounds times nodes; a large network's rounds are dear, and its last ones change little
    last_choice: int = 15  # the round after which the starts and the reference speed stay as they are
    late_pace: float = 0.4  # the share of each update that is taken from then on
    settled_step: float = 0.1  # in standard errors: the fit stops when nine ratios in ten move by less
    settled_noise: float = 0.03  # and when the noise changes by less than this share
    finest: float = 1e-3  # smaller standard errors and noise count as this, or exact data would never settle
    prior_sweeps: int = 3  # updates of the prior in a round
    damping: float = 0.6  # the share of each update of the prior that is taken
    probes: int = 128  # random directions that stand in for a larger covariance when leverages are taken

    # The first fit and the shortlist
    most_first_parameters: int = 120  # past this, nodes that merely decay are a safer start, and far cheaper
    first_ridge: float = 0.1
    first_proportional: float = 0.8  # the share of the noise's variance that is taken to grow with the level
    random_starts: int = 6
    most_in_full: int = 20  # nodes; in a larger network each has a shortlist of regulators
    shortlist: int = 12

    # The prior. A weight is the number of observations that an expectation is worth.
    ratio_sizes: tuple[float, ...] = (0.1, 0.25, 0.6, 1.5, 3.75, 9.0)
    ratio_shares: tuple[float, ...] = (0.04, 0.16, 0.34, 0.28, 0.12, 0.06)
    decay_sizes: tuple[float, ...] = (0.5, 1.2, 1.8, 2.3, 2.8, 3.5)  # of η, as `coordinates` defines it
    decay_shares: tuple[float, ...] = (0.03, 0.06, 0.2, 0.43, 0.22, 0.06)
    regulators: float = 2.5  # how many a node is expected to have
    absent_shares: tuple[float, float] = (0.35, 0.6)  # the least and the most pairs that are expected to have no edge
    density_weights: tuple[float, float] = (2, 8)  # the least and the most; between them, a quarter of the rates
    sign_weight: float = 4.0
    size_weight: float = 8.0
    likely_sign_odds: float = 9.0  # for the stated sign of a likely edge
    reference_speed: float = 0.2  # as a share of the typical speed
    reference_transition: float = 0.4  # the same, for transitions
    sampling_weight: float = 3.0  # that the typical speed suits the sampling
    rest_precision: float = 1.0  # keeps the resting levels defined when no course begins at them
    start_weights: tuple[float, ...] = (0.2, 0.3, 0.5, 0.3)  # of each way in which a course may begin
    start_switch_odds: float = 1.5  # how much likelier another start must be, so that a near tie cannot cycle

    # The errors
    usual_misfit: float = 0.1  # as a share of the noise: what is assumed where the design cannot show any
    white_noise_weight: float = 4.0  # that a node's residuals are white, and of the expected size
    stated_fraction_error: float = 0.1  # the relative error of a knockdown that is stated and not measured
    nuisance_absent: float = 0.8  # the prior probability that a gain or a loading factor does not vary at all
    nuisance_size: float = 0.1  # its typical standard deviation otherwise
    first_nuisance: float = 0.5  # as a share of the noise
    nuisance_damping: float = 0.75
    unknown_total: tuple[float, ...] = (0.35, 0.03, 0, 0, 0.35)  # the least `Nuisances` if the samples are shares
    # The least gain per course and node in the first rounds: for up to three nodes, which show no sparsity, and more.
    assumed_gain: tuple[float, float] = (0.1, 0.25)
    rounds_with_gains: tuple[int, int] = (2, 10)
    usual_outliers: float = 1e-3
    most_outliers: float = 0.05
    least_outlier_spread: float = 0.05  # a value is judged as if the noise were at least this share of the level
    censored_reach: float = 3.0  # how far below its limit a value may lie, in standard deviations of its node
    spike: float = 8.0  # median absolute deviations by which a value must stand out to be left out of the first fit

    # The choice of scale and of model
    largest_logarithm: float = 40.0  # no instrument reads two to this power
    least_typical_logarithm: float = 4.0  # the median of unstated log2 intensities is above this
    trial_rounds: int = 4  # after which a scale that is clearly behind is given up
    scale_standard_errors: float = 2.0  # by which another scale's log density must beat the first's,
    scale_margin: float = 3.0  # and by this much more
    least_share_error: float = 0.01  # transitions are not judged by smaller misses than this share of a level
    most_over_curves: float = 1.4  # their predicted squared error, over that of smooth curves
    most_negative_gain: float = 1.5  # the deviance, for each rate, that negative rates would remove
    leniency: float = 2.5  # on both, for shares that add up without having been divided by their total

    # What is reported
    widening: float = 0.6  # the most by which intervals exceed the linearised posterior's
    vague_decay: float = 0.15  # the standard deviation of η at which the widening is complete
    sure_sign: float = 0.95
    most_misfit: float = 2.0  # over the noise
    most_gain: float = 3.0  # of a course and node, over the noise
    most_lack_of_fit: float = 3.0  # past which users are warned


TUNING = Tuning()
