"""Options that several tools share, so that each has one name and one meaning."""

import argparse
from collections.abc import Callable
from dataclasses import fields
from pathlib import Path
from typing import Any, TypeVar

from m6aflow.parallel import DEFAULT_THREADS

Settings = TypeVar("Settings")

# Every other option that is a path names an input.
OUTPUTS = {"output", "outdir", "summary", "save_structure"}


def number(kind: type, low: float, high: float = float("inf")) -> Callable[[str], Any]:
    def parse(text: str) -> Any:
        try:
            if low <= (value := kind(text)) <= high:
                return value
        except ValueError:
            pass
        bounds = f"from {low} to {high}" if high < float("inf") else f"of at least {low}"
        raise argparse.ArgumentTypeError(f"expected a {'whole ' if kind is int else ''}number {bounds}, not '{text}'")

    return parse


def one_of(*choices: str) -> dict[str, Any]:
    """Choices in any letter case."""
    spelling = {choice.lower(): choice for choice in choices}
    return {"choices": choices, "type": lambda text: spelling.get(text.lower(), text)}


def file(help: str, **more: Any) -> dict[str, Any]:
    return {"type": Path, "metavar": "FILE", "help": help, **more}


SHARED: dict[str, dict[str, Any]] = {
    "genome": file("genome as FASTA (plain, gzip or bgzip) or 2bit"),
    "annotation": file("genes as GTF, GFF3 or BED12"),
    "fasta": file("RNA sequences, in place of --genome and --annotation"),
    "aliases": file("other names of the genome's sequences, as in UCSC's chromAlias.txt"),
    "mode": {
        **one_of("mature", "full", "intron"),
        "help": "spliced RNA (default), pre-RNA with its introns, or only those",
    },
    "genes": {**one_of("all", "mRNA", "lncRNA"), "default": "all", "help": "class of genes (default: all)"},
    "primary": {
        **one_of("canonical", "longest"),
        "default": "canonical",
        "help": "which transcript stands for a gene (default: MANE Select or Ensembl canonical, else the longest)",
    },
    "isoforms": {**one_of("primary", "all"), "default": "primary", "help": "one transcript a gene (default), or each"},
    "motif": {"default": "DRACH", "help": "IUPAC motif whose middle base is modified, or as GGAC:3 (default: DRACH)"},
    "candidates": file("sites from m6a-scan or a later step"),
    "sites": file("known sites: BED, bedMethyl, spreadsheet tables, or a samplesheet of dataset,path", nargs="+"),
    "features": file("tables from m6a-encode and m6a-annotate, for the same sites", nargs="+"),
    "model": file("model from m6a-train or m6a-ensemble (default: the built-in one)"),
    "preset": {
        "metavar": "NAME|FILE",
        "help": "features and learner: default, fasta, lithophone, witmsg, or a YAML file",
    },
    "learner": {
        **one_of("boosted", "forest", "svm", "knn", "logistic", "xgboost"),
        "help": "(default: the preset's, or boosted)",
    },
    "tracks": file("YAML file that names score tracks, overlap tracks and gene lists"),
    "skip-missing-tracks": {"action": "store_true", "help": "leave out the preset's features whose tracks are missing"},
    "output": file("table to write: text, indexed .gz, or .parquet (default: standard output)"),
    "outdir": {"type": Path, "metavar": "DIR", "required": True, "help": "folder to write the results to"},
    "summary": file("JSON file to write, which describes the run"),
    "threads": {
        "type": number(int, 1, 1024),
        "default": DEFAULT_THREADS,
        "metavar": "N",
        "help": "(default: all cores, up to 8)",
    },
    "seed": {"type": number(int, 0, 2**31 - 1), "default": 0, "metavar": "N", "help": "of random choices (default: 0)"},
}
REFERENCE = ["genome", "annotation", "fasta", "aliases"]
SELECTION = ["mode", "genes", "primary", "isoforms"]


def add(parser: argparse.ArgumentParser, *names: str, **changes: Any) -> None:
    for name in names:
        parser.add_argument(f"--{name}", **SHARED[name] | changes)


def gathered(settings: type[Settings], args: argparse.Namespace) -> Settings:
    """A dataclass, filled from the options that have its fields' names."""
    names = [field.name for field in fields(settings)]  # type: ignore[arg-type]
    return settings(**{name: getattr(args, name) for name in names if name in args})


def paths_of(args: argparse.Namespace) -> tuple[list[Path], list[Path]]:
    """The inputs and the outputs."""
    inputs: list[Path] = []
    outputs: list[Path] = []
    for name, value in vars(args).items():
        if name == "preset" and value and Path(value).is_file():
            value = Path(value)
        paths = [path for path in (value if isinstance(value, list) else [value]) if isinstance(path, Path)]
        (outputs if name in OUTPUTS else inputs).extend(paths)
    return inputs, outputs
