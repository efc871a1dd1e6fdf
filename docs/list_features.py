"""Rewrite the last section of features.md from the catalogue."""

from pathlib import Path

from m6aflow.features.catalogue import FAMILIES
from m6aflow.features.neighbours import NEIGHBOUR_FEATURES
from m6aflow.features.structure import STRUCTURE_FEATURES

MARK = "<!-- From here on, written by: python docs/list_features.py -->\n"


def section(name, meanings, needs):
    names_of = {}
    for feature, meaning in meanings.items():
        names_of.setdefault(meaning, []).append(f"`{feature}`")
    rows = "".join(f"| {', '.join(names)} | {meaning} |\n" for meaning, names in names_of.items())
    summary = f"<code>{name}</code> ({len(meanings)}){needs}"
    return f"\n<details><summary>{summary}</summary>\n\n| Feature | Meaning |\n|---|---|\n{rows}\n</details>\n"


def refreshed(page):
    sections = [section(f.name, f.meanings, ", needs an annotation" * f.needs_annotation) for f in FAMILIES]
    sections += [section("structure", STRUCTURE_FEATURES, ", folds RNA")]
    sections += [section("neighbours", NEIGHBOUR_FEATURES, ", needs a list of sites")]
    return page[: page.index(MARK)] + MARK + "".join(sections)


if __name__ == "__main__":
    path = Path(__file__).with_name("features.md")
    path.write_text(refreshed(path.read_text()))
