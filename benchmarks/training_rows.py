"""The labelled features that the built-in models learn from, made by the tools' own steps."""

from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa

from m6aflow.features.catalogue import Catalogue
from m6aflow.formats.presets import read_preset
from m6aflow.formats.site_lists import CallThresholds
from m6aflow.learning.labelling import Labelling
from m6aflow.learning.training import Recipe
from m6aflow.steps.describe import features_of
from m6aflow.steps.label import label
from m6aflow.steps.reference import Inputs, Reference, Selection
from m6aflow.steps.scan import scan
from m6aflow.transcripts.bases import decode

SHARED = Path(__file__).resolve().parent.parent.parent / "shared"
INTRONIC_NEGATIVES = 200  # for each known intronic site
SHORTEST_PIECE, LONGEST_PIECE = 50, 1000
MODES = {"genome": ["mature", "full", "intron"], "fasta": ["fasta"]}


def recipe_of(model: str) -> Recipe:
    preset = read_preset("default" if model == "genome" else "fasta")
    return Recipe(preset.learner, Catalogue().expand(preset.features))


def one_isoform(reference: Reference) -> Reference:
    return replace(reference, annotation=reference.annotation.take(reference.select(Selection())))


@dataclass(frozen=True)
class Data:
    folder: Path  # with genome/, annotation/ and sites/
    work: Path

    def inputs(self, mode: str) -> Inputs:
        """Most transcripts of the mature annotation have known sequence in their exons only."""
        name = "mature.gtf.gz" if mode == "mature" else "gencode_v19.covered.gtf.gz"
        return Inputs(self.folder / "genome" / "hg19.partial.fa.gz", self.folder / "annotation" / name)

    @cached_property
    def mature(self) -> Reference:
        return Reference.open(self.inputs("mature"))

    @cached_property
    def covered(self) -> Reference:
        return Reference.open(self.inputs("full"))

    @cached_property
    def exonic(self) -> pd.DataFrame:
        return self._labelled("mature", Labelling(negatives="all", test_fraction=0))

    @cached_property
    def intronic(self) -> pd.DataFrame:
        rows = self._labelled("full", Labelling(negatives=INTRONIC_NEGATIVES, region="intron", test_fraction=0))
        return rows.assign(fold=rows["gene"].map(self.exonic.groupby("gene")["fold"].first()).fillna(rows["fold"]))

    def _labelled(self, mode: str, rules: Labelling) -> pd.DataFrame:
        inputs, sheet = self.inputs(mode), self.folder / "sites" / "samplesheet.csv"
        candidates, labelled = self.work / f"{mode}.candidates.parquet", self.work / f"{mode}.labelled.parquet"
        scan(inputs, Selection(mode), "DRACH", candidates)
        label(candidates, [sheet], inputs.genome, None, CallThresholds(), rules, labelled)
        return pd.read_parquet(labelled).assign(chromosome=lambda rows: rows["#chrom"])

    def rows(self, model: str) -> pd.DataFrame:
        """Each site is seen in two ways, so that probabilities hold for either kind of input."""
        if model == "genome":
            halved = self.intronic.assign(weight=self.intronic["weight"] / 2)
            parts = [(self.exonic, self.mature), (halved, self.covered), (halved, one_isoform(self.covered))]
        else:
            generator = np.random.default_rng(0)
            lengths = np.geomspace(SHORTEST_PIECE, LONGEST_PIECE, 100).astype(int)
            parts = [
                as_records(self.exonic, self.mature, self.work / "whole.fa"),
                as_records(self.exonic, self.mature, self.work / "pieces.fa", lengths, generator),
            ]
        return pd.concat([with_features(*part, recipe_of(model).features) for part in parts], ignore_index=True)


def with_features(rows: pd.DataFrame, reference: Reference, features: list[str]) -> pd.DataFrame:
    matrix = features_of(pa.Table.from_pandas(rows), reference, Catalogue(), features, "the labelled sites")
    return pd.concat([rows, pd.DataFrame(matrix.T, rows.index, features)], axis=1)


def as_records(
    rows: pd.DataFrame,
    reference: Reference,
    path: Path,
    lengths: np.ndarray | None = None,
    generator: np.random.Generator | None = None,
) -> tuple[pd.DataFrame, Reference]:
    """Mature sites, moved to FASTA records: their whole transcripts, or else consecutive pieces of them.

    A transcript's pieces have one of the `lengths` and start at a random offset. Sites outside whole pieces are lost.
    """
    chosen = np.flatnonzero(reference.annotation.transcripts["transcript"].isin(rows["transcript"]))
    molecules, names = reference.transcribe(chosen, "mature"), reference.annotation["transcript"][chosen]
    size, text = np.diff(molecules.offsets), decode(molecules.bases)
    length = size if lengths is None else generator.choice(lengths, len(size))
    offset = 0 * size if lengths is None else generator.integers(0, np.clip(size - length + 1, 1, length))

    molecule = pd.Index(names).get_indexer(rows["transcript"])
    size, length, position = size[molecule], length[molecule], rows["position"].to_numpy() - 1
    inside = (position - offset[molecule]) % length
    start = position - inside
    kept = (start >= 0) & (start + length <= size) & (inside >= 2) & (inside < length - 2)
    first = (molecules.offsets[molecule] + start)[kept]
    pieces = dict(zip(first.tolist(), length[kept].tolist(), strict=True))
    path.write_text("".join(f">{at}\n{text[at : at + count]}\n" for at, count in pieces.items()))
    record, inside = first.astype(str), inside[kept]
    moved = {"#chrom": record, "transcript": record, "start": inside, "position": inside + 1, "strand": "+"}
    return rows[kept].assign(**moved, mode="fasta"), Reference.open(Inputs(fasta=path))
