import cv2
import numpy as np
import pytest
from scipy import signal

import irispad
from irispad.image import quality
from irispad.image.geometry import Circle, Eye
from irispad.simulate.eyes import generate_eye

SHAPE = (480, 640)
PUPIL, IRIS = Circle(323, 244, 40), Circle(320, 240, 100)


def flat_eye(covered_rows=0):
    in_iris, in_pupil = IRIS.distances(SHAPE) <= IRIS.r, PUPIL.distances(SHAPE) <= PUPIL.r
    mask = in_iris & ~in_pupil
    mask[:covered_rows] = False
    return np.select([in_pupil, in_iris], [20, 100], 180).astype(np.uint8), Eye(PUPIL, IRIS, lambda: mask)


def test_measures_of_a_flat_eye_match_the_formulas():
    found = quality.quality_measures(*flat_eye())
    assert found["iris_sclera_contrast"] == pytest.approx(100 * 80 / 240)
    assert found["iris_pupil_contrast"] == pytest.approx(100 * 2 / 2.75)
    assert found["pupil_dilation"] == pytest.approx(40)
    assert found["concentricity"] == pytest.approx(95)
    assert found["usable_iris_area"] == pytest.approx(100, abs=0.2)
    assert found["pupil_circularity"] > 99.9
    assert found["margin_adequacy"] == 100


def test_a_half_covered_iris_is_called_occluded():
    found = quality.quality_measures(*flat_eye(covered_rows=240))
    assert found["usable_iris_area"] == pytest.approx(49, abs=1.5)
    assert any("occluded" in line for line in quality.advice(found))


@pytest.mark.parametrize("centre", [(130, 240), (510, 240), (320, 110), (320, 370)])
def test_every_side_counts_in_the_margin(centre):
    assert quality.margin_adequacy(SHAPE, Circle(*centre, 100)) == pytest.approx(50)


def test_an_oval_pupil_is_less_circular():
    pixels = cv2.ellipse(np.full(SHAPE, 100, np.uint8), (323, 244), (48, 32), 0, 0, 360, 20, -1)
    assert quality.pupil_circularity(pixels, PUPIL) < 99


def test_sixteen_even_levels_are_four_bits():
    assert quality.grey_scale_utilisation(
        np.arange(64 * 64, dtype=np.uint8).reshape(64, 64) % 16
    ) == pytest.approx(4)


def test_sharpness_squares_each_response():
    pixels = generate_eye(0).pixels()
    assert quality.SHARPNESS_KERNEL.sum() == 0
    power = np.mean(
        signal.correlate2d(pixels.astype(float), quality.SHARPNESS_KERNEL, "valid")[::4, ::4] ** 2
    )
    assert quality.sharpness(pixels) == pytest.approx(100 * power**2 / (power**2 + 1.8e6**2), rel=1e-4)


def test_advice_names_what_to_fix():
    pixels = generate_eye(2).pixels()
    assert not any("blurred" in line or "small" in line for line in irispad.measure(pixels).advice)
    assert any("too blurred" in line for line in irispad.measure(cv2.GaussianBlur(pixels, (0, 0), 4)).advice)
    assert any("too small" in line for line in irispad.measure(pixels[::2, ::2]).advice)
