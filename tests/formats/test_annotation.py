import gzip
import random

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from m6aflow.formats.annotation import read_annotation

import toy
from support import GENES, GENOME, SHARED, needs_shared, read, run


def shuffled(text):
    lines = text.splitlines(keepends=True)
    return "".join(random.Random(0).sample(lines, len(lines)))


# Dialects that carry all that GENCODE's GTF does.
COMPLETE = {
    "unsorted": lambda genes: shuffled(toy.gencode(genes)),
    "windows": lambda genes: "\ufeff" + toy.gencode(genes).replace("\n", "\r\n\r\n"),
    "ensembl gtf": lambda genes: (
        "#!genome-build toy\n"
        + toy.gtf(
            genes,
            'gene_id "{g}"; gene_biotype "{type}";',
            'gene_id "{g}"; transcript_id "{t}"; gene_biotype "{type}";',
            lncrna="lincRNA",
        ).replace("chr", "")
    ),
    "refseq gtf": lambda genes: toy.gtf(
        genes,
        'gene_id "{g}"; transcript_id ""; description "a; b"; gene_biotype "{type}"; ',
        'gene_id "{g}"; transcript_id "{t}"; product "x; gene_name y"; ',
    ),
    "exon rows, stop inside": lambda genes: toy.gtf(
        genes, "", 'transcript_id "{t}"; gene_id "{g}";', "inside", headings=False
    ),
    "no quotes, no stop": lambda genes: toy.gtf(
        genes, "", "gene_id {g}; transcript_id {t}; gene_type {type}", "absent", lncrna="antisense"
    ),
    "gencode gff3": lambda genes: toy.gff3(
        genes,
        "ID={g};gene_id={g};gene_type={type}",
        "ID={t};Parent={g};gene_id={g};transcript_id={t};gene_type={type}",
        "{t}",
    ),
    "ensembl gff3": lambda genes: toy.gff3(
        genes,
        "ID=gene:{g};biotype={type};gene_id={g}",
        "ID=transcript:{t};Parent=gene:{g};biotype=retained_intron",
        "transcript:{t}",
    ),
    "refseq gff3": lambda genes: shuffled(
        toy.gff3(genes, "ID=gene-{g};Name={g};gene_biotype={type}", "ID=rna-{t};Parent=gene-{g};gene={g}", "rna-{t}")
    ),
    "flybase gff3": lambda genes: (
        toy.gff3(genes, "ID={g}", "ID={t}; Parent={g};", "{t}", shared_exons=True) + "##FASTA\n>chr1\nACGT\n"
    ),
}
# Dialects without gene IDs.
BARE = {
    "bed12": lambda genes: "track name=toy\n" + toy.bed12(genes),
    "ucsc gtf": lambda genes: toy.gtf(genes, "", 'gene_id "{t}"; transcript_id "{t}";', headings=False),
}


def scanned(folder, sequences, annotation, **options):
    return read(run("scan", **toy.write(folder, sequences, annotation), **options, output=folder / "sites.tsv"))


@pytest.mark.parametrize("dialect", [*COMPLETE, *BARE])
@settings(max_examples=5)
@given(seed=st.integers(0, 10**6))
def test_every_dialect_gives_the_same_sites(tmp_path, dialect, seed):
    sequences, genes = toy.make(seed)
    clean = scanned(tmp_path, sequences, toy.gencode(genes), mode="full")
    other = scanned(tmp_path, sequences, (COMPLETE | BARE)[dialect](genes), mode="full")
    names = ["name", "gene"] if dialect in BARE else []

    pd.testing.assert_frame_equal(other.drop(columns=names), clean.drop(columns=names))
    assert other["gene"].nunique() == len(genes)


def test_stringtie_genes_are_of_unknown_class_and_that_is_said(tmp_path, capfd):
    sequences, genes = toy.make(1)
    text = "".join(
        line
        for line in toy.gtf(genes, "", 'gene_id "{g}"; transcript_id "{t}"; cov "1.5";', "inside").splitlines(True)
        if "\tCDS\t" not in line
    )
    sites = scanned(tmp_path, sequences, text)
    assert sites["start"].tolist() == [site[1] for site in toy.expected_sites(sequences, genes, "mature")]
    assert set(sites["class"]) == {"unknown"}
    assert "Genes of unknown class" in capfd.readouterr().err


