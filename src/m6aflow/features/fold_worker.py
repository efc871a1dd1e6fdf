"""A program that folds windows, a line of them at a time, until its input ends. It imports only ViennaRNA."""

import sys

UNPAIRED, PAIRED, LOOP = range(3)
CELSIUS, GAMMA, LONGEST_LOOP = 70, 0.1, 30


def fold(sequence: str) -> str:
    """The structure of maximum expected accuracy, in dots and brackets, with the papers' settings."""
    import RNA

    compound = RNA.fold_compound(sequence, RNA.md(temperature=CELSIUS))
    compound.pf()
    return compound.MEA(GAMMA)[0]


def state(structure: str, at: int) -> int:
    if structure[at] != ".":
        return PAIRED
    before, after = structure[:at].rstrip("."), structure[at:].lstrip(".")
    return LOOP if before and after and len(structure) - len(before) - len(after) <= LONGEST_LOOP else UNPAIRED


if __name__ == "__main__":
    for line in sys.stdin:
        windows = (window.partition(":") for window in line.split())
        print("".join(str(state(fold(sequence), int(at))) for at, _, sequence in windows), flush=True)
