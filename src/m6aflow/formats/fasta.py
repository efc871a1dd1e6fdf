"""FASTA records, one at a time."""

from collections.abc import Iterator
from itertools import chain
from pathlib import Path

from Bio.SeqIO.FastaIO import SimpleFastaParser

from m6aflow.errors import InputError
from m6aflow.formats.text import open_text


def read_fasta(path: Path) -> Iterator[tuple[str, str]]:
    """The name, which is the first word of the header, and the letters of each record."""
    with open_text(path) as stream:
        first = next((line for line in iter(lambda: stream.readline(10_000), "") if line.strip()), "")
        if not first:
            raise InputError(f"{path}: the file is empty")
        if not first.lstrip().startswith(">"):
            hint = "; are two files swapped?" if "\t" in first or first.startswith("#") else ""
            raise InputError(f"{path}: not FASTA, as it does not start with a '>name' line{hint}")
        first += "" if first.endswith("\n") else stream.readline()
        for number, (header, letters) in enumerate(SimpleFastaParser(chain([first.lstrip()], stream)), 1):
            if not header.split():
                raise InputError(f"{path}: record {number} has no name after its '>'")
            yield header.split()[0], letters
