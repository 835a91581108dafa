"""The accuracy, coverage and time of `dlmra-ml`: `python -m benchmarks.dlmra_ml`."""

from collections.abc import Iterator

from threadpoolctl import threadpool_limits

from benchmarks.authors import authors_scores
from benchmarks.public_data import fetched
from benchmarks.simulated import scores, simulations
from benchmarks.tables import Measure, at_least, at_most, report


def on_saved_data() -> Iterator[Measure]:
    if not (folder := fetched("dlmra-authors")):
        return
    for nodes, floor, target in ((2, 0.94, 0.97), (3, 0.91, 0.95)):
        accuracy, rmse = authors_scores(folder, "dlmra-ml", nodes)
        yield Measure(
            f"Sign accuracy, the authors' noisy {nodes}-node data", accuracy, at_least(floor), at_least(target)
        )
        yield Measure(f"RMSE of the weights there, {nodes} nodes", rmse, at_most(0.8), at_most(0.5))


def intervals() -> Iterator[Measure]:
    coverage = scores("dlmra-ml", simulations("random-linear", 200, (0.1, 0.2)))["coverage"].mean()
    yield Measure("Coverage of 95 % intervals: 3 nodes, 10-20 % noise", coverage, (0.88, 0.99), (0.93, 0.97))


def _sparse(nodes: int, networks: int) -> list[float]:
    fits = scores("dlmra-ml", simulations("sparse-linear", networks, 0.1, nodes=nodes))
    return fits[["aupr", "seconds"]].mean().tolist()


def sparse_networks() -> Iterator[Measure]:
    aupr, seconds = _sparse(20, networks=100)
    yield Measure("AUPR, 20 sparse nodes", aupr, floor=at_least(0.8))
    yield Measure("CPU seconds, 20 nodes", seconds, floor=at_most(10))
    aupr, seconds = _sparse(50, networks=5)
    yield Measure("AUPR, 50 sparse nodes", aupr, target=at_least(0.9))
    yield Measure("CPU seconds, 50 nodes", seconds, target=at_most(60))


if __name__ == "__main__":
    with threadpool_limits(1):
        report([*on_saved_data(), *intervals(), *sparse_networks()])
