"""The constants of `bayes`, chosen on the development sets. `python -m benchmarks.tuning` scores other values."""

from dataclasses import dataclass, replace

import numpy as np


@dataclass(frozen=True)
class Tuning:
    """Times are in sampling steps, and levels in units in which a node spans about 0 to 1.

    Attributes:
        power: Of the likelihood. The noise law is fitted to the best rate laws, so it overstates their lead.
        visits: The sets of inputs whose neighbours are tried, for each target in each round.
        consulted: The targets that choose the lag, the knee and the other settings that all share.
        noise_attempts: The moves that a round tries for each part of a noise law.
        ample: Samples. With more, the search is shorter and the power lower.
        tempering, flawed_gains: The exponents by which the power then falls, at these gains of the Kalman filter.
        averaged_rounds, spare_rounds: The last rounds are averaged. A small or unsettled network gets spare ones.
        small: Nodes. In a smaller network each round moves what the few targets share by little.
        settled: The share of the edges' total probability that the last round of a settled fit may move.
        lags, knees, potencies, passed_on: What each round chooses among, for the fields of `Transfer`.
        low_spreads, high_spreads, bias_spreads, weight_spreads: The same for the priors' standard deviations.
        fastest: The highest rate that is expected of a typical node.
        first_rate, first_noise, first_gain, and the other first values: Where a fit begins.
        hint_trust: Discounts hints, since those at neighbouring points rest on the same measurements.
        hinting: The probability from which an edge tells of its source's path.
        regulators, densest: How many regulators a target is expected to have, and the highest share of pairs.
        hub_credits: The edges that a regulator is credited with before the data. Fewer let hubs stand out more.
        hub_belief: The log evidence that it takes to raise that credit by a factor of e.
        small_credit: Over the nodes, it adds to that credit: in a small network one edge must not make a hub.
        motif_credit: The edges' worth of evidence that closing a loop makes no difference.
        unregulated_credit: The targets' worth of evidence that having no regulator is as common as chance makes it.
        treatment_chance, off_target_chance, self_chance, departure_chance: The probability, before the data, that a
            treatment acts on a node, that a drug with stated targets does so besides, that a node regulates itself,
            and that an edge has a weight of its own in a context.
        departure_credit: The departures' worth of evidence for that last chance.
        shared_odds, departed_odds: How much likelier an edge is to depart if it is shared, or departs elsewhere.
        differing_shares: The shares of edges that may differ between contexts, all equally likely before the data.
        absent_share: Of the edges that differ, those that some contexts lack altogether.
        least_difference: Between two contexts' weights, over the target's rate. A flaw of the model can cause less.
        log_lead: The log likelihood a value by which logarithms must beat levels.
        input_cost: In log evidence, when a fit with gains is compared with one that has more edges instead.
        absent_credit: The nodes' worth of evidence that a random effect is absent.
        loading_evidence: The log evidence that a part of the loading factor needs.
        batch_spread: The standard deviation, before the data, of the log factor that all nodes share in a batch.
        unknown_total: The least sizes of those parts if every sample sums to the same total.
        power_on_shares: The power in that case, since a total that the nodes themselves drive is only partly undone.
        rival_shares: The shares of linked pairs that a rival explanation may account for.
        together_chances, stimulus_chances: The prior probability of each of those shares, for the two kinds of rival.
        together_cost, stimulus_lead: Log evidence that is taken from the first rival, and given to the second.
        fastest_resolved: The rate at which time order is as likely to mislead as not. `unresolved_odds` caps the odds.
        sharpness: The power of the rate by which those odds grow.
        rate_pooling: How far each node's log rate is drawn to the median for that judgement.
        overconfidence: The log odds by which the fit overrates an uncertain regulator, on simulated networks.
        association_slope, most_trust: The log odds of an edge for a perfect correlation, and for a map's full support.
        telling, telling_shares: The dynamics alone rank the pairs if this share of targets has a call, and the share
            of linked pairs that are edges is at the upper value. At the lower one, association alone ranks them.
        most_rejected: If the rivals explain a larger share of the regulators, the simulated model is fitted anew.
        shape_factor, unseen_weight: What intervals allow for a rate law of another shape: a factor on a weight, and
            the weight of an edge that was not found, over the target's rate.
    """

    power: float = 0.75
    visits: int = 16
    consulted: int = 150
    noise_attempts: int = 12
    ample: int = 220
    tempering: tuple[float, float] = (0.3, 1)
    flawed_gains: tuple[float, float] = (0.2, 0.6)
    averaged_rounds: int = 5
    spare_rounds: int = 3
    small: int = 30
    settled: float = 0.15

    lags: tuple[float, ...] = (0, 0.25, 0.5, 0.8, 1.2, 2, 3, 4.5)
    knees: tuple[float, ...] = (0.15, 0.3, 0.6, 3)
    potencies: tuple[float, ...] = (0.1, 0.25, 0.5, 0.75, 0.9, 0.97)
    passed_on: tuple[float, ...] = (0, 0.5, 1)
    first_passed_on: float = 0.5
    fastest: float = 1.0
    first_lag: float = 0.8
    first_knee: float = 0.6
    first_potency: float = 0.75

    low_spreads: tuple[float, ...] = (0.2, 0.004, 0.02, 0.06, 0.4)
    high_spreads: tuple[float, ...] = (0.4, 0.15, 0.8)
    bias_spreads: tuple[float, ...] = (4, 1.5, 2.5, 6)
    weight_spreads: tuple[float, ...] = (7, 1.5, 3, 4.5, 10)
    treatment_spread: float = 4.0
    synergy_spread: float = 0.5
    first_rate: float = 0.55
    first_noise: tuple[float, ...] = (0.03, 0.1, 0.02, 0.1, 2)
    least_noise_spread: tuple[float, ...] = (1, 0.5, 1, 0.7, 0.7)

    hint_trust: float = 0.5
    hinting: float = 0.9

    regulators: float = 1.5
    densest: float = 0.35
    hub_credits: tuple[float, ...] = (0.15, 0.3, 0.6, 1.2, 2.5, 5)
    hub_belief: float = 20.0
    small_credit: float = 2.5
    motif_credit: float = 3.0
    unregulated_credit: float = 10.0
    treatment_chance: float = 0.2
    off_target_chance: float = 0.02
    self_chance: float = 1e-4
    departure_chance: float = 0.02
    departure_credit: float = 5.0
    shared_odds: float = 10.0
    departed_odds: float = 50.0
    differing_shares: tuple[float, ...] = (0.02, 0.05, 0.1, 0.2, 0.4)
    absent_share: float = 0.7
    least_difference: float = 0.15

    log_lead: float = 0.3
    first_gain: float = 0.1
    input_cost: float = 1.5
    absent_credit: float = 3.0
    loading_evidence: float = 4.0
    batch_spread: float = 0.3
    unknown_total: tuple[float, ...] = (0.1, 0.2, 0.3)
    power_on_shares: float = 0.4

    rival_shares: tuple[float, ...] = (0.002, 0.15, 0.5, 0.9)
    together_chances: tuple[float, ...] = (0.5, 0.2, 0.1, 0.2)
    stimulus_chances: tuple[float, ...] = (0.55, 0.1, 0.05, 0.3)
    together_cost: float = 1.5
    stimulus_lead: float = 1.2
    fastest_resolved: float = 2.9
    sharpness: float = 5.0
    rate_pooling: float = 0.9
    unresolved_odds: float = 100.0

    overconfidence: float = 0.7
    association_slope: float = 6.0
    most_trust: float = 1.8
    telling: float = 0.3
    telling_shares: tuple[float, float] = (0.6, 0.85)
    most_rejected: float = 0.25

    shape_factor: float = 2.25
    unseen_weight: float = 0.3

    def for_samples(self, samples: int) -> Tuning:
        """With many samples the posterior is sharp, and a shorter search finds it."""
        share = min(self.ample / samples, 1)
        visits, consulted = max(round(self.visits * share**2), 6), max(round(self.consulted * share**2), 16)
        shorter = replace(self, visits=visits, consulted=consulted)
        return replace(shorter, averaged_rounds=3, spare_rounds=1, noise_attempts=7) if share < 0.8 else shorter

    def power_for(self, samples: int, gain: float) -> float:
        """In much data every flaw of a model looks like an edge, so the likelihood is tempered (Miller, Dunson 2019).

        Args:
            gain: The Kalman filter's. It is low if the model explains the paths, and only measurement noise is left.
        """
        share = min(self.ample / samples, 1)
        share = max(share, np.sqrt(share / 3))  # so that more data still finds weaker edges
        return float(self.power * share ** np.interp(gain, self.flawed_gains, self.tempering))


TUNING = Tuning()
