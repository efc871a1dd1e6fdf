import gzip
import os
import shutil
import subprocess

import pandas as pd
import pysam
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import toy
from support import GENOME, REFERENCE, SHARED, needs_shared, read, run

MOTIFS = {"DRACH": ("[AGT][AG]AC[ACT]", 2), "ggac:3": ("GGAC", 2), "UNUAR": ("T.TA[AG]", 2), "CG:1": ("CG", 0)}


@settings(max_examples=25)
@given(st.integers(0, 10**6), st.sampled_from(["mature", "full", "intron"]), st.sampled_from(list(MOTIFS)))
def test_sites_are_those_of_a_plain_search(tmp_path, seed, mode, motif):
    sequences, genes = toy.make(seed)
    files = toy.write(tmp_path, sequences, toy.gencode(genes))
    sites = read(run("scan", **files, mode=mode, motif=motif, output=tmp_path / "sites.tsv"))
    found = list(sites[["#chrom", "start", "strand", "position", "region"]].itertuples(index=False, name=None))
    assert found == toy.expected_sites(sequences, genes, mode, *MOTIFS[motif])


def test_a_motif_across_a_junction_is_there_only_once_spliced(tmp_path):
    gene = toy.Gene("G", "chr1", "-", [toy.Transcript("T", [(0, 4), (10, 15)])])
    files = toy.write(tmp_path, {"chr1": "TTAG" + "CTTTAC" + "TCCTT"}, toy.gencode([gene]))  # AAGGA|CUAA
    sites = read(run("scan", **files, output=tmp_path / "mature.tsv"))
    assert sites[["start", "end", "strand", "position", "fivemer"]].to_numpy().tolist() == [[10, 11, "-", 5, "GGACT"]]
    assert read(run("scan", **files, mode="full", output=tmp_path / "full.tsv.gz")).empty


@pytest.mark.skipif(not shutil.which("bedtools") and not os.environ.get("CI"), reason="bedtools is not installed")
def test_bedtools_reads_the_same_fivemers(tmp_path):
    sites = read(run("scan", **REFERENCE, mode="full", output=tmp_path / "sites.tsv"))
    sites.assign(start=sites["start"] - 2, end=sites["end"] + 2).iloc[:, :6].to_csv(
        tmp_path / "wide.bed", sep="\t", index=False
    )
    (tmp_path / "genome.fa").write_bytes(gzip.decompress(GENOME.read_bytes()))
    command = ["bedtools", "getfasta", "-s", "-tab", "-fi", "genome.fa", "-bed", "wide.bed"]
    lines = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True).stdout.splitlines()
    assert [line.split()[1].upper() for line in lines] == sites["fivemer"].tolist()


def test_a_gz_table_can_be_queried_by_region(stages):
    sites = read(stages["candidates"])
    rows = [line.split("\t") for line in pysam.TabixFile(str(stages["candidates"])).fetch("chr20", 300_000, 400_000)]
    assert [int(row[1]) for row in rows] == sites["start"][sites["start"].between(300_000, 399_999)].tolist()
    assert len(rows) > 100


def test_classes_can_be_chosen(stages, tmp_path):
    every, some = read(stages["candidates"]), read(run("scan", **REFERENCE, genes="lncrna", output=tmp_path / "a.tsv"))
    pd.testing.assert_frame_equal(some, every[every["class"] == "lncRNA"].reset_index(drop=True))
    assert set(some["gene"]) == {"RP5-1103G7.10", "RP5-1103G7.4"}


@pytest.mark.parametrize("motif", ["GGAC", "DRACH:1", "DRACH:9", "XYZ", ""])
def test_an_unclear_motif_is_a_usage_error(refused, motif):
    assert "motif" in refused("scan", code=2, **REFERENCE, motif=motif)


@needs_shared
@pytest.mark.parametrize(("mode", "annotation"), [("mature", "mature"), ("full", "gencode_v19.covered")])
def test_the_benchmarks_candidates_are_found(tmp_path, mode, annotation):
    files = {
        "genome": SHARED / "data/genome/hg19.partial.fa.gz",
        "annotation": SHARED / f"data/annotation/{annotation}.gtf.gz",
    }
    sites = read(run("scan", **files, mode=mode, primary="longest", output=tmp_path / "sites.parquet"))
    benchmark = read(SHARED / f"benchmark/candidates.{mode}.tsv.gz")
    known = pd.concat(
        pd.read_csv(path, sep="\t", header=None, usecols=[0, 1, 5])
        for path in (SHARED / "data/sites/training").iterdir()
    )
    key = ["#chrom", "start", "strand"]
    # The benchmark keeps mRNA and lncRNA genes with a known site, less the places that two of them share.
    sites = sites[sites["class"] != "other"]
    sites = sites[sites["gene"].isin(sites.merge(known.set_axis(key, axis=1))["gene"])].drop_duplicates(key, keep=False)
    both = benchmark.merge(sites, "outer", [*key, "gene"], indicator=True)
    assert (both["_merge"] == "both").all()
    assert (both["region_x"] == both["class"].where(both["region_y"] != "intron", "intron")).all()
