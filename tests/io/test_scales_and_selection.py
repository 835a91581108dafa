import numpy as np
import pandas as pd
import pytest
from tests.io import made

import netcourse
from netcourse import InputError

NODES = ["RAF", "MEK", "ERK", "DUSP6"]


def converted(table, change):
    return table.assign(**{node: change(table[node]) for node in NODES})


def scale_note(data):
    return next(note for note in data.notes if note.startswith("Scale"))


def test_values_that_may_be_ct_stop_the_reader_until_the_scale_is_given(table, study):
    cycles = converted(table, lambda level: 25 - np.log2(level.clip(0.01)))
    with pytest.raises(InputError, match="--scale ct"):
        netcourse.read(cycles)
    ratio = netcourse.read(cycles, scale="Ct").courses[0].values / study.courses[0].values
    np.testing.assert_allclose(ratio, ratio.flat[0])


def test_a_heading_or_a_knockdown_settles_the_doubt(table):
    long = converted(table, lambda level: 25 - level).melt(list(table.columns[:5]), var_name="gene", value_name="Cq")
    assert scale_note(netcourse.read(long)).startswith("Scale: ct")
    assert scale_note(netcourse.read(converted(table, lambda level: 5 + 11 * level))).startswith("Scale: linear")


def test_ratios_are_recognised(table):
    ratios = converted(table, lambda level: level.clip(0.01) / np.tile(level[:24], 5))
    assert scale_note(netcourse.read(ratios)).startswith("Scale: fold-change")
    assert netcourse.read(converted(ratios, np.log2)).scale == "log"


def test_an_unknown_scale_is_refused(table):
    with pytest.raises(InputError, match="Did you mean 'linear'"):
        netcourse.read(table, scale="linaer")


@pytest.fixture(scope="module")
def genome():
    """Counts at very different depths, in which only g0 to g4 change."""
    rng = np.random.default_rng(0)
    means = np.outer(rng.uniform(200, 2000, 2500), [1, 3, 0.5, 2])
    means[:5] *= [1, 4, 16, 32]
    return pd.DataFrame(rng.poisson(means), index=[f"g{n}" for n in range(2500)], columns=["0h", "1h", "2h", "4h"])


def test_counts_are_evened_out_before_the_most_variable_are_kept(genome):
    data = netcourse.read(genome, most_variable=5, nodes=["G7"])
    assert data.nodes == ("g0", "g1", "g2", "g3", "g4", "g7")
    levels = data.courses[0].mean
    np.testing.assert_allclose(levels[:, [0, 5]] / levels[0, [0, 5]], [[1, 1], [4, 1], [16, 1], [32, 1]], rtol=0.15)


def test_regulators_cut_down_only_a_table_that_is_too_large(genome, table):
    catalogue = ["g1", "g2", *(f"absent{number}" for number in range(30))]
    assert netcourse.read(genome, regulators=catalogue).nodes == ("g1", "g2")
    assert len(netcourse.read(table, regulators=["RAF"]).nodes) == 4


def test_a_repeated_name_matters_only_if_it_is_kept(genome):
    repeated = genome.rename(index={"g9": "g8"})
    assert netcourse.read(repeated, nodes=["g1", "g2"]).nodes == ("g1", "g2")
    with pytest.raises(InputError, match="'g8' is repeated"):
        netcourse.read(repeated, nodes=["g1", "g8"])


def test_a_knockdown_of_a_node_that_is_left_out_becomes_a_treatment(table):
    assert netcourse.read(table, nodes=["RAF", "MEK", "ERK"]).treatments == ("DUSP6",)
    with pytest.raises(InputError, match="Unknown node 'MEK1'"):
        netcourse.read(table, nodes=["MEK1"])


