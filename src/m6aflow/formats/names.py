"""The same sequence under different names: chr1 and 1, chrM and MT, or what an alias file pairs."""

import re
from collections.abc import Iterable
from pathlib import Path

import numpy as np
import pandas as pd

from m6aflow.errors import InputError, report_count, some
from m6aflow.formats.text import read_fields

NEXT_TO_NOTHING = 0.1


def read_aliases(path: Path | None) -> list[list[str]]:
    """The names of one sequence a line, as in UCSC's chromAlias.txt."""
    if path is None:
        return []
    rows = [re.split(r"[\s,;]+", " ".join(row)) for fields in read_fields(path) for row in fields.lists.to_pylist()]
    if all(len(row) < 2 for row in rows):
        raise InputError(f"{path}: expected the names of one sequence on each line, as in UCSC's chromAlias.txt")
    # The table dump of the same data names the source of each alias in a third column.
    sources = {"refseq", "genbank", "ensembl", "assembly", "ucsc", "ncbi", ""}
    return [[name for name in row if name not in sources] for row in rows]


def _plain(name: str) -> str:
    name = name.strip().lower().removeprefix("chr")
    return "m" if name == "mt" else name


class SequenceNames:
    """Finds the sequences of one file by the names that other files use."""

    def __init__(self, path: Path | str, lengths: dict[str, int], aliases: Iterable[list[str]] = ()) -> None:
        self.path, self.lengths = path, lengths
        self._exact = {name: index for index, name in enumerate(lengths)}
        self._loose = {_plain(name): index for name, index in self._exact.items()}
        rows = list(aliases)
        for row in rows + rows:  # twice, as an alias of an alias may come first
            if known := [index for name in row if (index := self.find(name)) >= 0]:
                self._loose.update({_plain(name): known[0] for name in row if self.find(name) < 0})

    def find(self, name: str) -> int:
        """The sequence's place in the file, or -1."""
        return self._exact[name] if name in self._exact else self._loose.get(_plain(name), -1)

    def find_all(self, names: pd.Series) -> np.ndarray:
        codes, distinct = pd.factorize(names)
        return np.array([self.find(name) for name in distinct.tolist()], np.int64)[codes]

    def reconcile(self, names: pd.Series, source: Path | str, records: str) -> np.ndarray:
        """`find_all`, which counts what it does not find and refuses a file that next to nothing fits."""
        found = self.find_all(names)
        lengths = np.array(list(self.lengths.values()))
        covered = lengths[np.unique(found[found >= 0])].sum() / max(lengths.sum(), 1)
        if len(found) and max(np.mean(found >= 0), covered) < NEXT_TO_NOTHING:
            raise InputError(
                f"{source}: its sequence names ({some(names[found < 0].unique())}) do not match those of "
                f"{self.path} ({some(self.lengths)}); if they name the same sequences, pair them with --aliases"
            )
        lacking = some(names[found < 0].unique())
        report_count(np.count_nonzero(found < 0), f"{records} skipped on sequences not in the genome ({lacking})")
        return found
