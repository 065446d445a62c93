import io
import json
import zipfile
import zlib
from pathlib import Path

import numpy as np
import pytest

import irispad
from irispad.detectors.model_file import FORMAT_VERSION, write_members
from irispad.detectors.registry import METHODS


def with_header(members, /, **changes):
    return {**members, "model.json": json.dumps(json.loads(members["model.json"]) | changes).encode()}


def with_provenance(members, **changes):
    return with_header(members, provenance=json.loads(members["model.json"])["provenance"] | changes)


def with_pickle(members):
    buffer = io.BytesIO()
    np.save(buffer, np.array([{}]), allow_pickle=True)
    return with_header(
        {**members, "means.npy": buffer.getvalue()}, members={"means.npy": zlib.crc32(buffer.getvalue())}
    )


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda members: with_header(members, format_version=99), "upgrade irispad"),
        (lambda members: with_header(members, method="future"), "newer irispad"),
        (lambda members: with_header(members, threshold=2), "threshold"),
        (lambda members: with_header(members, provenance={}), "damaged"),
        (lambda members: with_provenance(members, expected_bpcer=None), "damaged"),
        (lambda members: with_provenance(members, bona_fide=[]), "damaged"),
        (lambda members: with_provenance(members, bpcer={"errors": 0, "total": None}), "damaged"),
        (lambda members: {name: data for name, data in members.items() if name != "means.npy"}, "means"),
        (lambda members: {**members, "means.npy": members["variances.npy"]}, "means"),
        (with_pickle, "not an irispad model"),
        (lambda members: {"notes.txt": b"hello"}, "not an irispad model"),
    ],
)
def test_a_wrong_model_is_refused(quality_model, tmp_path, change, cause):
    write_members(tmp_path / "m.irispad", change(quality_model.members()))
    with pytest.raises(irispad.IrispadError, match=f"m.irispad: .*{cause}"):
        irispad.load_model(tmp_path / "m.irispad")


def test_an_absurd_parameter_is_refused(gaze_model, tmp_path):
    members = with_header(gaze_model.members(), params={"threshold_deg_s": 1e308})
    write_members(tmp_path / "m.irispad", members)
    with pytest.raises(irispad.IrispadError, match="threshold_deg_s"):
        irispad.load_model(tmp_path / "m.irispad")


def test_a_cut_off_model_is_refused(quality_model_file, tmp_path):
    (tmp_path / "m.irispad").write_bytes(quality_model_file.read_bytes()[:-40])
    with pytest.raises(irispad.IrispadError, match="damaged"):
        irispad.load_model(tmp_path / "m.irispad")


def test_a_model_file_holds_only_json_and_arrays(quality_model_file):
    with zipfile.ZipFile(quality_model_file) as archive:
        assert set(archive.namelist()) == {"model.json", "selected.npy", "means.npy", "variances.npy"}


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("version", range(1, FORMAT_VERSION + 1))
def test_a_model_of_each_format_version_keeps_its_scores(version, method):
    folder = Path(__file__).parents[1] / "models" / str(version)
    model = irispad.load_model(folder / f"{method}.irispad")
    for name, (verdict, score) in json.loads((folder / "scores.json").read_text())[method].items():
        result = irispad.check(folder / name, model)
        assert (result.verdict, result.score) == (verdict, pytest.approx(score, rel=0.02))
