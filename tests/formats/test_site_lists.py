import gzip

import pytest

from m6aflow.errors import InputError
from m6aflow.formats.samplesheet import group_site_files
from m6aflow.formats.site_lists import CallThresholds, read_site_list

SITES = [["chr1", 1234566, "+"], ["chr2", 99, "-"]]
BED = "chr1\t1234566\t1234567\ta\t0\t+\nchr2\t99\t100\tb\t0\t-\n"


def methyl(chrom, start, code, strand, coverage, percent, gap="\t"):
    counts = gap.join(map(str, [coverage, percent, 1, 1, 0, 0, 0, 0, 0]))
    return f"{chrom}\t{start}\t{start + 1}\t{code}\t{coverage}\t{strand}\t{start}\t{start + 1}\t255,0,0\t{counts}\n"


def bedmethyl(gap):
    rows = [
        ("chr1", 1234566, "a", "+", 20, "10.00"),
        ("chr1", 5, "a", "+", 19, "90.00"),
        ("chr1", 6, "a", "+", 50, "9.99"),
    ]
    rows += [("chr1", 7, "m", "+", 50, "90.00"), ("chr2", 99, "a,DRACH,2", "-", 90, "55.50")]
    return "".join(methyl(*row, gap) for row in rows)


TABLE = "Chromosome,Position,Strand\nchr1,1234567,+\nchr2,100,-\n"
FORMS = {
    "bed": BED.encode(),
    "gzip": gzip.compress(BED.encode()),
    "track lines": f'browser position chr1\ntrack name="my sites"\n# note\n\n{BED}'.encode(),
    "spaces": BED.replace("\t", "  ").encode(),
    "written by R": b'"chr1"\t1234566.0\t1234567\t"a"\t0\t"+"\n"chr2"\t99\t100\t"b"\t0\t"-"\n',
    "narrowPeak": BED.replace("\n", "\t3.1\t-1\t-1\t0\n").encode(),
    "bed with a header": f"#chrom\tstart\tend\tname\tscore\tstrand\n{BED}".encode(),
    "bed with a short header": f"#chrom\tstart\tend\n{BED}".encode(),
    "bedMethyl": bedmethyl("\t").encode(),
    "older bedMethyl": bedmethyl(" ").encode(),
    "csv": TABLE.encode(),
    "excel": (
        "Sites of HeLa, 2024;;\r\n;;\r\n"
        + TABLE.upper().replace("CHR1", "chr1").replace("CHR2", "chr2").replace(",", ";").replace("\n", "\r\n;;\r\n")
    ).encode("utf-8-sig"),
    "unicode text": TABLE.replace(",", "\t").encode("utf-16"),
    "windows-1252": ("Données µ\n" + TABLE).encode("cp1252"),
    "old mac": TABLE.replace("\n", "\r").encode(),
    "thousands": b'gene,chr,strand,pos\n"A, b",chr1,+,"1,234,567"\nc, chr2 ,-,100.0\n',
    "R ranges": b'"","seqnames","start","end","strand"\n"1","chr1",1234567,1234567,"+"\n"2","chr2",100,100,"-"\n',
    "ensembl strands": TABLE.replace(",+", ",1").replace(",-", ",-1").encode(),
}


def sites_in(tmp_path, content):
    (tmp_path / "sites.dat").write_bytes(content)
    return read_site_list(tmp_path / "sites.dat", CallThresholds()).to_numpy().tolist()


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_same_sites(tmp_path, form):
    assert sites_in(tmp_path, FORMS[form]) == SITES


def test_a_large_file_is_read_in_blocks(tmp_path, monkeypatch):
    monkeypatch.setattr("m6aflow.formats.site_lists.LARGEST_DOCUMENT", 10)
    monkeypatch.setattr("m6aflow.formats.text.BLOCK_CHARACTERS", 100)
    assert sites_in(tmp_path, bedmethyl("\t").encode()) == SITES


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "no sites"),
        (BED + "chr1\t100\t300\tpeak\t0\t+\n", "line 3: a site must be one base wide.*--regions"),
        (TABLE.replace("1234567", "1.23E+06"), "line 2: expected a whole position.*'1.23E\\+06'"),
        (TABLE.replace(",-", ",sense"), "line 3: expected \\+ or -"),
        (TABLE.replace("Position", "Where"), "columns chromosome, position and strand"),
        ("chr,pos,pos\nchr1,1,2\n", "two columns are named 'pos'"),
        ("PK\x03\x04\0\0\0", "save a spreadsheet as CSV"),
    ],
)
def test_refusals(tmp_path, content, cause):
    with pytest.raises(InputError, match=cause):
        sites_in(tmp_path, content.encode())


@pytest.mark.parametrize(
    "sheet",
    [
        "dataset,path\nHeLa,a.bed\nHeLa,in/b.bed\nCD8,a.bed\n",
        "\ufeffMy experiments;;\r\nPath; Data set ;Note\r\na.bed;HeLa;\r\n;;\r\nin\\b.bed ;hela;x\r\na.bed;CD8;\r\n",
        'dataset\tpath\n# comment\n"HeLa"\ta.bed\nHeLa\tin/b.bed\nCD8\ta.bed',
    ],
)
def test_samplesheets(tmp_path, sheet):
    (tmp_path / "in").mkdir()
    a, b = tmp_path / "a.bed", tmp_path / "in/b.bed"
    for path, text in [(a, BED), (b, BED), (tmp_path / "sheet", sheet)]:
        path.write_bytes(text.encode())
    assert list(group_site_files([tmp_path / "sheet"]).values()) == [[a, b], [a]]


@pytest.mark.parametrize(
    ("sheet", "cause"),
    [
        ("datset,path\na,a.bed\n", "'datset' .did you mean 'dataset'"),
        ("dataset,path\n\na,gone.bed\n", "line 3: expected a file.*gone.bed"),
        ("dataset,path\n", "lists no file"),
    ],
)
def test_samplesheet_refusals(tmp_path, sheet, cause):
    (tmp_path / "sheet.csv").write_text(sheet)
    with pytest.raises(InputError, match=cause):
        group_site_files([tmp_path / "sheet.csv"])
