"""Print the tables of docs/models.md: the built-in models' recipe, out of fold on the benchmark's chromosomes."""

import argparse
import gzip
import json
import re
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cached_property
from pathlib import Path

import numpy as np
import pandas as pd
from held_out import HeldOut
from training_rows import MODES, SHARED, Data, as_records, one_isoform, recipe_of, with_features

from m6aflow.arrays import count_overlaps, keyed
from m6aflow.features.sequence import SEQUENCE
from m6aflow.learning.calibration import SPECIFICITY, TIERS
from m6aflow.learning.classifiers import fit_forest
from m6aflow.learning.training import matrix_of
from m6aflow.steps.reference import Reference, Selection
from m6aflow.transcripts.annotation import Annotation

KEY = ["#chrom", "start", "strand"]
GROUPS = 5
Rows = Iterator[list[object]]


def joined(candidates: pd.DataFrame, predictions: pd.DataFrame) -> pd.DataFrame:
    """Each candidate with its best prediction in its own gene: a probability says nothing of an overlapping one."""
    key = [*KEY, "gene"]
    best = predictions.sort_values("probability").drop_duplicates(key, keep="last")
    return candidates.merge(best[[*key, "probability", "confidence"]], on=key)


def observed_over_expected(rows: pd.DataFrame, groups: int = GROUPS) -> str:
    """In groups of rising probability that each expect the same number of known sites."""
    rows = rows.sort_values("probability")
    expected = rows["probability"].to_numpy()
    group = np.minimum(groups * expected.cumsum() / expected.sum(), groups - 1).astype(int)
    return ", ".join(f"{x:.2f}" for x in np.bincount(group, rows["support"] > 0) / np.bincount(group, expected))


def areas(figures: dict[str, float]) -> str:
    return f"{figures['auroc']:.3f} / {figures['auprc']:.3f}"


def read_places(*paths: Path) -> pd.MultiIndex:
    beds = (pd.read_csv(path, sep=r"\s+", header=None, usecols=[0, 1, 5], names=KEY) for path in paths)
    return pd.MultiIndex.from_frame(pd.concat(beds))


