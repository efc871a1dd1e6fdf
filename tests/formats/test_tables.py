import numpy as np
import pyarrow as pa
import pysam
import pytest
from hypothesis import given
from hypothesis import strategies as st

from m6aflow.formats.tables import read_table, table_writer


def write(path, table):
    with table_writer(path) as writer:
        writer.write(writer.prepare(table))
    return path


@pytest.mark.parametrize("name", ["a.tsv", "a.tsv.gz", "a.parquet"])
@given(st.lists(st.floats(width=32), min_size=1), st.text("ab\"' ,#é", min_size=1))
def test_features_and_names_come_back_exactly(tmp_path, name, numbers, gene):
    table = pa.table({"gene": [gene] * len(numbers), "x": np.float32(numbers)})
    back = read_table([write(tmp_path / name, table).rename(tmp_path / "galaxy.dat")], ["gene", "x"])
    assert back["gene"] == table["gene"]
    np.testing.assert_array_equal(back["x"], table["x"])


def test_a_sequence_past_512_mb_gets_a_csi_index_in_place_of_the_older_one(tmp_path):
    for start in (5, 2**30):
        path = write(tmp_path / "a.tsv.gz", pa.table({"#chrom": ["wheat"], "start": [start], "end": [start + 1]}))
    assert sorted(path.name for path in tmp_path.iterdir()) == ["a.tsv.gz", "a.tsv.gz.csi"]
    assert len(list(pysam.TabixFile(str(path), index=f"{path}.csi").fetch("wheat", 2**30, 2**30 + 1))) == 1