def parsed(tmp_path, *rows):
    lines = [
        f"{chrom}\t.\t{feature}\t{start}\t{end}\t.\t{strand}\t.\t"
        f'gene_id "g{name[0]}"; transcript_id "{name}"; {" ".join(more)}\n'
        for chrom, feature, start, end, strand, name, *more in rows
    ]
    (tmp_path / "genes.gtf").write_text("".join(lines))
    return read_annotation(tmp_path / "genes.gtf")


def test_one_id_at_several_loci_stays_several_transcripts(tmp_path):
    annotation = parsed(
        tmp_path,
        *[(chrom, "exon", 1, 100, "+", "par") for chrom in ("chrX", "chrY")],
        *[("chr1", "exon", start, start + 99, "+", "far") for start in (1, 9_000_001)],
        *[
            ("chr2", feature, start, start + 99, "+", "tandem")
            for start in (1, 501)
            for feature in ("transcript", "exon")
        ],
    )
    assert annotation["length"].tolist() == [100] * 6
    assert len(annotation.primary_rows("longest")) == 6


def test_unusable_transcripts_are_skipped_and_counted(tmp_path, caplog):
    caplog.set_level("INFO", "m6aflow")
    annotation = parsed(
        tmp_path,
        ("chr1", "exon", 1, 100, "+", "good"),
        ("chr1", "exon", 201, 300, ".", "unstranded"),
        ("chr1", "exon", 401, 500, "+", "trans"),
        ("chr1", "exon", 601, 700, "-", "trans"),
    )
    assert annotation["transcript"].tolist() == ["good"]
    assert {"Transcripts skipped as trans-spliced: 1", "Transcripts skipped for want of a strand: 1"} <= set(
        caplog.messages
    )


def test_the_tagged_transcript_is_primary_unless_the_longest_is_asked_for(tmp_path):
    annotation = parsed(
        tmp_path,
        ("chr1", "exon", 1, 300, "+", "a1"),
        ("chr1", "exon", 1, 200, "+", "a2", 'tag "Ensembl_canonical";'),
        ("chr1", "exon", 1, 100, "+", "a3", 'tag "basic"; tag "MANE_Select";'),
    )
    assert annotation["transcript"][annotation.primary_rows("canonical")].tolist() == ["a3"]
    assert annotation["transcript"][annotation.primary_rows("longest")].tolist() == ["a1"]


@needs_shared
@pytest.mark.parametrize(
    ("file", "transcript", "facts"),
    [
        ("flybase.gff3", "FBtr0300690", ("FBgn0031208", "mRNA", 3)),
        ("refseq.gff3", "NM_178829.4", ("gene55581", "mRNA", 2)),
        ("refseq_mane.gtf", "NM_000059.4", ("BRCA2", "mRNA", 27)),
        ("ucsc_refgene.gtf", "NR_075077", ("NM_001276352", "mRNA", 10)),
        ("gencode_v19_head.gtf", "ENST00000456328.2", ("ENSG00000223972.4", "other", 3)),
        ("ensembl_grch37_head.gtf.gz", "ENST00000473358", ("ENSG00000243485", "lncRNA", 3)),
    ],
)
def test_real_dialects(file, transcript, facts):
    transcripts = read_annotation(SHARED / "data/formats" / file).transcripts.set_index("transcript")
    assert tuple(transcripts.loc[transcript, ["gene", "class", "exon_count"]]) == facts


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (b"# only a comment\n", "empty"),
        (GENES.read_bytes()[:-200], "truncated"),
        (GENOME.read_bytes(), "swapped"),
        (b'chr20\t.\tgene\t1\t9\t.\t+\t.\tgene_id "g";\n', "no usable transcript"),
        (b'chr20\t.\texon\t1\t9\t.\t.\t.\tgene_id "g"; transcript_id "t";\n', "no usable transcript"),
        (b'#\nchr20\t.\texon\t1\tnine\t.\t+\t.\ttranscript_id "t";\n', "line 2: expected a position in column 5"),
        (b'chr20\t.\texon\t9\t1\t.\t+\t.\ttranscript_id "t";\n', "line 1: the start lies after the end"),
        (b"chr20\t1\t9\tname\t0\t+\n", "12 columns"),
        (random.Random(0).randbytes(999), "expected an annotation"),
        (gzip.decompress(GENES.read_bytes()).replace(b"chr20", b"NC_000020.10"), "(NC_000020.10) do not match"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_refusals(tmp_path, refused, content, cause):
    (tmp_path / "genes.dat").write_bytes(content)
    assert cause in refused("predict", genome=GENOME, annotation=tmp_path / "genes.dat")
