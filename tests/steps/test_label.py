import gzip

import pytest

import toy
from support import GENES, GENOME, SHARED, SIMULATED, needs_shared, read, run

KEY = ["#chrom", "start", "strand"]
SHEET = SIMULATED / "samplesheet.csv"


def places(name):
    return {(f[0], int(f[1]), f[5]) for f in map(str.split, (SIMULATED / name).read_text().splitlines())}


@pytest.fixture
def labelled(stages, tmp_path):
    def label(**options):
        defaults = {"candidates": stages["candidates"], "genome": GENOME, "sites": SHEET}
        return read(run("label", **defaults | options, output=tmp_path / "labelled.tsv"))

    return label


@pytest.mark.parametrize("least", [1, 2])
def test_labels_worked_out_with_sets(stages, labelled, least, capfd):
    a, b = places("sites_a1.bed") | places("sites_a2.bed"), places("sites_b.bed")
    candidates = read(stages["candidates"])
    support = [(place in a) + (place in b) for place in candidates[KEY].itertuples(index=False, name=None)]
    candidates = candidates.assign(support=support)
    alone = candidates.drop_duplicates(KEY, keep=False)
    expected = alone[
        alone["gene"].isin(alone["gene"][alone["support"] >= least]) & ~alone["support"].between(1, least - 1)
    ]
    table = labelled(min_support=least, negatives="all")
    assert table[[*KEY, "support"]].to_numpy().tolist() == expected[[*KEY, "support"]].to_numpy().tolist()
    assert (table["label"] == (table["support"] >= least)).all()
    masked = candidates[candidates.duplicated(KEY) & (candidates["support"] > 0)]
    assert f"as they lie in several genes: {len(masked)}\n" in capfd.readouterr().err


def test_thinned_negatives_stand_for_all_of_them(labelled):
    every, balanced = labelled(negatives="all"), labelled(negatives=1)
    assert balanced["label"].mean() == 0.5
    assert balanced["weight"].sum() == pytest.approx(len(every))
    assert set(labelled(negatives=1, prevalence="sampled")["weight"]) == {1}
    assert labelled(negatives=1).equals(balanced)
    assert not labelled(negatives=1, seed=1).equals(balanced)


def test_splits(labelled):
    by_gene, by_site = labelled(), labelled(split="random")
    assert by_gene.groupby("gene")["fold"].nunique().max() == 1
    assert by_site.groupby("gene")["fold"].nunique().max() > 1
    assert ((by_gene["fold"] == 0) == (by_gene["split"] == "test")).all()
    assert by_gene.groupby("fold")["label"].sum().gt(0).tolist() == [True] * 6
    assert (by_site["split"] == "test").groupby(by_site["label"]).mean().tolist() == pytest.approx([0.2, 0.2], abs=0.01)
    assert set(labelled(test_fraction=0)["split"]) == {"train"}
    assert set(labelled(region="3utr")["region"]) == {"3UTR"}


def test_whole_chromosomes_are_held_out(tmp_path):
    sequences, genes = toy.make(0, genes=6)
    files = toy.write(tmp_path, sequences, toy.gencode(genes))
    sites = toy.expected_sites(sequences, genes, "mature")[::3]
    (tmp_path / "simulated.bed").write_text("".join(f"{chrom[3:]}\t{at}\t{at + 1}\n" for chrom, at, *_ in sites))
    options = {
        "candidates": run("scan", **files, output=tmp_path / "a.tsv"),
        "genome": files["genome"],
        "sites": tmp_path / "simulated.bed",
    }
    table = read(run("label", **options, split="chromosome", test_fraction=0, output=tmp_path / "b.tsv"))
    assert table.groupby("#chrom")["fold"].unique().map(list).tolist() in ([[1], [2]], [[2], [1]])
    # The file has no strands and no "chr".
    assert table[table["label"] == 1][KEY].to_numpy().tolist() == [list(site[:3]) for site in sites]


@pytest.mark.parametrize(
    ("move", "cause"),
    [
        (lambda at, strand: (at + 1, strand), "adding -1 to every coordinate would make it 100%"),
        (lambda at, strand: (at - 1, "."), "adding +1 to every coordinate would make it 100%"),
        (lambda at, strand: (at + (1 if strand == "+" else -1), strand), "a shift of -1 along the RNA"),
        (lambda at, strand: (at, "+" if strand == "-" else "-"), "swapping the strands"),
        (lambda at, strand: (at + 1234, strand), "another assembly"),
    ],
)
def test_sites_off_the_motif_are_refused(stages, tmp_path, refused, move, cause):
    moved = [move(at, strand) for _, at, strand in sorted(places("sites_b.bed"))]
    (tmp_path / "moved.bed").write_text("".join(f"chr20\t{at}\t{at + 1}\t.\t0\t{strand}\n" for at, strand in moved))
    assert cause in refused("label", candidates=stages["candidates"], genome=GENOME, sites=tmp_path / "moved.bed")


def test_other_refusals(stages, refused):
    options = {"candidates": stages["candidates"], "genome": GENOME, "sites": SHEET}
    assert "no known site is left" in refused("label", **options, min_support=3)
    assert "a split by chromosome needs 3" in refused("label", **options, split="chromosome")
    assert "expected a table from m6a-scan" in refused("label", **options | {"candidates": SHEET})


@pytest.mark.parametrize(
    ("shift", "cause"), [(1, "sampled introns have splice sites"), (200_000, "end past their sequence")]
)
def test_an_annotation_of_another_assembly_is_refused(tmp_path, refused, shift, cause):
    rows = [line.split("\t") for line in gzip.decompress(GENES.read_bytes()).decode().splitlines(keepends=True)]
    moved = [[*row[:3], str(int(row[3]) + shift), str(int(row[4]) + shift), *row[5:]] for row in rows]
    (tmp_path / "moved.gtf").write_text("".join(map("\t".join, moved)))
    assert cause in refused("predict", genome=GENOME, annotation=tmp_path / "moved.gtf")


@needs_shared
def test_real_lists_pass_and_those_of_other_assemblies_do_not(tmp_path, refused):
    data = SHARED / "data"
    genome = data / "genome/hg19.partial.fa.gz"
    candidates = run(
        "scan",
        genome=genome,
        annotation=data / "annotation/gencode_v19.all.gtf.gz",
        genes="lncRNA",
        output=tmp_path / "a.parquet",
    )
    sites = [data / "sites/samplesheet.csv", *(data / "sites/independent").iterdir()]
    assert (
        read(run("label", candidates=candidates, genome=genome, sites=sites, output=tmp_path / "b.tsv"))[
            "support"
        ].max()
        == 5
    )
    wrong = list((data / "sites/wrong-assembly").iterdir())
    assert [
        "another assembly" in refused("label", candidates=candidates, genome=genome, sites=path) for path in wrong
    ] == [True] * 3
