"""Each feature against a plain, slow version of its definition."""

import cv2
import numpy as np
import pytest
from scipy import ndimage, signal

from irispad.image.features.frame import Frame
from irispad.image.features.motion import main_direction
from irispad.image.features.table import FEATURES, NAMES, WITHOUT_CIRCLES, feature_vector
from irispad.image.geometry import Circle, Eye
from irispad.simulate.camera import recapture
from irispad.simulate.eyes import generate_eye

WEI = [[-1] * 5, [-1, 2, 2, 2, -1], [-1, 2, 0, 2, -1], [-1, 2, 2, 2, -1], [-1] * 5]
KANG_PARK = [[-1] * 5, [-1, -1, 4, -1, -1], [-1, 4, 4, 4, -1], [-1, -1, 4, -1, -1], [-1] * 5]
DAUGMAN = np.pad(np.full((4, 4), 3), 2, constant_values=-1)


def power(image, kernel):
    return np.mean(signal.correlate2d(image, np.array(kernel), "valid") ** 2)


def crop(image, left, top, width, height):
    return np.pad(image, 700, "reflect")[700 + top : 700 + top + height, 700 + left : 700 + left + width]


def square(image, x, y, side):
    return crop(image, round(x - side / 2), round(y - side / 2), side, side)


def bins(side):
    return np.meshgrid(*[np.rint(np.fft.fftfreq(side) * side)] * 2)


def directional_strength(image):
    window = np.outer(*map(np.hanning, image.shape))
    spectrum = np.abs(np.fft.fft2((image - image.mean()) * window)) ** 2
    u, v = np.meshgrid(np.fft.fftfreq(image.shape[1]), np.fft.fftfreq(image.shape[0]))
    band = (np.hypot(u, v) >= 0.05) & (np.hypot(u, v) <= 0.25)
    strips = [band & (np.abs(u * np.cos(a) + v * np.sin(a)) <= 0.01) for a in np.radians(range(0, 180, 5))]
    return (
        spectrum[max(strips, key=lambda strip: np.log1p(spectrum[strip]).mean())].sum() / spectrum[band].sum()
    )


def ring_features(patch):
    magnitude, radius = np.abs(np.fft.fft2(patch)) / 4096, np.hypot(*bins(64))
    f1, f2, f3 = (
        magnitude[(radius > low) & (radius <= high)].sum() for low, high in ((0, 6), (6, 22), (22, 32))
    )
    return f1 + f2 + f3, f2 / (f1 + f3), f3, f2, f1, (f1 + f2) / f3, f1 * f2 / f3


def local_contrast(image, iris):
    count = int(2 * iris.r / 10)
    region, radius = square(image, iris.x, iris.y, 10 * count), np.hypot(*bins(10))
    cells = [region[10 * i : 10 * i + 10, 10 * j : 10 * j + 10] for i in range(count) for j in range(count)]
    values = [np.sum(np.abs(np.fft.fft2(cell))[(radius > 1) & (radius <= 3.5)] ** 2) / 1e4 for cell in cells]
    return np.mean([20 <= value <= 60 for value in values])


def wavelet_energy(image, annulus, distance, pupil, iris):
    product = 1
    for scale in (0.5, 1, 2):
        reach = int(np.ceil(5 * scale))
        q = np.sum(np.mgrid[-reach : reach + 1, -reach : reach + 1] ** 2, axis=0) / scale**2
        hat = (2 - q) * np.exp(-q / 2) / scale
        product = product * ndimage.convolve(image, hat - hat.mean(), mode="mirror")
    index = (distance - pupil.r) // 8
    bands = [annulus & (index == band) for band in np.unique(index[annulus])]
    return np.mean(
        [
            np.exp(-(distance[b].mean() ** 2) / (2 * iris.r**2)) * np.log1p(np.mean(product[b] ** 2))
            for b in bands
        ]
    )


def spectral_share(image, iris):
    side = round(5 * iris.r)
    region = ndimage.median_filter(square(image, iris.x, iris.y, side), 3, mode="nearest")
    region = ndimage.gaussian_filter(region, max(0, (side / 151 - 1) / 2), mode="mirror")
    levels = np.log10(
        1 + np.abs(np.fft.fft2(ndimage.zoom(region, 151 / side, order=1, mode="nearest", grid_mode=True)))
    )
    u, v = bins(151)
    return np.mean(levels > levels[np.abs(u) + np.abs(v) <= 6].mean() - 1.5)


