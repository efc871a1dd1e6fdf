"""The presets lithophone and witmsg on the benchmark's chromosome folds, beside its own forests.

    python benchmarks/paper_presets.py ../shared --tracks tracks.yaml

Each forest learns from one negative a positive, and the benchmark's score.py judges it on every candidate.
The exit status is 1 if a figure is more than 0.01 below the benchmark's.
"""

import argparse
import json
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
from scipy.special import expit

from m6aflow.features.catalogue import Catalogue
from m6aflow.features.structure import STRUCTURE_FEATURES
from m6aflow.learning.thinning import at_most
from m6aflow.learning.training import Recipe, matrix_of
from m6aflow.steps.features import FeatureOptions, open_catalogue, preset_features, without_neighbours
from m6aflow.steps.reference import Inputs, Reference, Selection
from m6aflow.steps.scan import scan
from m6aflow.steps.study_analysis import Describer

PLACE = ["#chrom", "start", "strand"]
ANNOTATIONS = {"mature": "mature.gtf.gz", "full": "gencode_v19.covered.gtf.gz"}
# Mode, preset, the share of each forest by the region it learns from, the region judged, and the benchmark's figures.
ROWS = {
    "mRNA": ("mature", "lithophone", {"mRNA": 1}, "mRNA", (0.844, 0.350)),
    "lncRNA": ("mature", "lithophone", {"lncRNA": 1}, "lncRNA", (0.755, 0.191)),
    "lncRNA, ensemble": ("mature", "lithophone", {"mRNA": 0.3, "lncRNA": 0.7}, "lncRNA", (0.776, 0.206)),
    "intron": ("full", "witmsg", {"intron": 1}, "intron", (0.782, 0.004)),
    "full, all": ("full", "lithophone", {"all": 1}, "all", (0.970, 0.222)),
}
TOLERANCE = 0.01


def described(args: argparse.Namespace, mode: str, folder: Path) -> tuple[pd.DataFrame, dict[str, list[str]]]:
    """The benchmark's candidates with their features, and the features of each preset."""
    data, scanned = args.shared / "data", folder / f"{mode}.parquet"
    inputs = Inputs(data / "genome" / "hg19.partial.fa.gz", data / "annotation" / ANNOTATIONS[mode])
    scan(inputs, Selection(mode, primary="longest"), "DRACH", scanned, args.threads)
    listed = pd.read_csv(args.shared / "benchmark" / f"candidates.{mode}.tsv.gz", sep="\t")
    found = pd.read_parquet(scanned, columns=[*PLACE, "gene"]).reset_index().merge(listed).set_index("index")
    reference = Reference.open(inputs)
    with open_catalogue(FeatureOptions(tracks=args.tracks), reference, args.threads) as catalogue:
        presets = {
            preset: [
                name
                for name in without_neighbours(preset_features(FeatureOptions(preset, None, True), catalogue, ()))
                if args.structure or name not in STRUCTURE_FEATURES
            ]
            for preset in ("lithophone", "witmsg")
        }
        names = sorted({name for features in presets.values() for name in features})
        batches = Describer(reference, catalogue, names).rows(scanned, found.index.to_numpy())
        table = found.join(pd.concat(batch[names] for batch in batches))
    return table.assign(label=(table["support"] > 0).astype(int), weight=1.0), presets


def unseen(table: pd.DataFrame, recipe: Recipe, region: str, threads: int) -> pd.Series:
    """Probabilities from forests that learnt from the region's sites in the other folds."""
    probability = np.empty(len(table))
    for fold in table["fold"].unique():
        held = (table["fold"] == fold).to_numpy()
        labels = table.loc[~held & ((table["region"] == region) | (region == "all")), ["label", "weight"]]
        forest = recipe.fit(table.loc[at_most(labels, 2 * labels["label"].sum(), recipe.seed).index], threads)
        probability[held] = expit(forest.log_odds(matrix_of(table[held], recipe.features)))
    return pd.Series(probability, table.index)


def judged(benchmark: Path, mode: str, predictions: pd.DataFrame, folder: Path) -> dict[str, dict[str, float]]:
    predictions.to_csv(path := folder / "predictions.tsv", sep="\t", index=False)
    command = [sys.executable, benchmark / "score.py", benchmark / f"candidates.{mode}.tsv.gz", path]
    return json.loads(subprocess.check_output(command))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("shared", type=Path, help="folder that holds data/ and benchmark/")
    parser.add_argument("--tracks", type=Path, help="also try the presets with these tracks")
    parser.add_argument("--structure", action="store_true", help="fold all 890,000 candidates too, which is slow")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--threads", type=int, default=1)
    args, missed = parser.parse_args(), False
    trackless = {*Catalogue().family_of, *STRUCTURE_FEATURES}
    print("sites\tpreset\ttracks\tfeatures\tunscored\tauroc\tauprc\tbenchmark\tverdict", flush=True)
    with TemporaryDirectory() as folder:
        for mode in ANNOTATIONS:
            table, presets = described(args, mode, Path(folder))
            for tracks in [False, True] if args.tracks else [False]:
                forests: dict[str, pd.Series] = {}
                for name, (_, preset, shares, region, target) in (row for row in ROWS.items() if row[1][0] == mode):
                    features = [feature for feature in presets[preset] if tracks or feature in trackless]
                    for source in shares.keys() - forests.keys():
                        forests[source] = unseen(
                            table, Recipe("forest", features, seed=args.seed), source, args.threads
                        )
                    blend = sum(share * forests[source] for source, share in shares.items())
                    scores = judged(
                        args.shared / "benchmark", mode, table[PLACE].assign(probability=blend), Path(folder)
                    )
                    ours = scores[region]["auroc"], scores[region]["auprc"]
                    reached = all(a >= b - TOLERANCE for a, b in zip(ours, target, strict=True))
                    cells = name, preset, tracks, len(features), scores[region]["unscored"], *ours, target
                    print(*cells, "reached" if reached else "missed", sep="\t", flush=True)
                    missed |= not reached
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
