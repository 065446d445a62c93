import sys

import numpy as np
import pytest

import irispad
from irispad.core.progress import no_progress
from irispad.datasets.dataset import load_dataset
from irispad.image import hough
from irispad.training.captures import captures_of, located_by
from irispad.training.detector_samples import make_samples
from irispad.training.segmenter_samples import anywhere, make_pool


@pytest.fixture(scope="module")
def captures(live_folder):
    return located_by(
        lambda image: hough.find_eye(image.pixels), captures_of(load_dataset(live_folder).entries[:6], None)
    )


def test_detector_samples_are_seeded_and_hold_both_classes(captures):
    (views, species), (again, _) = (make_samples(captures, 30, 0, 1, no_progress) for _ in range(2))
    assert np.array_equal(views, again)
    assert {"", "print", "textured_lens"} <= set(species)


def test_segmenter_targets_follow_the_picture(captures):
    rng = np.random.default_rng(0)
    framings = [anywhere(sample, rng) for sample in make_pool(captures, 40, rng) if sample.circles]
    darker = [
        np.median(picture[pupil > 0.5]) < np.median(picture[visible > 0.5])
        for picture, (visible, _, pupil) in framings
    ]
    assert np.mean(darker) > 0.85


def test_a_missing_extra_names_the_command(live_folder, monkeypatch):
    monkeypatch.setitem(sys.modules, "torch", None)
    monkeypatch.delitem(sys.modules, "irispad.training.detector", raising=False)
    with pytest.raises(irispad.IrispadError, match=r'pip install ".\[train\]"'):
        irispad.fit(live_folder, retrain=True)


def test_retraining_from_hough_circles_alone(live_folder, capture):
    pytest.importorskip("timm", reason="needs the train extra")
    params = {"segmenter_steps": 500, "detector_steps": 20, "samples": 100, "pretrained": False}
    model = irispad.fit(live_folder, retrain=True, params=params, max_apcer=1, jobs=1)
    assert "owner" in model.method.describe(model.weights)["Terms"]
    assert (
        model.weights["segmenter.onnx"].tobytes()
        != irispad.builtin_model().weights["segmenter.onnx"].tobytes()
    )
    assert irispad.check(capture(100), model).score is not None
