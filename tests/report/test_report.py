import gzip
import json
import re
import shlex
import subprocess
from collections import Counter, defaultdict

import numpy as np
import pandas as pd
import pysam
import pytest
from reports import contents, data, table_in, track_lines, write_sites

from m6aflow.formats import tables
from m6aflow.report import lookup

from support import GENES, call, run

EDGES = [0, 25, 50, 100, 200, 400, 800, 1600, 3200, 6400, 12800]


@pytest.fixture
def one_site(tmp_path):
    return write_sites(tmp_path / "one.tsv", {})


def counts_in(report, table):
    html = (report / "index.html").read_text().split(f'id="{table}"')[1].split("</table>")[0].split("<tbody>")[1]
    rows = [re.findall(r"<t[hd][^>]*>(.*?)</t[hd]>", row) for row in html.split("<tr>")[1:]]
    return {name: [int(cell.replace(",", "")) for cell in cells] for name, *cells in rows}


def test_counts_take_a_site_once_however_many_isoforms_hold_it(example):
    def expected(sites):
        return [*((sites["tier"] == tier).sum() for tier in (3, 2, 1)), (sites["tier"] > 0).sum(), len(sites)]

    sites, by_class = example.sites, counts_in(example.report, "by-class")
    assert len(example.rows) > 2 * len(sites)
    assert by_class["All"] == expected(sites)
    assert by_class["lncRNA"] == expected(sites[sites["class"] == "lncRNA"])
    assert counts_in(example.report, "by-region")["3′ UTR"] == expected(sites[sites["region"] == "3UTR"])
    assert dict(data(example.report, "summary")["fivemers"]) == Counter(sites.query("tier > 0")["fivemer"])
    genes = table_in(example.report, "genes").set_index("gene")
    assert genes["called"].to_dict() == (sites["tier"] > 0).groupby(sites["gene"]).sum().to_dict()
    assert genes["best"].to_dict() == sites.groupby("gene")["probability"].max().to_dict()


def test_score_distribution_agrees_with_a_histogram(example):
    edges = [0, *(10 ** (step / 8 - 5) * (1 - 1e-12) for step in range(1, 40)), 1]
    counts = np.array(data(example.report, "summary")["scores"]["counts"])
    for (intronic, tier), sites in example.sites.groupby([example.sites["region"] == "intron", "tier"]):
        assert counts[int(intronic), :, tier].tolist() == np.histogram(sites["probability"], edges)[0].tolist()


def test_metagene_and_junctions_agree_with_a_walk_along_each_transcript(example):
    bases = defaultdict(lambda: defaultdict(set))
    for line in gzip.decompress(GENES.read_bytes()).decode().splitlines():
        _, _, kind, start, end, *_, about = line.split("\t")
        if kind in ("exon", "CDS", "stop_codon"):
            transcript = re.search('transcript_id "(.*?)"', about)[1]
            bases[transcript]["exon" if kind == "exon" else "CDS"].update(range(int(start) - 1, int(end)))
    metagene, junctions = np.zeros((60, 4), int), np.zeros((2, len(EDGES), 4), int)
    for (transcript, strand), sites in example.sites.groupby(["transcript", "strand"]):
        exonic, coding = bases[transcript]["exon"], bases[transcript]["CDS"]
        walk = sorted(exonic, reverse=strand == "-")
        inside = [i for i, base in enumerate(walk) if base in coding]
        parts = [(walk, 40, 20)]
        if inside:
            first, last = inside[0], inside[-1] + 1
            parts = [(walk[:first], 0, 4), (walk[first:last], 4, 20), (walk[last:], 24, 16)]
        bin_of = {
            base: offset + bins * (2 * i + 1) // (2 * len(part))
            for part, offset, bins in parts
            for i, base in enumerate(part)
        }
        ends = min(exonic), max(exonic)
        cuts = [base + side / 2 for base in exonic for side in (-1, 1) if base + side not in exonic]
        cuts = [cut for cut in cuts if ends[0] < cut < ends[1]]
        for start, tier in zip(sites["start"], sites["tier"], strict=True):
            if start in exonic:
                metagene[bin_of[start], tier] += 1
            if cuts:
                distance = min(abs(start - cut) for cut in cuts) - 0.5
                junctions[int(start not in exonic), sum(distance >= edge for edge in EDGES) - 1, tier] += 1
    summary = data(example.report, "summary")
    assert summary["metagene"]["counts"] == metagene.tolist()
    assert summary["junctions"] == {"edges": EDGES, "counts": junctions.tolist()}


