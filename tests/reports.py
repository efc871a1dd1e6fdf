"""Small made-up tables of predictions, and a reader of a report's data files."""

import gzip
import json

import pandas as pd

HEADER = "#chrom start end name score strand gene class transcript position fivemer region probability confidence"
VALUES = ["chr1", 0, 1, "ONE", 500, "+", "G1", "mRNA", "T1", 1, "GGACT", "CDS", 0.5, "high"]
SITE = dict(zip(HEADER.split(), VALUES, strict=True))


def write_sites(path, *changes):
    table = pd.DataFrame([SITE | change for change in changes], columns=None if changes else list(SITE))
    table = table.assign(end=table["start"] + 1, score=(table["probability"].fillna(0) * 1000).round().astype(int))
    table.to_csv(path, sep="\t", index=False, quoting=3)
    return path


def data(report, name):
    (path,) = report.glob(f"files_*/{name}.js")
    return json.loads(path.read_text().removeprefix(f'receive("{name}",').removesuffix(");\n"))


def table_in(report, name):
    columns = data(report, name)

    def values(column):
        column = columns[column] if isinstance(column, str) else column
        return column if isinstance(column, list) else [column["values"][i] for i in column["index"]]

    return pd.DataFrame({name: values(column) for name, column in columns.items()})


def track_lines(report):
    return gzip.decompress((report / "m6a_track.bed.gz").read_bytes()).decode().splitlines()


def contents(folder):
    return {str(path.relative_to(folder)): path.is_file() and path.read_bytes() for path in folder.rglob("*")}
