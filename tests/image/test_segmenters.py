import cv2
import numpy as np
import pytest

import irispad
from irispad.core.manifest import read_manifest
from irispad.image.geometry import Circle
from irispad.simulate.camera import recapture
from irispad.simulate.eyes import generate_eye
from irispad.simulate.image_attacks import IMAGE_ATTACKS

both = pytest.mark.parametrize("segmenter", ["hough", "network"])


def is_right(found, pupil, iris):
    return (
        bool(found.eye) and found.pupil.error(pupil) < 0.1 * iris.r and found.iris.error(iris) < 0.15 * iris.r
    )


@both
@pytest.mark.parametrize(
    ("size", "radius"),
    [
        ((160, 120), None),
        ((640, 480), None),
        ((640, 480), 55),
        ((480, 640), 110),
        ((320, 240), 100),
        ((2048, 1360), None),
    ],
)
def test_circles_at_any_size(segmenter, size, radius):
    scene = generate_eye(7, size=size, iris_radius=radius)
    found = irispad.measure(recapture(scene, np.random.default_rng(0)), segmenter)
    assert is_right(found, scene.pupil, scene.iris)
    truth = scene.visible > 0.5
    assert np.sum(found.mask & truth) / np.sum(found.mask | truth) > 0.75


def test_hough_is_sub_pixel_on_the_pupil():
    scenes = [generate_eye(person, size=(320, 240)) for person in range(9)]
    errors = [irispad.measure(scene.pixels(), "hough").pupil.error(scene.pupil) for scene in scenes]
    assert np.median(errors) < 1


@both
def test_no_circle_is_guessed(segmenter):
    rng = np.random.default_rng(0)
    noise = rng.integers(0, 256, (480, 640), dtype=np.uint8)
    clouds = cv2.normalize(cv2.GaussianBlur(noise.astype(float), (0, 0), 4), None, 0, 255, cv2.NORM_MINMAX)
    shut = [recapture(generate_eye(person, size=(320, 240), openness=0), rng) for person in range(8)]
    for pixels in (np.zeros((480, 640)), np.full((480, 640), 255), noise, clouds, noise[:32], *shut):
        found = irispad.measure(pixels, segmenter)
        assert (found.pupil, found.iris) == (None, None)
        assert "closed" in found.reason


@pytest.mark.parametrize("species", IMAGE_ATTACKS)
def test_the_network_finds_the_eye_in_attacks(species):
    rng = np.random.default_rng(0)
    attacks = [IMAGE_ATTACKS[species](generate_eye(person, size=(320, 240)), rng) for person in range(12)]
    found = [irispad.measure(recapture(attack, rng)).iris for attack in attacks]
    assert (
        sum(
            bool(iris) and iris.error(a.iris) < 0.2 * a.iris.r for iris, a in zip(found, attacks, strict=True)
        )
        >= 9
    )


def test_two_eyes_are_refused(capture):
    assert "more than one eye" in irispad.measure(np.hstack([capture(1), capture(2)])).reason


@pytest.mark.parametrize(("segmenter", "share"), [("hough", 0.95), ("network", 0.99)])
def test_circles_on_real_images(shared_data, segmenter, share):
    right = []
    for entry in list(read_manifest(shared_data / "images/segmentation.csv"))[::3]:
        truth = [
            Circle(*(float(entry.columns[f"{name}_{part}"]) for part in "xyr")) for name in ("pupil", "iris")
        ]
        right.append(is_right(irispad.measure(entry.path, segmenter), *truth))
    assert np.mean(right) >= share