def test_batches_and_shards_change_nothing_but_where_rows_lie(example, tmp_path, monkeypatch):
    monkeypatch.setattr(tables, "BATCH_ROWS", 1009)
    monkeypatch.setattr(lookup, "SITES_A_SHARD", 100)
    report = run("report", predictions=example.path, annotation=GENES, outdir=tmp_path)
    assert data(report, "summary") == data(example.report, "summary")
    assert track_lines(report) == track_lines(example.report)
    shards = [table_in(report, f"sites-{n}").assign(shard=n) for n in range(len(list(report.glob("*/sites-*"))))]
    sites, called = pd.concat(shards), example.rows.query("tier > 0")
    for column in ["start", "transcript", "probability", "confidence"]:
        assert sites[column].tolist() == called[column].tolist()
    genes = table_in(report, "genes").query("called > 0").set_index("gene")
    assert genes["first_shard"].to_dict() == sites.groupby("gene")["shard"].min().to_dict()
    assert genes["last_shard"].to_dict() == sites.groupby("gene")["shard"].max().to_dict()


def test_a_position_with_more_rows_than_a_batch_is_one_site(tmp_path, monkeypatch):
    monkeypatch.setattr(tables, "BATCH_ROWS", 2)
    rows = [{"transcript": f"T{i}", "probability": p} for i, p in enumerate([0.1, 0.2, 0.9, 0.3, 0.4])]
    sites = write_sites(tmp_path / "sites.tsv", *rows, {"gene": "G2", "name": "TWO"}, {"#chrom": "chr2"})
    report = run("report", predictions=sites, outdir=tmp_path / "report")
    assert [line.split("\t")[3] for line in track_lines(report)[1:]] == ["ONE:0.9", "TWO:0.5", "ONE:0.5"]


@pytest.mark.parametrize("form", ["parquet", "windows"])
def test_any_form_of_the_table_gives_the_same_report(example, tmp_path, form):
    path, rows = tmp_path / example.path.name, example.rows.drop(columns="tier")
    if form == "parquet":
        rows.to_parquet(path)
    else:
        rows.to_csv(path, sep="\t", index=False, lineterminator="\r\n", encoding="utf-8-sig", compression=None)
    report = run("report", predictions=path, annotation=GENES, summary=example.summary, outdir=tmp_path / "report")
    assert contents(report) == contents(example.report)


def test_the_name_of_a_fasta_record_is_stored_once(tmp_path):
    sites = write_sites(tmp_path / "sites.tsv", dict.fromkeys(["#chrom", "name", "gene", "transcript"], "RECORD"))
    report = run("report", predictions=sites, outdir=tmp_path / "report")
    assert [json.dumps(data(report, name)).count("RECORD") for name in ("genes", "sites-0")] == [1, 1]


def test_min_confidence_decides_what_is_called(example, tmp_path):
    report = run("report", predictions=example.path, min_confidence="medium", outdir=tmp_path)
    called = len(example.rows.query("tier >= 2").drop_duplicates(["start", "strand", "gene"]))
    assert counts_in(report, "by-class")["All"][3] == len(track_lines(report)) - 1 == called


def test_page_describes_the_run_and_says_when_the_table_was_filtered(example, tmp_path, one_site):
    page, model = (example.report / "index.html").read_text(), json.loads(example.summary.read_text())["model"]
    assert "genome.fa.gz" in page and f"low {model['thresholds']['intron']['low']:.3g}" in page
    assert "lacks low-scoring" not in page
    assert "lacks low-scoring" in (run("report", predictions=one_site, outdir=tmp_path) / "index.html").read_text()


