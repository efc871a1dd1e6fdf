import pandas as pd
import pytest
from Bio import SeqIO

import m6aflow

from support import GENES, GENOME, REFERENCE, SIMULATED, TRANSCRIPTS, read, run


def assert_same(frame, path):
    pd.testing.assert_frame_equal(frame, read(path).rename(columns={"#chrom": "chrom"}))


def test_the_functions_give_the_tools_tables(tmp_path):
    output, peaks, vcf = tmp_path / "a.tsv", SIMULATED / "peaks.bed", SIMULATED / "variants.vcf"
    pasted = {
        name: f" {record.seq.transcribe()}\n"
        for name, record in SeqIO.to_dict(SeqIO.parse(TRANSCRIPTS, "fasta")).items()
    }
    assert_same(m6aflow.predict_sequences(pasted), run("predict", fasta=TRANSCRIPTS, output=output))
    assert_same(m6aflow.predict_sequences(str(TRANSCRIPTS)), output)
    options = {"mode": "full", "isoforms": "all", "regions": peaks, "min_probability": 0.01, "explain": True}
    assert_same(m6aflow.predict_genome(GENOME, GENES, **options), run("predict", **REFERENCE, **options, output=output))
    assert_same(m6aflow.predict_variants(vcf, GENOME, GENES), run("variants", vcf=vcf, **REFERENCE, output=output))


def test_a_model_for_another_motif_is_trained_saved_and_used(tmp_path):
    model = m6aflow.train(GENOME, GENES, [SIMULATED / "sites_a1.bed"], motif="RAC", learner="logistic", folds=2)
    m6aflow.save_model(model, tmp_path / "mine.m6a")
    sites = m6aflow.predict_genome(GENOME, GENES, model=model)
    assert_same(sites, run("predict", **REFERENCE, model=tmp_path / "mine.m6a", output=tmp_path / "a.tsv"))
    assert sites["fivemer"].str.match(".[AG]AC").all()
    assert sites["fivemer"].str.startswith("C").any()
    assert m6aflow.load_model(tmp_path / "mine.m6a").training == model.training


def test_a_report_from_a_frame(tmp_path):
    m6aflow.write_report(m6aflow.predict_genome(GENOME, GENES), tmp_path, annotation=GENES, title="From Python")
    assert "From Python" in (tmp_path / "index.html").read_text()


def test_mistakes_are_named():
    with pytest.raises(m6aflow.InputError, match="did you mean 'intron'"):
        m6aflow.predict_genome(GENOME, GENES, mode="introns")
    with pytest.raises(m6aflow.InputError, match="protein"):
        m6aflow.predict_sequences({"p53": "MEEPQSDPSV"})
    with pytest.raises(m6aflow.InputError, match=r"\{'name': sequence\}"):
        m6aflow.predict_sequences("GGACU" * 100)
