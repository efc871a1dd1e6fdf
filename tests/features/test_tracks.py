"""Users' tracks, through m6a-annotate, against bedtools and plain Python."""

import gzip
import json
import os
import random
import shutil
import subprocess

import numpy as np
import pandas as pd
import pybigtools
import pytest
from hypothesis import given
from hypothesis import strategies as st

from m6aflow.features.neighbours import NEIGHBOUR_FEATURES, leaking_neighbours
from m6aflow.features.scores import scores_at
from m6aflow.formats import scores
from m6aflow.formats.tracks import read_tracks
from m6aflow.steps.features import FeatureOptions
from m6aflow.steps.train import choose_recipe

from support import GENES, GENOME, REFERENCE, SIMULATED, call, read, run

needs_bedtools = pytest.mark.skipif(
    not shutil.which("bedtools") and os.environ.get("CI") != "true", reason="the bedtools program is not installed"
)
with gzip.open(GENOME, "rt") as genome:
    LENGTH = sum(len(line.strip()) for line in genome if not line.startswith(">"))


def lines(rows, separator="\t"):
    return "".join(separator.join(map(str, row)) + "\n" for row in rows)


def write_bigwig(path, rows, lengths=None):
    named = path.with_suffix(".bw")
    pybigtools.open(str(named), "w").write(lengths or {"chr20": LENGTH}, rows)
    return named.rename(path)


@pytest.fixture(scope="module")
def candidates(tmp_path_factory):
    """Every 40th site of the example, in full mode."""
    path = run("scan", **REFERENCE, mode="full", output=tmp_path_factory.mktemp("tracks") / "sites.parquet")
    read(path)[::40].to_parquet(path, index=False)
    return path


@pytest.fixture
def options(tmp_path, candidates):
    """The options of m6a-annotate for some features, a tracks file, and the files that it names."""

    def make(features, tracks, **files):
        for name, text in files.items():
            (tmp_path / name).write_bytes(text if isinstance(text, bytes) else text.encode())
        (tmp_path / "tracks.yaml").write_text(tracks)
        (tmp_path / "preset.yaml").write_text(json.dumps({"features": features}))
        named = {"tracks": tmp_path / "tracks.yaml", "preset": tmp_path / "preset.yaml"}
        return {**REFERENCE, "candidates": candidates, "threads": 1, **named}

    return make


@pytest.fixture
def annotate(tmp_path, options):
    return lambda *more, **files: read(run("annotate", **options(*more, **files), output=tmp_path / "out.parquet"))


def random_peaks(seed, count=300):
    chance = random.Random(seed)
    starts = [chance.randrange(LENGTH - 5000) for _ in range(count)]
    return [("chr20", start, start + chance.randrange(1, 5000), ".", 0, chance.choice("+-.")) for start in starts]


def meet(a, b):
    return a[1] < b[2] and b[1] < a[2] and {a[5], b[5]} != {"+", "-"}


@needs_bedtools
def test_overlaps_equal_bedtools(annotate, tmp_path):
    peaks = random_peaks(1)
    stranded, unstranded = [peak for peak in peaks if peak[5] != "."], [peak[:3] for peak in peaks]
    table = annotate(["a", "b"], "overlaps: {a: a, b: b}", a=lines(stranded), b=lines(unstranded))
    for name, flags in {"a": ["-s"], "b": []}.items():
        command = ["bedtools", "intersect", "-c", *flags, "-a", "stdin", "-b", tmp_path / name]
        counted = subprocess.check_output(command, input=lines(table.iloc[:, :6].to_numpy()), text=True)
        assert table[name].tolist() == [not line.endswith("\t0") for line in counted.splitlines()]
    assert 0 < table["a"].sum() < table["b"].sum() < len(table)


def test_interval_edges_strands_blocks_and_other_sequence_names(annotate, candidates):
    at = read(candidates).query("strand == '-'")["start"].tolist()[10:70:10]
    bed = [(20, at[0], at[0] + 1, ".", 0, "-"), (20, at[1] - 5, at[1], ".", 0, "-"), (20, at[2] + 1, at[2] + 9)]
    bed += [(20, at[3], at[3] + 1, ".", 0, "+"), (20, at[4], at[4] + 1, ".", 0, ".")]
    bed += [(20, at[5] - 9, at[5] + 9, ".", 0, "-", 0, 0, 0, 2, "3,3", "0,15"), ("MT", 1, 2)]
    packed = gzip.compress(("track name=x\n" + lines(bed)).replace("\n", "\r\n").encode())
    table = annotate(["peaks", "spans"], "overlaps: {peaks: x}\ngenes: {spans: x}", x=packed)
    assert table["start"][table["peaks"] == 1].tolist() == [at[0], at[4]]
    assert table["start"][table["spans"] == 1].tolist() == [at[0], at[4], at[5]]