@pytest.mark.parametrize(
    ("heading", "scale"),
    [
        *(
            (name, "log")
            for name in ("-ddCt", "−ΔΔCt", "-ΔCt", "neg_dCt", "minus delta Ct", "40-Ct", "40 − Cq", "35-dCt")
        ),
        *((name, "log") for name in ("NPX", "log2 intensity", "logCPM", "Log2FC", "vst", "log2(2^-ddCt)", "-(ddCt)")),
        *((name, "linear") for name in ("2^-ddCt", "2^(−ΔΔCt)", "X2..ddCt", "2-ΔΔCT", "Fold change (ddCt)", "RQ")),
        *((name, "log") for name in ("Ct(ref) - Ct(target)", "X.ddCt", "-1*dCt", "Ct_inverted")),
        *((name, "log") for name in ("Expression -ddCt", "Relative expression (40-Ct)")),
        *((name, "ct") for name in ("Ct(target) - Ct(ref)", "Ct target - Ct GAPDH")),
        *((name, "ct") for name in ("Ct", "Cq Mean", "ΔCt", "ddCt", "Delta Delta Ct", "C\u0442", "Ct (gene - ref)")),
    ],
)
def test_a_heading_says_whether_more_means_more(heading, scale, read_files):
    rows = made.samples()
    data = read_files({"qpcr.csv": made.long_form(rows, "Target", heading)})
    if scale == "ct":
        change = np.log2(data.courses[0].values[0, :, 0]) + rows["RAF"][::2]
        np.testing.assert_allclose(change, change.iloc[0])
    else:
        made.courses_by(data, rows)
    assert data.scale == ("log" if scale == "log" else "linear")


@pytest.mark.parametrize(
    "files",
    [
        lambda word: {f"{word}_values.csv": made.samples()},
        lambda word: {"data.csv": f"Expression, as {word}\n" + made.samples().to_csv(index=False)},
        lambda word: {"data.csv": made.long_form(made.samples()).assign(unit=word)},
    ],
    ids=["name", "title", "units"],
)
def test_a_caption_may_name_the_scale(files, read_files):
    assert read_files(files("log2")).scale == "log" and read_files(files("growth log")).scale == "linear"
    with pytest.raises(InputError, match="suggests Ct or ΔCt values"):
        read_files(files("dCt"))


def test_fractional_counts_are_evened_out_too(genome):
    data = netcourse.read(genome.mul(np.random.default_rng(0).lognormal(0, 1.5, len(genome)), axis=0))
    np.testing.assert_allclose(np.median(data.courses[0].mean / data.courses[0].mean[0], axis=1), 1, rtol=0.01)


@pytest.mark.parametrize("genes", [201, 202])
def test_depth_is_the_median_of_ratios(genes, genome):
    counts = genome[:genes].to_numpy().T
    depths = np.exp(np.median(np.log(counts) - np.log(counts).mean(axis=0), axis=1))
    np.testing.assert_allclose(netcourse.read(genome[:genes]).courses[0].mean, counts / depths[:, np.newaxis])


@pytest.mark.parametrize("genes", [5, 40, 2000])
@pytest.mark.parametrize("replicates", [1, 3])
def test_positive_logarithms_are_recognised_or_asked_about(genes, replicates):
    rng = np.random.default_rng(0)
    logs = rng.normal(9, 1.5, (genes, 1)) + rng.normal(0, 0.7, (genes, 5)).repeat(replicates, axis=1)
    names = [f"{hour}h_{number}" for hour in range(5) for number in range(replicates)]
    logs = pd.DataFrame(logs + rng.normal(0, 0.1, logs.shape), [f"g{n}" for n in range(genes)], names)
    assert netcourse.read(2**logs).scale == "linear"
    if genes < 30:
        with pytest.raises(InputError, match="Give --scale log"):
            netcourse.read(logs)
    else:
        assert netcourse.read(logs).scale == "log"


def test_levels_above_a_background_are_not_taken_for_logarithms(table):
    assert netcourse.read(converted(table, lambda level: np.log2(level.clip(0.01)) + 8)).scale == "log"
    with pytest.raises(InputError, match="--scale linear if they are levels"):
        netcourse.read(converted(table, lambda level: level + 2).query("replicate == 1"))