class Benchmark:
    def __init__(self, shared: Path, work: Path, threads: int) -> None:
        self.folder, self.work, self.threads = shared / "benchmark", work, threads
        self.data = Data(shared / "data", work)
        self.candidates = {
            mode: pd.read_csv(self.folder / f"candidates.{mode}.tsv.gz", sep="\t") for mode in ("mature", "full")
        }
        self.fold_of = self.candidates["mature"].groupby("#chrom")["fold"].first()
        self.genome, self.fasta = (
            HeldOut.train(recipe_of(name), self._in_folds(self.data.rows(name)), modes, threads)
            for name, modes in MODES.items()
        )
        self.references = {"mature": self.data.mature, "full": self.data.covered}
        self.predictions = {mode: self._predict(reference, mode) for mode, reference in self.references.items()}
        self.own = {mode: joined(table, self.predictions[mode]) for mode, table in self.candidates.items()}

    def _in_folds(self, rows: pd.DataFrame) -> pd.DataFrame:
        return rows.assign(fold=rows["chromosome"].map(self.fold_of)).dropna(subset="fold")

    def _predict(self, reference: Reference, mode: str, isoforms: str = "primary") -> pd.DataFrame:
        return self.genome.predict(reference, Selection(mode, isoforms=isoforms), self.fold_of)

    def score(self, candidates: pd.DataFrame, predictions: pd.DataFrame) -> dict[str, dict[str, float]]:
        """By the benchmark's own score.py."""
        paths = self.work / "candidates.tsv", self.work / "predictions.tsv"
        candidates[[*KEY, "support", "region"]].to_csv(paths[0], sep="\t", index=False)
        predictions[[*KEY, "probability"]].to_csv(paths[1], sep="\t", index=False)
        return json.loads(subprocess.check_output([sys.executable, self.folder / "score.py", *paths]))

    def from_fasta(self, length: int | None) -> tuple[pd.DataFrame, pd.DataFrame, Reference]:
        """The candidates with their predictions from whole transcripts or pieces; the same on their records; those."""
        sites = self.predictions["mature"][[*KEY, "gene", "transcript", "position", "fivemer"]]
        sites = self.candidates["mature"].merge(sites, on=[*KEY, "gene"]).assign(motif="DRACH")
        cut = (np.array([length]), np.random.default_rng(1)) if length else ()
        moved, records = as_records(sites, self.data.mature, self.work / f"{length}.fa", *cut)
        predictions = self.fasta.predict(records, Selection(), moved.groupby("#chrom")["fold"].first())
        found = moved[KEY].join(predictions.set_index(KEY)[["probability", "confidence"]], on=KEY)
        return sites.loc[moved.index].join(found.drop(columns=KEY)), moved, records

    @cached_property
    def whole_transcripts(self) -> pd.DataFrame:
        return self.from_fasta(None)[0]

    def _classes(self) -> Iterator[tuple[str, pd.DataFrame]]:
        mature, full = self.own["mature"], self.own["full"]
        for name, rows, region in [
            ("mRNA", mature, "mRNA"),
            ("lncRNA", mature, "lncRNA"),
            ("Introns", full, "intron"),
            ("mRNA from FASTA", self.whole_transcripts, "mRNA"),
            ("lncRNA from FASTA", self.whole_transcripts, "lncRNA"),
        ]:
            yield name, rows[rows["region"] == region]

    def accuracy(self) -> Rows:
        yield ["Sites", "Known", "Candidates", "All five folds", "Fold 1 alone"]
        mature, full = self.candidates["mature"], self.candidates["full"]
        never_exonic = full[~self._in_own_exon(full, self.data.covered.annotation)]
        in_full = {"intron": "Introns", "all": "Full transcript, all"}
        for table, predictions, regions in [
            (mature, self.own["mature"], {"mRNA": "mRNA", "lncRNA": "lncRNA"}),
            (full, self.own["full"], in_full),
            (mature, self.whole_transcripts, {x: f"{x} from FASTA" for x in ("mRNA", "lncRNA")}),
            (never_exonic, self.own["full"], {"intron": "Introns, exonic in no isoform"}),
            (full, self.predictions["full"], {x: f"{name}, best row of any gene" for x, name in in_full.items()}),
        ]:
            every, first = self.score(table, predictions), self.score(table[table["fold"] == 1], predictions)
            for region, name in regions.items():
                counts = every[region]["known"], every[region]["candidates"]
                yield [name, *counts, areas(every[region]), areas(first[region])]

    @staticmethod
    def _in_own_exon(sites: pd.DataFrame, annotation: Annotation) -> np.ndarray:
        """Whether each site is in an exon of any isoform of its gene."""
        genes = pd.Index(annotation.transcripts["gene"].unique())
        owner = genes.get_indexer(annotation.transcripts["gene"]).repeat(annotation["exon_count"])
        starts, ends = (np.sort(keyed(owner, edge)) for edge in (annotation.exon_starts, annotation.exon_ends))
        places = keyed(genes.get_indexer(sites["gene"]), sites["start"].to_numpy())
        return count_overlaps(starts, ends, places, places + 1) > 0

    def peers(self) -> Rows:
        yield ["Predictor", "chr20 mRNA", "chr20 lncRNA"]
        chr20 = self.candidates["mature"][self.candidates["mature"]["#chrom"] == "chr20"]
        stored = {path.name.split(".")[0]: pd.read_csv(path, sep="\t") for path in sorted(self.folder.glob("peers/*"))}
        own = {"m6aflow, genome and annotation": self.own["mature"], "m6aflow, FASTA": self.whole_transcripts}
        for name, predictions in (own | stored).items():
            figures = self.score(chr20, predictions)
            yield [name, areas(figures["mRNA"]), areas(figures["lncRNA"])]

    def calibration(self) -> Rows:
        yield ["Sites", "Observed / expected, lowest scores first"]
        for name, rows in self._classes():
            yield [name, observed_over_expected(rows)]

    def confidence(self) -> Rows:
        yield ["Sites", *(f"`{tier}` or better" for tier in SPECIFICITY)]
        for name, rows in self._classes():
            known, tier = rows["support"] > 0, rows["confidence"].map(TIERS.index)
            calls = (tier >= TIERS.index(least) for least in SPECIFICITY)
            yield [name, *(f"{1 - x[~known].mean():.1%}, {x[known].mean():.0%}, {known[x].mean():.1%}" for x in calls)]

    def annotations(self) -> Rows:
        yield ["Annotation", "mRNA", "lncRNA", "Introns", "Observed / expected: the same three", "Scores changed"]
        edits: dict[str, Callable[[str], str]] = {
            "No gene types": lambda text: re.sub(r' gene_type "[^"]*";', "", text),
            "No CDS rows": lambda text: re.sub(r"(?m)^[^\t]*\t[^\t]*\tCDS\t.*\n", "", text),
        }
        edits["Neither"] = lambda text: edits["No gene types"](edits["No CDS rows"](text))
        ways: dict[str, Callable[[str], pd.DataFrame]] = {
            **{
                name: lambda mode, edit=edit: self._predict(self._edited(mode, edit), mode)
                for name, edit in edits.items()
            },
            "One isoform a gene": lambda mode: self._predict(one_isoform(self.references[mode]), mode),
            "`--isoforms all`, best score": lambda mode: self._predict(self.references[mode], mode, "all"),
        }
        for name, predict in ways.items():
            cells, ratios, changed = [], [], []
            for mode, regions in {"mature": ["mRNA", "lncRNA"], "full": ["intron"]}.items():
                table = self.candidates[mode][self.candidates[mode]["region"].isin(regions)]
                rows, before = joined(table, predict(mode)), joined(table, self.predictions[mode])
                figures = self.score(table, rows)
                cells += [areas(figures[region]) for region in regions]
                ratios += [observed_over_expected(rows[rows["region"] == region], 1) for region in regions]
                changed.append((rows["probability"] != before["probability"]).mean())
            yield [name, *cells, ", ".join(ratios), "{:.1%} exonic, {:.1%} intronic".format(*changed)]

    def _edited(self, mode: str, edit: Callable[[str], str]) -> Reference:
        inputs, path = self.data.inputs(mode), self.work / "edited.gtf"
        path.write_text(edit(gzip.decompress(inputs.annotation.read_bytes()).decode()))
        return Reference.open(replace(inputs, annotation=path))

    def pieces(self) -> Rows:
        yield ["FASTA records", "Sites", "m6aflow", "Forest, 84 sequence features", "Observed / expected"]
        features, known = list(SEQUENCE.meanings), self._in_folds(self.data.exonic)
        balanced = known.groupby("label").sample(known["label"].sum(), random_state=0)
        balanced = with_features(balanced, self.data.mature, features)
        forests = {
            fold: fit_forest(balanced[balanced["fold"] != fold], features, 0, self.threads, trees=200)
            for fold in self.fasta.models
        }
        for length in (None, 501, 101):
            rows, moved, records = self.from_fasta(length)
            votes = pd.concat(
                pd.Series(forests[fold].log_odds(matrix_of(part, features)), part.index)
                for fold, part in with_features(moved, records, features).groupby("fold")
            )
            ours, theirs = self.score(rows, rows), self.score(rows, rows.assign(probability=votes))
            for region in ("mRNA", "lncRNA"):
                name, ratios = f"{length}-nt pieces" if length else "Whole", rows[rows["region"] == region]
                yield [name, region, areas(ours[region]), areas(theirs[region]), observed_over_expected(ratios)]

    def independent(self) -> Rows:
        yield ["Data set", "Sites", "AUROC / AUPRC", "Sites in no training set", "AUROC / AUPRC"]
        sites, predictions = self.data.folder / "sites", self.predictions["mature"].drop_duplicates(KEY, keep=False)
        places = pd.MultiIndex.from_frame(predictions[KEY])
        unseen = ~places.isin(read_places(*sites.glob("training/*")))
        for path in sorted(sites.glob("independent/*")):
            table, cells = predictions.assign(support=places.isin(read_places(path)).astype(int), region="exon"), []
            for rows in (table, table[unseen]):
                rows = rows[rows.groupby("gene")["support"].transform("any")]
                cells += [int(rows["support"].sum()), areas(self.score(rows, rows)["all"]) if len(rows) else "none"]
            yield [path.name.split(".")[0], *cells]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--shared", type=Path, default=SHARED, help="the folder that holds data/ and benchmark/")
    parser.add_argument("--threads", type=int, default=1)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as work:
        benchmark = Benchmark(args.shared, Path(work), args.threads)
        for title in ("accuracy", "peers", "calibration", "confidence", "annotations", "pieces", "independent"):
            header, *rows = getattr(benchmark, title)()
            print(f"## {title.capitalize()}\n")
            for row in [header, ["---"] * len(header), *rows]:
                print("|", " | ".join(f"{cell:,}" if isinstance(cell, int) else cell for cell in row), "|")
            print(flush=True)


if __name__ == "__main__":
    main()
