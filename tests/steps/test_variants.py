import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import m6aflow

import toy
from support import REFERENCE, SIMULATED, read, run

HEADER = "##fileformat=VCFv4.2\n#CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO\n"


def effects(folder, files, lines, **options):
    (folder / "in.vcf").write_text(HEADER + "".join("\t".join(map(str, line)) + "\t.\t.\t.\n" for line in lines))
    return read(run("variants", vcf=folder / "in.vcf", **files, **options, output=folder / "effects.tsv"))


def scores(folder, sequences, gene, mode):
    sites = m6aflow.predict_genome(**toy.write(folder, sequences, toy.gencode([gene])), mode=mode, threads=1)
    return dict(zip(sites["start"], sites["probability"], strict=True))


def by_editing_the_genome(folder, sequences, gene, mode, at, ref, alt):
    """(start, probability before, after) of the sites that differ, for a variant whose first base is `at`."""
    growth, bases = len(alt) - len(ref), sequences[gene.chrom]

    def moved(interval):
        return interval and tuple(x + growth if x > at else x for x in interval)

    transcripts = [toy.Transcript(t.id, list(map(moved, t.exons)), moved(t.cds)) for t in gene.transcripts]
    edited = sequences | {gene.chrom: bases[:at] + alt + bases[at + len(ref) :]}
    before = scores(folder, sequences, gene, mode)
    after = scores(folder, edited, toy.Gene(gene.id, gene.chrom, gene.strand, transcripts), mode)
    rows = [(at, 0, after.pop(x)) for x in range(at + len(ref), at + len(alt)) if x in after]
    after = {x - growth if x > at else x: probability for x, probability in after.items()}
    return sorted(
        rows + [(x, before.get(x, 0), after.get(x, 0)) for x in {*before, *after} if before.get(x) != after.get(x)]
    )


@settings(max_examples=12)
@given(st.integers(0, 10**6), st.sampled_from(["mature", "full", "intron"]))
def test_effects_equal_editing_the_genome_and_predicting_again(tmp_path, seed, mode):
    sequences, genes = toy.make(seed, genes=2)
    generator, lines = random.Random(seed), {}
    for gene in genes:
        bases, edges = (
            sequences[gene.chrom],
            [x for t in gene.transcripts for part in [*t.exons, t.cds or ()] for x in part],
        )
        places = gene.transcripts[0].positions() if mode == "mature" else range(*gene.span)
        substituted, deleted = generator.sample([x for x in places if all(abs(x - edge) > 8 for edge in edges)], 2)
        other = generator.choice([base for base in "ACGT" if base != bases[substituted]])
        lines[gene.chrom, substituted + 1, ".", bases[substituted], f"{other},{bases[substituted]}GGACTAGTCC"] = gene
        lines[gene.chrom, deleted + 1, ".", bases[deleted : deleted + generator.randint(2, 5)], bases[deleted]] = gene
    table = effects(tmp_path, toy.write(tmp_path, sequences, toy.gencode(genes)), lines, mode=mode, window=10_000)
    for (chrom, position, _, ref, alts), gene in lines.items():
        for alt in alts.split(","):
            rows = table[table["variant"] == f"{chrom}:{position}:{ref}>{alt}"]
            found = sorted(rows[["start", "ref_probability", "alt_probability"]].itertuples(index=False, name=None))
            assert found == by_editing_the_genome(tmp_path / "edited", sequences, gene, mode, position - 1, ref, alt)
    assert mode == "intron" or "created" in set(table["effect"])


def test_a_case_worked_out_on_paper(tmp_path, capfd):
    gene = toy.Gene("G", "chr1", "-", [toy.Transcript("T", [(0, 20), (30, 40)])])
    files = toy.write(tmp_path, {"chr1": "CCAGTCCCCCCCAGCCCCCC" + "CTCCCCCCAC" + "C" * 10}, toy.gencode([gene]))
    lines = [
        ("1", 5, "hit", "t", "G,<DEL>"),
        ("1", 15, "new", "C", "T"),
        ("1", 10, "wrong", "A", "G"),
        ("1", 19, "edge", "CCCT", "C"),
        ("1", 25, "intronic", "C", "A"),
    ]
    table = effects(tmp_path, files, lines, min_change=1)
    assert table[["id", "start", "strand", "effect", "ref_fivemer", "alt_fivemer"]].to_numpy().tolist() == [
        ["hit", 4, "-", "destroyed", "GGACT", "."],
        ["wrong", 9, ".", "ref_mismatch", ".", "."],
        ["new", 14, "-", "created", ".", "GGACT"],
    ]
    hit, wrong, new = table.itertuples()
    assert (
        float(hit.difference) == -float(hit.ref_probability) < 0 < float(new.difference) == float(new.alt_probability)
    )
    assert wrong.ref_probability == wrong.alt_probability == ""
    messages = capfd.readouterr().err
    assert all(
        f"{why}: 1\n" in messages for why in ["over 50 bases", "disagrees with the genome", "cross an exon's edge"]
    )


def test_the_window_and_the_batches(tmp_path, monkeypatch):
    def table(**options):
        return read(
            run("variants", vcf=SIMULATED / "variants.vcf", **REFERENCE, **options, output=tmp_path / "a.tsv.gz")
        )

    wide, narrow = table(window=300, isoforms="all"), table(window=20, isoforms="all")
    assert len(narrow.merge(wide)) == len(narrow) < len(wide)
    assert set(wide["effect"]) == {"created", "destroyed", "changed"}
    monkeypatch.setattr("m6aflow.steps.variants.BATCH_BASES", 200_000)
    assert table(window=300, isoforms="all", threads=3).equals(wide)


@pytest.mark.parametrize("line", [("chr20", 5, ".", "N", "A"), ("chr20", 5, ".", "N", "<INV>")])
def test_no_variant_in_a_transcript_gives_an_empty_table(tmp_path, line):
    assert effects(tmp_path, REFERENCE, [line]).empty


def test_refusals(tmp_path, refused):
    (tmp_path / "other.vcf").write_text("".join(f"chr20\t{at}\t.\tA\tC\n" for at in range(300_000, 300_100)))
    assert "another assembly" in refused("variants", vcf=tmp_path / "other.vcf", **REFERENCE)
    assert "expected bases as REF" in refused("variants", vcf=SIMULATED / "peaks.bed", **REFERENCE)
