import pytest
from hypothesis import HealthCheck, settings

from support import GENOME, REFERENCE, SIMULATED, call, run

settings.register_profile(
    "seeded", derandomize=True, deadline=None, max_examples=40, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def stages(tmp_path_factory):
    """The example in mature mode with simulated labels, after each step up to the features."""
    folder = tmp_path_factory.mktemp("stages")
    candidates = run("scan", **REFERENCE, output=folder / "candidates.tsv.gz")
    sheet = SIMULATED / "samplesheet.csv"
    labelled = run("label", candidates=candidates, genome=GENOME, sites=sheet, folds=3, output=folder / "labelled.tsv")
    sequence = run("encode", **REFERENCE, candidates=labelled, output=folder / "sequence.tsv.gz")
    genomic = run("annotate", **REFERENCE, candidates=labelled, output=folder / "genomic.parquet")
    return {"candidates": candidates, "labelled": labelled, "features": [sequence, genomic]}


@pytest.fixture
def refused(tmp_path, capfd):
    """Run a tool that must fail with one line and leave nothing behind; return the line."""

    def attempt(tool, code=1, to="output", **options):
        folder = tmp_path / "refused"
        folder.mkdir(exist_ok=True)
        capfd.readouterr()
        assert call(tool, **options, **{to: folder / "out.tsv.gz"}, quiet=True) == code
        out, err = capfd.readouterr()
        assert (out, len(err.splitlines()), list(folder.iterdir())) == ("", 1, [])
        return err

    return attempt
