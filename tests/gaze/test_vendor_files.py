import csv
import gzip
from importlib.util import find_spec

import numpy as np
import pytest

import irispad

needs_edf = pytest.mark.skipif(not find_spec("eyelinkio"), reason="needs the edf extra")


@pytest.fixture
def formats(shared_data):
    return shared_data / "gaze" / "formats"


def test_real_files_have_the_known_counts(formats):
    rows = list(csv.DictReader((formats / "expected.csv").read_text().splitlines()))
    assert len(rows) >= 30
    for row in rows:
        path = formats / row.pop("path")
        if path.suffix != ".edf":
            known, found = {key: float(value) for key, value in row.items() if value}, irispad.measure(path)
            assert {key: getattr(found, key) for key in known} == known, path.name


def test_tobiis_geometry_is_found_from_its_own_columns(formats):
    path = formats / "tobii" / "pro_lab.tsv.gz"
    stated = irispad.read_gaze(path, screen_mm="528x297", screen_px="1920x1080")
    assert np.nanmax(np.abs(irispad.read_gaze(path).position - stated.position)) < 0.05


@needs_edf
def test_an_edf_file_reads_as_its_asc_does_and_prints_nothing(formats, tmp_path, capfd):
    zipped = tmp_path / "œil.edf.gz"
    zipped.write_bytes(gzip.compress((formats / "eyelink" / "left_eye.edf").read_bytes(), 1))
    edf, asc = irispad.read_gaze(zipped), irispad.read_gaze(formats / "eyelink" / "left_eye.asc.gz")
    assert np.array_equal(edf.time_ms, asc.time_ms)
    assert np.array_equal(edf.block_starts, asc.block_starts)
    np.testing.assert_allclose(edf.position, asc.position, rtol=0.005, atol=0.002)
    assert capfd.readouterr() == ("", "")


@needs_edf
def test_a_damaged_edf_file_is_an_error(tmp_path):
    (tmp_path / "a.edf").write_bytes(b"SR_RESEARCH_1000FILE\n" + bytes(range(256)))
    with pytest.raises(irispad.IrispadError, match=r"a\.edf: .*(damaged|no samples)"):
        irispad.read_gaze(tmp_path / "a.edf")


def test_another_format_called_edf_and_a_missing_extra_are_named(tmp_path, monkeypatch):
    (tmp_path / "eeg.edf").write_bytes(b"0       patient")
    with pytest.raises(irispad.IrispadError, match="not a gaze recording"):
        irispad.read_gaze(tmp_path / "eeg.edf")
    (tmp_path / "a.edf").write_bytes(b"SR_RESEARCH_1000FILE\n")
    monkeypatch.setattr("irispad.gaze.edf.find_spec", lambda name: None)
    with pytest.raises(irispad.IrispadError, match=r"pip install .*edf"):
        irispad.read_gaze(tmp_path / "a.edf")
