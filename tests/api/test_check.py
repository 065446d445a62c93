import subprocess
import sys
from importlib.resources import files

import cv2
import numpy as np
import pytest

import irispad
from irispad.core.manifest import read_manifest
from irispad.simulate.camera import recapture
from irispad.simulate.eyes import generate_eye
from irispad.simulate.image_attacks import IMAGE_ATTACKS


@pytest.fixture(params=["built in", "galbally2012"])
def model(request):
    return None if request.param == "built in" else request.getfixturevalue("quality_model")


def drawn_eye(noise):
    pixels = np.full((240, 320), 190, np.uint8)
    for radius, level in ((55, 100), (22, 15), (3, 255)):
        cv2.circle(pixels, (160, 120), radius, level, -1, cv2.LINE_AA)
    return np.clip(pixels + np.random.default_rng(0).normal(0, noise, pixels.shape), 0, 255)


def test_what_is_no_living_eye_never_passes(model, capture):
    noise = np.random.default_rng(0).integers(0, 256, (240, 320))
    for pixels in (np.zeros((240, 320)), noise, drawn_eye(0), drawn_eye(3), capture(1, openness=0)):
        assert not irispad.check(pixels, model)


def test_a_colour_photograph_gets_no_response(model, capture):
    photograph = capture(1)[..., None] * np.array([1.0, 0.7, 0.6])
    photograph[70:170, 110:210] = photograph[70:170, 110:210, ::-1]
    result = irispad.check(photograph, model)
    assert (result.verdict, result.score) == ("no_response", None)
    assert "colour" in result.reason


def test_captures_that_hide_the_evidence_get_no_response(capture):
    scene = generate_eye(1)
    assert "too small" in irispad.check(capture(1, iris_radius=24)).reason
    assert irispad.check(cv2.GaussianBlur(scene.pixels(), (0, 0), 7)).verdict == "no_response"
    assert irispad.check(scene.pixels()[:, int(scene.iris.x - 15) :]).verdict == "no_response"


@pytest.mark.parametrize("species", IMAGE_ATTACKS)
def test_the_built_in_model_stops_and_names_simulated_attacks(species):
    rng = np.random.default_rng(0)
    attacks = [IMAGE_ATTACKS[species](generate_eye(person, size=(480, 360)), rng) for person in range(10)]
    results = [irispad.check(recapture(attack, rng)) for attack in attacks]
    assert sum(map(bool, results)) <= 1
    assert sum(result.likely_species == species for result in results) >= 5


def test_the_built_in_model_on_real_attacks(shared_data):
    right = {"attack": 0, "bona_fide": 0}
    for entry in read_manifest(shared_data / "images/attacks.csv"):
        right[entry.label] += bool(irispad.check(entry.path)) == (entry.label == "bona_fide")
    assert right["attack"] >= 19
    assert right["bona_fide"] >= 18


def test_the_built_in_model_is_small_and_states_its_terms():
    assert sum(len(member.read_bytes()) for member in (files("irispad") / "builtin").iterdir()) < 8e6
    model = irispad.builtin_model()
    assert "non-commercial" in model.method.describe(model.weights)["Terms"]


def test_bad_input_raises_an_error_with_its_name(tmp_path):
    with pytest.raises(irispad.IrispadError, match=r"absent\.png: no such file"):
        irispad.check(tmp_path / "absent.png")


def test_a_verdict_loads_no_heavy_library(live_folder):
    script = "import sys, irispad; irispad.check(sys.argv[1]); print(*sys.modules)"
    command = [sys.executable, "-c", script, live_folder / "live/000/0.png"]
    loaded = set(subprocess.run(command, capture_output=True, text=True, check=True).stdout.split())
    assert "onnxruntime" in loaded
    assert not loaded & {"sklearn", "scipy", "matplotlib", "torch", "polars"}