def test_track_is_bed9_that_bedtools_and_tabix_read(example):
    track, called = example.report / "m6a_track.bed.gz", example.sites.query("tier > 0")
    settings = dict(pair.split("=") for pair in shlex.split(track_lines(example.report)[0].removeprefix("track ")))
    assert (settings["name"], settings["itemRgb"]) == ("m6A", "On")
    found = subprocess.run(["bedtools", "sort", "-i", track], capture_output=True, text=True, check=True).stdout
    lines = [line.split() for line in found.splitlines()]
    columns = called[["#chrom", "start", "end", "score", "strand", "start", "end"]].astype(str).to_numpy().tolist()
    assert sorted(line[:3] + line[4:8] for line in lines) == sorted(columns)
    assert all(re.fullmatch(r"\d+,\d+,\d+", colour) for *_, colour in lines)
    assert len({line[8] for line in lines}) == called["tier"].nunique()
    start = called["start"].iloc[len(called) // 2]
    with pysam.TabixFile(str(track)) as indexed:
        assert {int(line.split()[1]) for line in indexed.fetch("chr20", start, start + 1)} == {start}


def test_track_of_a_long_chromosome_replaces_the_older_kind_of_index(tmp_path, one_site):
    report = run("report", predictions=one_site, outdir=tmp_path / "report")
    run("report", predictions=write_sites(tmp_path / "far.tsv", {"start": 700_000_000}), outdir=report)
    (index,) = report.glob("*.gz.*")
    with pysam.TabixFile(str(report / "m6a_track.bed.gz"), index=str(index)) as indexed:
        assert len(list(indexed.fetch("chr1", 700_000_000, 700_000_001))) == 1


def test_names_cannot_break_the_track(tmp_path):
    sites = write_sites(tmp_path / "sites.tsv", {"name": "a <b> c"})
    header, line = track_lines(run("report", predictions=sites, title='x" url="y\nz', outdir=tmp_path / "report"))
    assert shlex.split(header)[2:] == ["description=m6A sites: x url y z", "visibility=pack", "itemRgb=On"]
    assert line.split()[3:6] == ["a__b__c:0.5", "500", "+"]


def test_annotation_may_name_sequences_otherwise_and_hold_an_id_twice(tmp_path, refused):
    exons = [(101, 200), (301, 400), (9_000_101, 9_000_200)]
    genes = tmp_path / "genes.gtf"
    genes.write_text(
        "".join(f'NC_1\t.\texon\t{a}\t{b}\t.\t-\t.\tgene_id "G1"; transcript_id "T1";\n' for a, b in exons)
    )
    rows = [{"start": start, "strand": "-", "region": "exon"} for start in (100, 399, 9_000_150)]
    inputs = {"predictions": write_sites(tmp_path / "sites.tsv", *rows), "annotation": genes}
    assert "--aliases" in refused("report", to="outdir", **inputs)
    (tmp_path / "aliases.txt").write_text("chr1\tNC_1\n")
    report = run("report", **inputs, aliases=tmp_path / "aliases.txt", outdir=tmp_path / "report")
    assert [len(model["exons"]) for model in data(report, "models-0")] == [2, 1]
    assert np.flatnonzero(np.sum(data(report, "summary")["metagene"]["counts"], axis=1)).tolist() == [40, 49, 59]


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ([{"start": 5}, {"start": 4}], "not sorted"),
        ([{"start": 1}, {"start": 5}, {"start": 4}], "not sorted"),
        ([{}, {"#chrom": "chr2"}, {"start": 4}], "not sorted"),
        ([{"probability": 50}], "probability must be from 0 to 1, found '50.0'"),
        ([{"probability": None}], "probability has a missing value"),
        ([{"confidence": "great"}], "confidence must be one of none, low, medium, high, found 'great'"),
        ([{"strand": "."}], "strand must be"),
        ([{"start": -1}], "start must be"),
    ],
)
def test_bad_rows_are_refused(tmp_path, refused, monkeypatch, rows, message):
    for batch_rows in (1, 100):
        monkeypatch.setattr(tables, "BATCH_ROWS", batch_rows)
        assert message in refused("report", to="outdir", predictions=write_sites(tmp_path / "sites.tsv", *rows))


def test_wrong_files_are_refused(tmp_path, refused, one_site):
    assert "expected a table from m6a-predict" in refused("report", to="outdir", predictions=GENES)
    assert "lacks the transcripts" in refused("report", to="outdir", predictions=one_site, annotation=GENES)
    assert "JSON" in refused("report", to="outdir", predictions=one_site, summary=one_site)
    (tmp_path / "other.json").write_text('{"model": 1}')
    assert "--summary" in refused("report", to="outdir", predictions=one_site, summary=tmp_path / "other.json")


def test_a_new_report_replaces_the_older_one_and_keeps_other_files(example, tmp_path, one_site):
    fresh, folder = contents(run("report", predictions=one_site, outdir=tmp_path / "fresh")), tmp_path / "report"
    (older,) = run("report", predictions=example.path, outdir=folder).glob("files_*")
    (folder / "files_mine").mkdir()
    for name in ["notes.txt", "files_mine/contents.txt", f"{older.name}/mine.js"]:
        (folder / name).write_text("contents.txt")
        fresh[name] = b"contents.txt"
    for _ in range(2):
        run("report", predictions=one_site, outdir=folder)
        assert contents(folder) == fresh | {"files_mine": False, older.name: False}


def test_a_failed_run_leaves_the_older_report(tmp_path, one_site):
    folder = run("report", predictions=one_site, outdir=tmp_path / "report")
    before = contents(folder)
    assert call("report", predictions=one_site, annotation=GENES, title="New", outdir=folder) == 1
    assert contents(folder) == before


@pytest.mark.parametrize("name", ["index.html", "m6a_track.bed.gz"])
def test_a_page_or_an_input_of_the_users_is_not_overwritten(tmp_path, one_site, name):
    mine = tmp_path / name
    mine.write_bytes(one_site.read_bytes())
    before = contents(tmp_path)
    assert call("report", predictions=one_site if name == "index.html" else mine, outdir=tmp_path) == 2
    assert contents(tmp_path) == before
