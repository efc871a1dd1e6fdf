import gzip
import os
import re
import struct

import pysam
import pytest

import toy
from support import GENES, GENOME, read, run

SEQUENCES, TOY_GENES = toy.make(3)
SEQUENCES["chr1"] = SEQUENCES["chr1"][:300] + "NNNN" + SEQUENCES["chr1"][304:]
CLEAN = toy.fasta(SEQUENCES)


def on_bases(change):
    return re.sub(r"(?m)^[^>\n].*", lambda line: change(line[0]), CLEAN).encode()


def two_bit(sequences):
    """From the format's description at UCSC."""
    index, records, offset = b"", b"", 16 + sum(5 + len(name) for name in sequences)
    for name, bases in sequences.items():
        index += bytes([len(name)]) + name.encode() + struct.pack("<I", offset + len(records))
        gaps = [match.span() for match in re.finditer("N+", bases)]
        header = [len(bases), len(gaps), *(a for a, _ in gaps), *(b - a for a, b in gaps), 0, 0]
        digits = (bases + "T" * (-len(bases) % 4)).translate(str.maketrans("TCAGN", "01230"))
        records += struct.pack(f"<{len(header)}I", *header) + bytes(
            int(digits[i : i + 4], 4) for i in range(0, len(digits), 4)
        )
    return struct.pack("<4I", 0x1A412743, 0, len(sequences), 0) + index + records


def bgzip(path, content):
    with pysam.BGZFile(str(path), "wb") as file:
        file.write(content)
    return path.read_bytes()


@pytest.fixture(autouse=True, params=["copied", "indexed"])
def size_class(request, monkeypatch):
    """Large genomes take another way in than small ones."""
    if request.param == "indexed":
        monkeypatch.setattr("m6aflow.formats.genome.WORTH_INDEXING", 0)


FORMS = {
    "gzip": gzip.compress(CLEAN.encode()),
    "lower case": on_bases(str.lower),
    "rna": on_bases(lambda line: line.replace("T", "U")),
    "other codes": on_bases(lambda line: line.replace("NNNN", "RYKW")),
    "trailing spaces": on_bases(lambda line: line + " "),
    "ragged": on_bases(lambda line: line[:7] + "\n" + line[7:]),
    "blank lines": b"\n" + on_bases(lambda line: line + "\n"),
    "crlf": CLEAN.replace("\n", "\r\n").encode(),
    "byte-order mark": CLEAN.encode("utf-8-sig"),
    "descriptions": re.sub("(>.*)", r"\1 Homo sapiens, 5′ end", CLEAN).encode(),
    "one line, no last newline": toy.fasta(SEQUENCES, 10**6).rstrip().encode(),
}


@pytest.mark.parametrize("form", [*FORMS, "bgzip", "2bit"])
def test_every_form_gives_the_same_rows_and_writes_nothing_beside_it(tmp_path, form):
    clean = toy.write(tmp_path, SEQUENCES, toy.gencode(TOY_GENES))
    (tmp_path / "inputs").mkdir()
    path = tmp_path / "inputs/dataset.gz"
    path.write_bytes(FORMS.get(form) or (two_bit(SEQUENCES) if form == "2bit" else bgzip(path, CLEAN.encode())))
    runs = [(clean | {"mode": "full"}, {"genome": path})] + [({"fasta": clean["genome"]}, {"fasta": path})] * (
        form != "2bit"
    )
    for options, change in runs:
        expected = run("predict", **options, output=tmp_path / "clean.tsv").read_text()
        assert run("predict", **options | change, output=tmp_path / "form.tsv").read_text() == expected
    assert list(path.parent.iterdir()) == [path]


def test_an_index_older_than_the_genome_is_not_believed(tmp_path):
    files = toy.write(tmp_path, SEQUENCES, toy.gencode(TOY_GENES))
    pysam.faidx(str(files["genome"]))
    expected = run("scan", **files, output=tmp_path / "before.tsv").read_text()
    files["genome"].write_text(toy.fasta(SEQUENCES, 71))
    os.utime(f"{files['genome']}.fai", (0, 0))
    assert run("scan", **files, output=tmp_path / "after.tsv").read_text() == expected


def test_names_reconcile_by_prefix_and_by_alias(tmp_path, capfd):
    renamed = {"MT": SEQUENCES["chr1"], "NC_000002.12": SEQUENCES["chr2"]}
    annotation = toy.gencode(TOY_GENES).replace("chr1", "chrM")
    files = toy.write(tmp_path, renamed, annotation)
    assert set(read(run("scan", **files, output=tmp_path / "some.tsv"))["#chrom"]) == {"MT"}
    assert "skipped on sequences not in the genome (chr2)" in capfd.readouterr().err
    (tmp_path / "alias.txt").write_text("# ucsc\tassembly\trefseq\nchr2\t2\tNC_000002.12\n")
    sites = read(run("scan", **files, aliases=tmp_path / "alias.txt", output=tmp_path / "all.tsv"))
    assert sites["start"].tolist() == [site[1] for site in toy.expected_sites(SEQUENCES, TOY_GENES, "mature")]


def test_sequences_shorter_than_any_window(tmp_path):
    (tmp_path / "short.fa").write_text('>five\nGGACU\n>empty\n>none\nAC\n>5"UTR\nGGAC\nAGACT\n')
    sites = read(run("predict", fasta=tmp_path / "short.fa", output=tmp_path / "sites.tsv.gz"))
    assert sites[["#chrom", "position"]].to_numpy().tolist() == [["five", 3], ['5"UTR', 3], ['5"UTR', 7]]
    assert sites["probability"].between(0, 1, "neither").all()


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (b">chr20\nMKVLEFPQ\n", "protein"),
        (b">chr20\nACGT\n>chr20 again\nACGT\n", "two sequences are named 'chr20'"),
        (GENOME.read_bytes()[:200_000], "truncated"),
        (gzip.compress(gzip.decompress(GENOME.read_bytes()), 1)[:200_000], "truncated"),
        (GENES.read_bytes(), "swapped"),
        (b"GGACUGGACU\n", "does not start with a '>name' line"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_refusals(tmp_path, refused, content, cause):
    (tmp_path / "in.dat").write_bytes(content)
    assert cause in refused("predict", fasta=tmp_path / "in.dat")
    assert cause in refused("predict", genome=tmp_path / "in.dat", annotation=GENES)


def test_a_chromosome_is_refused_as_a_transcript(tmp_path, refused):
    (tmp_path / "genome.fa").write_text(">chr1\n" + "A" * 10_000_001)
    assert "give a genome as --genome" in refused("predict", fasta=tmp_path / "genome.fa")


def test_a_truncated_2bit_file_is_refused(tmp_path, refused):
    files = toy.write(tmp_path, SEQUENCES, toy.gencode(TOY_GENES))
    files["genome"].write_bytes(two_bit(SEQUENCES)[:-200])
    assert "truncated" in refused("scan", **files)
