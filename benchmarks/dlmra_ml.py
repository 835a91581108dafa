"""The accuracy, coverage and time of `dlmra-ml`: `python -m benchmarks.dlmra_ml`."""

from collections.abc import Iterator

from threadpoolctl import threadpool_limits

from benchmarks.authors import authors_scores
from benchmarks.public_data import fetched
from benchmarks.simulated import FIRST_SEED, scores, simulations
from benchmarks.tables import Measure, mean, report

SEEDS = range(FIRST_SEED, FIRST_SEED + 200)


def on_saved_data() -> Iterator[Measure]:
    if not (folder := fetched("dlmra-authors")):
        return
    for nodes in (2, 3):
        ours, plain = authors_scores(folder, "dlmra-ml", nodes), authors_scores(folder, "dlmra", nodes, bootstrap=0)
        yield Measure(f"Sign accuracy, the authors' noisy {nodes}-node data", ours[0], f"dlmra {plain[0]}")
        yield Measure(f"RMSE of the weights there, {nodes} nodes", ours[1], f"dlmra {plain[1]}")


def intervals() -> Iterator[Measure]:
    coverage = scores("dlmra-ml", simulations("random-linear", SEEDS, (0.1, 0.2)))["coverage"]
    yield Measure("Coverage of 95 % intervals: 3 nodes, 10-20 % noise", mean(coverage), "nominal 0.95")


def sparse_networks() -> Iterator[Measure]:
    for nodes, networks in ((20, 100), (50, 5)):
        cases = list(simulations("sparse-linear", SEEDS[:networks], 0.1, nodes=nodes))
        ours, lasso = scores("dlmra-ml", cases), scores("lasso", cases)
        for name, column in (("AUPR", "aupr"), ("CPU seconds", "seconds")):
            yield Measure(f"{name}, {nodes} sparse nodes", mean(ours[column]), f"lasso {mean(lasso[column])}")


if __name__ == "__main__":
    with threadpool_limits(1):
        report([*on_saved_data(), *intervals(), *sparse_networks()])
