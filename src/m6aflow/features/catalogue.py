"""Every feature by name. Presets, model files, the docs and error messages all come from here."""

from collections.abc import Collection, Iterable, Sequence

import numpy as np

from m6aflow.errors import InputError, some, suggestion
from m6aflow.features import context, exons, genes, motifs, sequence
from m6aflow.features.family import Family
from m6aflow.transcripts.sites import Sites

FAMILIES = [sequence.SEQUENCE, *motifs.FAMILIES, *exons.FAMILIES, genes.GENE, *context.FAMILIES]


class Catalogue:
    def __init__(self, tracks: Iterable[Family] = ()) -> None:
        self.families = [*FAMILIES, *tracks]
        self.family_of: dict[str, Family] = {}
        for family in self.families:
            for name in family.meanings:
                if self.family_of.setdefault(name, family) is not family:
                    raise InputError(f"two features are named '{name}': give the track another name")

    def meaning(self, name: str) -> str:
        return self.family_of[name].meanings[name] if name in self.family_of else name

    def expand(self, entries: Iterable[str]) -> list[str]:
        """Feature names, with each family's name replaced by its members."""
        members = {family.name: list(family.meanings) for family in self.families}
        return list(dict.fromkeys(name for entry in entries for name in members.get(entry, [entry])))

    def require(self, names: Sequence[str], user: object, annotated: bool) -> None:
        if unknown := [name for name in names if name not in self.family_of]:
            hint = suggestion(unknown[0], self.family_of)
            raise InputError(f"{user} needs tracks that --tracks does not name: {some(unknown, 30)}{hint}")
        if not annotated and (needy := [name for name in names if self.family_of[name].needs_annotation]):
            raise InputError(f"{user} needs --genome and --annotation, not --fasta, for {some(needy)}")

    def compute(self, names: Sequence[str], sites: Sites, only: Collection[str] | None = None) -> np.ndarray:
        """A row for each name and a column for each site. Rows that `only` leaves out stay at zero."""
        matrix = np.zeros((len(names), len(sites)), np.float32)
        rows_of: dict[int, list[int]] = {}
        for row, name in enumerate(names if len(sites) else []):
            if only is None or name in only:
                rows_of.setdefault(id(self.family_of[name]), []).append(row)
        for rows in rows_of.values():
            columns = self.family_of[names[rows[0]]].compute(sites)
            for row in rows:
                matrix[row] = columns[names[row]]
        return matrix