@needs_bedtools
def test_whole_peaks_are_confirmed_and_excluded(annotate, options, refused):
    a, b, c, d = map(random_peaks, range(4))
    tracks = "overlaps:\n  solid: {peaks: a, confirmed_by: [b, c], excluded_by: d}"
    table = annotate(["solid"], tracks, a=lines(a), b=lines(b), c=lines(c), d=lines(d))
    kept = [p for p in a if [any(meet(p, q) for q in other) for other in (b, c, d)] == [True, True, False]]
    assert table["solid"].tolist() == [any(meet(site, p) for p in kept) for site in table.to_numpy()]
    assert table["solid"].any()
    assert "no peak is left" in refused("annotate", **options(["t"], "overlaps: {t: {peaks: a, excluded_by: a}}"))


def test_only_set_operations_need_bedtools(annotate, options, refused, monkeypatch):
    monkeypatch.setenv("PATH", "")
    tracks = "overlaps: {plain: a, solid: {peaks: a, confirmed_by: a}}"
    assert annotate(["plain"], tracks, a=lines(random_peaks(0)))["plain"].any()
    assert "need the bedtools program" in refused("annotate", **options(["solid"], tracks))


def test_bigwig_and_bedgraph_give_the_score_and_its_mean(annotate, tmp_path):
    chance = np.random.default_rng(0)
    edges = np.unique(chance.integers(0, LENGTH // 2, 20_000)).tolist()
    rows = [("20", *span, round(chance.normal(), 2)) for span in zip(edges[::2], edges[1::2], strict=False)]
    write_bigwig(tmp_path / "w.dat", rows, {"20": LENGTH})
    graph = lines([*rows[::-1], rows[0], ("20", LENGTH // 2, LENGTH, "NA")])
    table = annotate(["w_1bp", "w_101bp", "g_1bp", "g_101bp"], "scores: {w: w.dat, g: g}", g=graph)
    dense = pd.Series(np.nan, range(LENGTH)).to_numpy(copy=True)
    for _, start, end, score in rows:
        dense[start:end] = score
    means = pd.Series(dense).rolling(101, center=True, min_periods=1).mean().to_numpy()
    np.testing.assert_allclose(table["w_1bp"], dense[table["start"]], atol=1e-6)
    np.testing.assert_allclose(table["w_101bp"], means[table["start"]], atol=1e-6)
    np.testing.assert_array_equal(table[["g_1bp", "g_101bp"]], table[["w_1bp", "w_101bp"]])
    assert 0 < table["w_101bp"].isna().sum() < table["w_1bp"].isna().sum() < len(table)


@given(st.lists(st.tuples(st.integers(0, 1), st.integers(0, 9000) | st.integers(1048000, 1049000)), min_size=1))
def test_scores_do_not_depend_on_the_other_sites(sites):
    def track(sequence, start, end):
        bases = np.arange(start, end)
        return np.where((bases < 0) | (bases % 7 == 0), np.nan, np.sin(bases + sequence))

    found = scores_at(track, *np.array(sites).T)
    for column, (sequence, at) in zip(found.T, sites, strict=True):
        window = track(sequence, at - 50, at + 51)
        np.testing.assert_allclose(column, [window[50], np.nanmean(window)], atol=1e-6)
        np.testing.assert_array_equal(column, scores_at(track, np.array([sequence]), np.array([at]))[:, 0])


def test_gene_lists_in_the_forms_that_people_keep(options, tmp_path):
    with gzip.open(GENES, "rt") as file:
        text = file.read().replace('gene_id "TRIB3"', 'gene_id "ENSG01.7"')
    (annotation := tmp_path / "genes.gtf").write_text(text)
    sites = run("scan", genome=GENOME, annotation=annotation, output=tmp_path / "sites.tsv")
    lists = {
        "names": "# mine\nTRIB3\nSOX12\nELSEWHERE\n",
        "ids": "ENSG01.2 \r\nsox12\r\n",
        "line": "ENSG01, SOX12",
        "sheet": '\ufeff"";"gene";"p"\n"1";"TRIB3";0,1\n"2";"SOX12";0,2\n',
        "counts": "gene\treads\tpeaks\nTRIB3\t10\t20\nSOX12\t30\t40\n",
    }
    settings = options(list(lists), json.dumps({"genes": {name: name for name in lists}}), **lists)
    settings |= {"annotation": annotation, "candidates": sites}
    table = read(run("annotate", **settings, output=tmp_path / "out.tsv"))
    for name in lists:
        assert table[name].tolist() == table["gene"].isin(["ENSG01.7", "SOX12"]).tolist()
        assert table["gene"][table[name] == 1].nunique() == 2


def test_a_track_that_can_only_be_partly_right_says_so(annotate, capfd):
    table = annotate(["pairs", "far"], "genes: {pairs: a}\noverlaps: {far: b}", a="TRIB3,SOX12\nRBCK1,\n", b="20 0 9")
    warnings = capfd.readouterr().err
    assert set(table["name"][table["pairs"] == 1]) == {"TRIB3", "RBCK1"}
    assert "not the genes in others (SOX12)" in warnings and "no interval overlaps a transcript" in warnings


def by_brute_force(site, others):
    gaps = [abs(start - site[1]) for chrom, start, strand in set(others) if (chrom, strand) == site[::2]]
    gaps = [gap for gap in gaps if gap]
    nearest = min([*gaps, 9999]) - 1
    return [sum(gap <= 1000 for gap in gaps), sum(gap <= 100 for gap in gaps), min(nearest, 2000), min(nearest, 200)]


@given(
    st.lists(
        st.tuples(st.sampled_from("12"), st.sampled_from([0, 1, 100, 101, 1000, 1101, 3200]), st.sampled_from("+-"))
    )
)
def test_the_papers_neighbours_are_the_other_rows(rows):
    columns = leaking_neighbours(pd.DataFrame(rows, columns=["#chrom", "start", "strand"]))
    assert np.array(list(columns.values())).T.tolist() == [by_brute_force(row, rows) for row in rows]


def test_neighbours_from_another_experiment(annotate):
    path = SIMULATED / "sites_b.bed"
    known = [(row[0], int(row[1]), row[5]) for row in map(str.split, path.read_text().splitlines())]
    table = annotate(["neighbours"], f"neighbours: {path}")
    sites = table[["#chrom", "start", "strand"]].itertuples(index=False, name=None)
    assert table[list(NEIGHBOUR_FEATURES)].to_numpy().tolist() == [by_brute_force(site, known) for site in sites]
    assert table["clust_f1000"].any()


def test_the_labels_own_sites_are_refused_as_neighbours(stages, options, refused):
    positives = lines(read(stages["labelled"]).query("label == 1").iloc[:, :6].to_numpy())
    settings = options(["clust_f100"], "neighbours: own", own=positives) | {"candidates": stages["labelled"]}
    assert "holds 100% of the positives" in refused("annotate", **settings)


@pytest.mark.parametrize("with_builtin_features", [False, True])
def test_no_neighbour_column_is_trained_on_by_default(stages, tmp_path, with_builtin_features):
    table = read(stages["labelled"])
    table.assign(mine=1.0, **leaking_neighbours(table)).to_parquet(path := tmp_path / "t.parquet")
    tables = [path, *stages["features"] * with_builtin_features]
    features = choose_recipe(tables, FeatureOptions(), None, "all", 0).features
    assert "mine" in features
    assert not set(features) & set(NEIGHBOUR_FEATURES)


def test_a_model_scores_with_its_tracks_and_never_without(stages, options, refused, tmp_path):
    features = ["motif_flags", "peaks", "PC_101bp"]
    tracks = "overlaps: {peaks: peaks, unused: absent.bed}\nscores: {PC: pc}"
    graph = lines(("chr20", start, start + 500, start % 7) for start in range(0, LENGTH, 1000))
    settings = options(features, tracks, peaks=lines(random_peaks(0)), pc=graph) | {"candidates": stages["labelled"]}
    table = run("annotate", **settings, output=tmp_path / "features.parquet")
    model = run("train", features=table, learner="xgboost", threads=1, output=tmp_path / "m.m6a")
    direct = read(
        run("predict", **REFERENCE, model=model, tracks=settings["tracks"], threads=2, output=tmp_path / "a.tsv")
    )
    stepwise = read(run("predict", features=table, model=model, output=tmp_path / "b.tsv"))
    both = stepwise.merge(direct, on=["start", "transcript"])
    assert len(both) == len(stepwise) and both["probability_x"].nunique() > 20
    assert both["probability_x"].tolist() == both["probability_y"].tolist()
    assert "peaks, PC_101bp" in refused("predict", **REFERENCE, model=model)


@pytest.mark.parametrize(
    ("tracks", "content", "cause"),
    [
        ("overlap: {t: x}", "", "did you mean 'overlaps'"),
        ("overlaps: [x]", "", "'name: file' lines"),
        ("overlaps: {t: }", "", "path of one file after 't:'"),
        ("overlaps: {t: {peak: x}}", "", "did you mean 'peaks'"),
        ("overlaps: {'my peaks': x}", "", "'my peaks' is not"),
        ("overlaps: {label: x}", "", "already names a column"),
        ("overlaps: {clust_f100: x}", "", "already names a column"),
        ("overlaps: {intron: x}", "", "two features are named 'intron'"),
        ("overlaps: {t: x}\ngenes: {t: x}", "", "two features are named 't'"),
        ("overlaps: {t: absent.bed}", "", "absent.bed: No such file"),
        ("overlaps: {t: x}", "", "no intervals"),
        ("overlaps: {t: x}", "chr20\t5\t5\n", "every interval is empty"),
        ("overlaps: {t: x}", "NC_000020.10\t1\t9\n", "--aliases"),
        ("overlaps: {t: x}", "chr20\t90000000\t90000009\n", "not of the same assembly"),
        ("overlaps: {t: x}", "chr20\t1\t9\n" * 50 + f"chr20\t{LENGTH}\t{LENGTH + 9}\n" * 3, "3 of 53 records"),
        ("genes: {t: x}", "Nanog\nSox2\n", "none of its genes (Nanog, Sox2)"),
        ("genes: {t: x}", "\n", "no genes"),
        ("scores: {t: x}", "chr20\t1\t9\thigh\n", "line 1: expected a number"),
        ("scores: {t: x}", "chr20\t1\t9\t1e99\n", "too large"),
        ("scores: {t: x}", "chr20\t1\t9\tNA\n", "no scores"),
        ("scores: {t: x}", "chr20\t1\t9\t1\nchr20\t8\t12\t2\n", "two intervals give a score to chr20:9"),
        ("scores: {t: x}", "fixedStep chrom=chr20 start=1 step=1\n0.5\n", "expected"),
        ("scores: {t: x}", "chr20\t1\t9\t1\n" * 11, "over the limit of 10 intervals"),
        ("scores: {t: x}", scores.BIGWIG + bytes(20), "truncated or damaged"),
    ],
    ids=lambda value: repr(value[:25]),
)
def test_a_bad_track_is_refused_with_its_cause(options, refused, monkeypatch, tracks, content, cause):
    monkeypatch.setattr(scores, "MOST_INTERVALS", 10)
    assert cause in refused("annotate", **options(["t_1bp" if "scores" in tracks else "t"], tracks, x=content))


@pytest.mark.parametrize(
    ("lengths", "cause"), [({"chr20": LENGTH + 5000}, "not of the same assembly"), ({"2L": 99}, "--aliases")]
)
def test_a_bigwig_of_another_genome_is_refused(options, refused, tmp_path, lengths, cause):
    write_bigwig(tmp_path / "x", [(*lengths, 0, 9, 1.0)], lengths)
    assert cause in refused("annotate", **options(["t_1bp"], "scores: {t: x}"))


def test_an_output_never_overwrites_a_track(options, tmp_path):
    peaks = lines(random_peaks(0))
    assert call("annotate", **options(["t"], "overlaps: {t: x}", x=peaks), output=tmp_path / "x") == 2
    assert (tmp_path / "x").read_text() == peaks


def test_paths_are_relative_to_the_yaml_file_and_then_to_its_target(tmp_path):
    home, staged = tmp_path / "home", tmp_path / "staged"
    for path in (home / "a", home / "b", staged / "a"):
        path.parent.mkdir(exist_ok=True)
        path.touch()
    (home / "tracks.yaml").write_text("genes: {a: a, b: b}")
    (staged / "tracks.yaml").symlink_to(home / "tracks.yaml")
    assert read_tracks(staged / "tracks.yaml").files == [staged / "a", home / "b"]