def plain_features(pixels, pupil, iris):
    image = pixels.astype(float)
    y, x = np.indices(image.shape)
    distance = np.hypot(x - pupil.x, y - pupil.y)
    annulus = (np.hypot(x - iris.x, y - iris.y) <= iris.r) & (distance > pupil.r)
    beside = image[annulus & (np.degrees(np.arctan2(np.abs(y - iris.y), np.abs(x - iris.x))) <= 30)]
    tolerance = max(10, 3 * 1.4826 * np.median(np.abs(beside - np.median(beside))))
    patches = [square(image, pupil.x + side * (pupil.r + iris.r) / 2, pupil.y, 64) for side in (-1, 1)]
    values = {
        1: power(image, WEI),
        2: power(image, [[-1] * 8, [1] * 8]),
        3: crop(image, round(pupil.x) - 50, round(pupil.y) - 60, 100, 20).mean(),
        4: power(image, DAUGMAN),
        5: directional_strength(image),
        **dict(enumerate(np.mean([ring_features(patch) for patch in patches], axis=0), start=6)),
        13: local_contrast(image, iris),
        14: np.where((image <= 10) | (image >= 245), 0, 1 + 24 * (image - 10) / 235).mean(),
        15: np.mean(np.abs(np.diff(image, 2, axis=1))[1:-1] + np.abs(np.diff(image, 2, axis=0))[:, 1:-1]),
        16: power(image, KANG_PARK),
        17: wavelet_energy(image, annulus, distance, pupil, iris),
        18: np.abs(np.diff(image, axis=0)).mean(),
        19: annulus.mean(),
        20: spectral_share(image, iris),
        21: np.mean(np.abs(image[annulus] - np.median(beside)) <= tolerance),
        22: pupil.r / iris.r,
    }
    return {f"IQF{number}": value for number, value in values.items()}


def frame_of(pixels, pupil, iris):
    return Frame(pixels, Eye(pupil, iris, lambda: None))


@pytest.fixture(scope="module", params=["full frame", "iris at the edge", "black and white noise"])
def case(request):
    scene = generate_eye(3)
    pixels, pupil, iris = recapture(scene, np.random.default_rng(0)), scene.pupil, scene.iris
    if request.param == "iris at the edge":
        left, top = int(iris.x - 70), int(iris.y - 45)
        pixels, pupil, iris = (
            pixels[top : top + 201, left : left + 233],
            pupil.shifted(-left, -top),
            iris.shifted(-left, -top),
        )
    elif request.param == "black and white noise":
        pixels = np.kron(np.random.default_rng(1).integers(0, 2, (40, 53)), np.full((3, 3), 255)).astype(
            np.uint8
        )
        pupil, iris = Circle(80.3, 60.2, 9.4), Circle(79.1, 61.4, 27.2)
    pixels = np.ascontiguousarray(pixels)
    return frame_of(pixels, pupil, iris), plain_features(pixels, pupil, iris)


@pytest.mark.parametrize("name", NAMES)
def test_feature_agrees_with_its_definition(case, name):
    frame, expected = case
    # IQF20 counts bins over a threshold, and the fast version's Gaussian is cut at three deviations.
    assert FEATURES[name](frame) == pytest.approx(expected[name], rel=0.01 if name == "IQF20" else 5e-4)
    assert f"{name}:" in FEATURES[name].__doc__


@pytest.mark.parametrize("number", [1, 2, 4, 6, 8, 9, 10, 15, 16, 17, 18, 20])
def test_feature_falls_with_blur(number):
    scene = generate_eye(5)
    pixels = recapture(scene, np.random.default_rng(0))
    blurred = [pixels, *(cv2.GaussianBlur(pixels, (0, 0), sigma) for sigma in (1, 3))]
    sharp, soft, softer = (FEATURES[f"IQF{number}"](frame_of(p, scene.pupil, scene.iris)) for p in blurred)
    assert sharp > soft > softer


@pytest.mark.parametrize(
    ("kernel", "degrees"), [(np.ones((1, 15)), 0), (np.eye(15), 45), (np.ones((15, 1)), 90)]
)
def test_the_direction_of_motion_blur_is_found(kernel, degrees):
    noise = np.random.default_rng(0).integers(0, 256, (240, 320), dtype=np.uint8)
    assert main_direction(Frame(cv2.filter2D(noise, -1, kernel / 15), None))[0] == degrees


def test_without_circles_only_whole_frame_features_are_given(capture):
    values = dict(zip(NAMES, feature_vector(Frame(capture(0), None)), strict=True))
    assert {name for name, value in values.items() if np.isfinite(value)} == WITHOUT_CIRCLES


@pytest.mark.parametrize("shape", [(32, 40), (126, 640), (127, 640), (128, 640), (487, 640), (45, 12000)])
def test_bands_add_up_to_the_whole_frame(shape):
    frame = Frame(np.random.default_rng(0).integers(0, 256, shape, np.uint8), None)
    banded = dict(zip(NAMES, feature_vector(frame), strict=True))
    assert {name: banded[name] for name in WITHOUT_CIRCLES} == pytest.approx(
        {name: FEATURES[name](frame) for name in WITHOUT_CIRCLES}, rel=1e-12
    )
