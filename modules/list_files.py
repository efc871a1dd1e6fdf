"""List the files that samplesheets or a tracks file name, which need not be here.

list_files.py sites|tracks DOCUMENT... writes `files.json`, and one new document that names the same files as
Nextflow stages them: the n-th is at KIND<n>/<its name>.
"""

import csv
import json
import sys
from pathlib import Path, PurePosixPath
from typing import Any

from m6aflow.errors import InputError
from m6aflow.formats.samplesheet import HEADINGS, LARGEST, group_site_files
from m6aflow.formats.settings import read_yaml
from m6aflow.formats.spreadsheet import read_columns
from m6aflow.formats.text import read_document


class Listing:
    def __init__(self, kind: str, documents: list[Path]) -> None:
        self.kind, self.documents = kind, documents
        self.entries: list[dict[str, Any]] = []

    def add(self, document: int, name: str | None) -> str:
        """Where the file will be staged. With no name, it is the document itself."""
        self.entries.append({"document": document, "name": name})
        return f"{self.kind}{len(self.entries)}/{PurePosixPath(name or self.documents[document]).name}"


def rewrite_sites(listing: Listing) -> None:
    rows = [("dataset", "path")]
    for number, path in enumerate(listing.documents):
        small = path.stat().st_size <= LARGEST
        sheet = read_columns(path, read_document(path), HEADINGS, required=HEADINGS) if small else None
        if sheet and len(fields := sheet[1]):
            names = [listing.add(number, cell.replace("\\", "/")) for cell in fields[1].to_pylist()]
            rows += zip(fields[0].to_pylist(), names, strict=True)
        else:
            group_site_files([path])  # refuses a samplesheet that is empty or has a misspelt heading
            rows.append((str(path), listing.add(number, None)))
    with Path("named_sites").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file, delimiter="\t", quoting=csv.QUOTE_ALL).writerows(rows)


def rewrite_tracks(listing: Listing) -> None:
    def staged(node: Any) -> Any:
        if isinstance(node, dict):
            return {key: staged(value) for key, value in node.items()}
        if isinstance(node, list):
            return [staged(value) for value in node]
        return listing.add(0, node.strip()) if node else node

    tracks = staged(read_yaml(listing.documents[0]))
    Path("named_tracks").write_text(json.dumps(tracks, indent=2, ensure_ascii=False), encoding="utf-8")


def main(kind: str, *documents: str) -> None:
    listing = Listing(kind, [Path(document) for document in documents])
    try:
        {"sites": rewrite_sites, "tracks": rewrite_tracks}[kind](listing)
    except InputError as error:
        sys.exit(f"error: {error}")
    Path("files.json").write_text(json.dumps(listing.entries))


if __name__ == "__main__":
    main(*sys.argv[1:])
