"""m6a-evaluate: predictions against known sites."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from m6aflow.arrays import keyed
from m6aflow.errors import InputError, UsageError, log, report_count
from m6aflow.formats.names import SequenceNames
from m6aflow.formats.results import Content, check_folder, records, write_folder
from m6aflow.formats.score_files import PLACE, TRUTH, read_scores
from m6aflow.formats.tables import column_names, read_table, require_columns
from m6aflow.learning.comparison import Verdict, compare
from m6aflow.learning.metrics import precision_recall, roc
from m6aflow.learning.training import require_both_classes
from m6aflow.report.plots import precision_recall_plot, roc_plot

OUTPUTS = ["metrics.json", "metrics.tsv", "roc.png", "precision_recall.png"]
OTHERS_THRESHOLD = 0.5


@dataclass(frozen=True)
class Evaluation:
    names: Sequence[str] | None = None
    labels: Path | None = None
    split: str | None = None
    threshold: float | None = None
    bootstrap: int = 1000
    seed: int = 0


def evaluate(predictions: Sequence[Path], job: Evaluation, outdir: Path) -> None:
    names = _names(predictions, job.names)
    check_folder(outdir, OUTPUTS, [*predictions, job.labels])
    tables = [read_scores(path) for path in predictions]
    source = job.labels or next((path for path, t in zip(predictions, tables, strict=True) if "label" in t), None)
    if source is None:
        raise InputError(f"{predictions[0]}: has no label column; give the known sites with --labels, from m6a-label")
    truth, split = _of_split(_read_truth(source), job.split, source)
    matched = [_match(truth, table, path, source) for path, table in zip(predictions, tables, strict=True)]
    kept = _comparable(matched)
    truth = truth[kept]
    require_both_classes(truth, f"{source}: the {'' if split == 'all' else split + ' '}rows")
    verdicts, rules = {}, {}
    for name, path, rows in zip(names, predictions, matched, strict=True):
        verdicts[name], rules[name] = _verdict(rows[kept], job.threshold, path)

    metrics = compare(truth, verdicts, job.bootstrap, job.seed)
    overall = metrics.iloc[: len(names)].set_index("model")
    label, weight = truth["label"].to_numpy(), truth["weight"].to_numpy()
    title = f"{label.sum():,} known sites among {len(label):,}" + ("" if split == "all" else f" ({split} split)")
    rocs = {f"{n} (AUROC {overall['auroc'][n]:.3f})": roc(label, v.score, weight) for n, v in verdicts.items()}
    recalls = {
        f"{n} (AUPRC {overall['auprc'][n]:.3f})": precision_recall(label, v.score, weight) for n, v in verdicts.items()
    }
    summary = {
        "split": split,
        "bootstrap": job.bootstrap,
        "seed": job.seed,
        "calls": rules,
        "metrics": records(metrics),
    }
    plots = roc_plot(rocs, title), precision_recall_plot(recalls, overall["prevalence"].iloc[0], title)
    files: list[Content] = [summary, metrics, *plots]
    write_folder(outdir, dict(zip(OUTPUTS, files, strict=True)))
    log.info(f"Evaluated {title}")
    for name, row in overall.iterrows():
        log.info(f"{name}: AUROC {row['auroc']}, AUPRC {row['auprc']}")


def _names(paths: Sequence[Path], given: Sequence[str] | None) -> list[str]:
    if given:
        names = [" ".join(name.split()) for name in given]
        if len(names) != len(paths) or len(set(names)) < len(names):
            raise UsageError(f"--names needs {len(paths)} different name(s), one for each file of --predictions")
        return names
    names = [Path(path.name.removesuffix(".gz")).stem for path in paths]
    return [f"{name} ({i + 1})" if names.count(name) > 1 else name for i, name in enumerate(names)]


def _read_truth(path: Path) -> pd.DataFrame:
    """Label, weight and gene, and what else the table says of its sites."""
    present = column_names(path)
    if "support" not in present:
        require_columns(path, present, ["label"], "--labels takes a table from m6a-label")
    truth = read_table([path], [*PLACE, *TRUTH]).to_pandas()
    if "label" not in truth:
        truth["label"] = (truth["support"] > 0).astype(int)
    if not truth["label"].isin([0, 1]).all():
        raise InputError(f"{path}: every label must be 0 or 1")
    truth["weight"] = truth.get("weight", 1.0)
    if not (np.isfinite(truth["weight"]) & (truth["weight"] > 0)).all():
        raise InputError(f"{path}: every weight must be above 0")
    if "gene" not in truth:
        log.info(f"{path.name} has no gene column: the intervals are over sites, and so too narrow")
        truth["gene"] = truth.index
    return truth.drop_duplicates(PLACE) if _placed(truth) else truth


def _of_split(truth: pd.DataFrame, asked: str | None, source: Path) -> tuple[pd.DataFrame, str]:
    split = asked or ("test" if "split" in truth and (truth["split"] == "test").any() else "all")
    if split != "all":
        require_columns(source, truth, ["split"], f"--split {split} needs a table from m6a-label")
        report_count((truth["split"] != split).sum(), f"Only the {split} split is evaluated. Rows left out")
        truth = truth[truth["split"] == split]
    if "split" in truth and (truth["split"] == "train").any():
        log.warning("Training rows are evaluated: the figures flatter any model that learnt from them")
    return truth, split


def _placed(table: pd.DataFrame) -> bool:
    return set(PLACE) <= set(table)


def _match(truth: pd.DataFrame, scores: pd.DataFrame, path: Path, source: Path) -> pd.DataFrame:
    """For each labelled site the file's row with the highest score, and whether the file covers its sequence."""
    if np.isinf(scores["probability"]).any():
        raise InputError(f"{path}: a score is infinite")
    if _placed(truth) and _placed(scores):
        names = SequenceNames(source, dict.fromkeys(truth["#chrom"].unique(), 1))
        ours, theirs = names.find_all(truth["#chrom"]), names.find_all(scores["#chrom"])
        best = scores.assign(at=keyed(theirs, scores["start"].to_numpy())).sort_values("probability", ascending=False)
        best = best.drop_duplicates(["at", "strand"]).set_index(["at", "strand"])
        at = keyed(ours, truth["start"].to_numpy())
        stranded, unstranded = (
            best.reindex(pd.MultiIndex.from_arrays([at, strand])).set_axis(truth.index)
            for strand in (truth["strand"], np.full(len(at), "."))
        )
        rows = stranded.fillna(unstranded).assign(covered=np.isin(ours, theirs))
    else:
        rows = scores.reindex(truth.index).assign(covered=True)
        if "label" not in rows or (rows["label"] != truth["label"]).any():
            raise InputError(f"{path}: cannot be matched to {source} without the columns #chrom, start and strand")
    if len(truth) and rows["probability"].isna().all():
        hint = "check the assembly, the sequence names and that starts are 0-based"
        raise InputError(f"{path}: scores none of the labelled sites of {source}; {hint}")
    if "split" in rows and "split" in truth and ((rows["split"] == "train") & (truth["split"] == "test")).any():
        raise InputError(f"{path}: some of its training rows are test rows of {source}; label both with one split")
    return rows


def _comparable(matched: Sequence[pd.DataFrame]) -> np.ndarray:
    kept = np.logical_and.reduce([rows["covered"].to_numpy() for rows in matched])
    report_count(np.count_nonzero(~kept), "Labelled sites left out, on sequences that not every file scores")
    return kept


def _verdict(rows: pd.DataFrame, threshold: float | None, path: Path) -> tuple[Verdict, str]:
    """With the rule that makes the calls, in words."""
    score, unscored = rows["probability"], rows["probability"].isna().to_numpy()
    if unscored.any():
        log.warning(f"{path.name}: {unscored.sum():,} of {len(rows):,} labelled sites have no score, and rank last")
    if threshold is None and "confidence" in rows:
        called, rule = rows["confidence"].fillna("none") != "none", "confidence low or better"
    else:
        if threshold is None and (score.min() < 0 or score.max() > 1):
            log.warning(f"{path.name}: its scores are not probabilities; --threshold says which are calls")
        threshold = OTHERS_THRESHOLD if threshold is None else threshold
        called, rule = score >= threshold, f"score at least {threshold}"
    return Verdict(score.rank(method="dense").fillna(0).to_numpy(), called.to_numpy(), unscored), rule
