"""Write the simulated files of this folder. They show the tools at work and say nothing about accuracy."""

from pathlib import Path

import numpy as np
import pandas as pd

from m6aflow.steps.reference import Inputs, Reference, Selection
from m6aflow.transcripts.bases import decode
from m6aflow.transcripts.motif import DRACH

HERE = Path(__file__).parent
GENOME, GENES = HERE.parent / "genome.fa.gz", HERE.parent / "genes.gtf.gz"
BED = ["#chrom", "start", "end", "name", "score", "strand"]


def write(table: pd.DataFrame, name: str) -> None:
    table.to_csv(HERE / name, sep="\t", header=False, index=False)


def main() -> None:
    generator = np.random.default_rng(0)
    reference = Reference.open(Inputs(GENOME, GENES))
    sites = reference.scan(reference.select(Selection()), "full", DRACH).table().to_pandas()
    sites = sites.sort_values("start").drop_duplicates("start").assign(name="simulated")
    # The made-up rule: GAC beats AAC, a closing U helps, and introns are rarely modified.
    chance = 0.04 + 0.4 * (sites["fivemer"].str[1] == "G") + 0.4 * (sites["fivemer"].str[4] == "T")
    chance *= np.where(sites["region"] == "intron", 0.03, 1)
    modified = sites[generator.random(len(sites)) < chance]
    files = {"sites_a1.bed": "simulated_a", "sites_a2.bed": "simulated_a", "sites_b.bed": "simulated_b"}
    for name in files:
        write(modified[generator.random(len(modified)) < 0.7][BED], name)
    pd.DataFrame({"dataset": files.values(), "path": files.keys()}).to_csv(HERE / "samplesheet.csv", index=False)

    chosen = sites[sites["region"] == "3UTR"].sample(12, random_state=0).sort_values("start")
    names = [f"simulated_peak{number}" for number in range(1, len(chosen) + 1)]
    write(chosen.assign(start=chosen["start"] - 100, end=chosen["end"] + 100, name=names)[BED], "peaks.bed")

    lines = []
    for number, at in enumerate(chosen["start"] + [0, 1, -1, 2, 7, -12] * 2, 1):
        first, second = decode(reference.genome.fetch(np.array([0]), np.array([at]), np.array([at + 2])))
        other = "CATG"["ACGT".index(first)]
        ref, alt = [(first, other), (first, other), (first + second, first), (first, first + "GGACT")][number % 4]
        lines.append(f"chr20\t{at + 1}\tsimulated{number}\t{ref}\t{alt}\t.\t.\t.\n")
    header = "##fileformat=VCFv4.2\n##contig=<ID=chr20>\n#CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO\n"
    (HERE / "variants.vcf").write_text(header + "".join(lines))


if __name__ == "__main__":
    main()
