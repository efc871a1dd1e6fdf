"""Rebuild everything in src/m6aflow/models: the word scores, then the two built-in models."""

import argparse
import tempfile
from dataclasses import replace
from pathlib import Path

from training_rows import MODES, SHARED, Data, recipe_of
from word_scores import word_scores

from m6aflow.features.words import LEARNED
from m6aflow.formats.model_file import write_model_file
from m6aflow.formats.output import staged
from m6aflow.learning.model import BUILT_IN
from m6aflow.learning.training import train
from m6aflow.steps.train import save
from m6aflow.transcripts.motif import DRACH

SOURCE = "six human miCLIP and m6A-CLIP data sets (GSE63753, GSE71154, GSE86336, GSE98623); hg19, GENCODE v19"


def rebuild_word_scores(data: Data) -> None:
    scores = word_scores(data.mature, data.covered, {*data.exonic["gene"], *data.intronic["gene"]})
    with staged(LEARNED) as path:
        write_model_file(path, {"about": "log-odds of six-letter words in human genes with no known m6A site"}, scores)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--shared", type=Path, default=SHARED, help="the folder that holds data/")
    parser.add_argument("--threads", type=int, default=1)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as work:
        data = Data(args.shared / "data", Path(work))
        rebuild_word_scores(data)
        for name, modes in MODES.items():
            model = train(recipe_of(name), data.rows(name), DRACH, modes, args.threads)
            save(replace(model, training={"data": SOURCE, **model.training}), BUILT_IN / f"{name}.m6a")
            print(f"{name}.m6a:", model.training["cross_validation"])


if __name__ == "__main__":
    main()
