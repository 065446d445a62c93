"""Parts of an eye that generated eyes, replicas and bona fide variations share."""

import cv2
import numpy as np

from irispad.core.arrays import Array
from irispad.image.geometry import Circle
from irispad.simulate.fields import Polar, Rng, Shape, blurred, chance, log_uniform, noise, ramp
from irispad.simulate.scene import GLINT_LEVEL

_SUBPIXEL_BITS = 4


def stroma(rng: Rng, shape: Shape, pupil: Circle, iris: Circle) -> Array:
    """A living iris's relative shading: fibres and crypts that gather at the collarette, and furrows."""
    polar = Polar(shape, pupil._replace(r=iris.r))
    inner = pupil.r / iris.r
    depth = (polar.radius - inner) / max(0.1, 1 - inner)
    collarette = rng.uniform(0.25, 0.45) + 0.05 * polar.noise(rng, 18, 0.3)
    pupillary = ramp(depth, collarette + 0.08, collarette - 0.08)
    near_collarette = np.exp(-np.minimum(((depth - collarette) / rng.uniform(0.15, 0.45)) ** 2, 30))
    sway = 0.003 * noise(rng, shape, 0.1 * iris.r)
    fibres = polar.noise(rng, rng.uniform(90, 220), rng.uniform(5, 14), sway)
    mottle = polar.noise(rng, rng.uniform(25, 60), rng.uniform(8, 16), sway)
    pits = polar.noise(rng, rng.uniform(40, 100), rng.uniform(10, 24), sway)
    rim = rng.uniform(0.7, 1.6)
    crypts = ramp(pits, rim, rim + rng.uniform(0.2, 0.9))
    relief = crypts - np.roll(crypts, max(1, round(iris.r / 60)), axis=int(rng.integers(2)))
    furrows = ramp(polar.noise(rng, 7, 40), 1.0, 2.2) * ramp(depth, 0.55, 0.7)
    return np.asarray(
        fibres * (rng.uniform(0.01, 0.1) * pupillary + rng.uniform(0, 0.04) * ramp(depth, 1.0, 0.5))
        + mottle * rng.uniform(0.02, 0.07) * (0.4 + near_collarette)
        - (crypts * rng.uniform(0.1, 0.5) + relief * rng.uniform(0, 0.25)) * near_collarette
        - furrows * rng.uniform(0, 0.15)
        + pupillary * rng.uniform(-0.15, 0.12),
        np.float32,
    )


def bare_stroma(rng: Rng, shape: Shape, pupil: Circle, iris: Circle) -> Array:
    """The relative shading of a blue or grey iris, where no pigment hides the bright strands of tissue."""
    polar = Polar(shape, pupil._replace(r=iris.r))
    inner = pupil.r / iris.r
    depth = (polar.radius - inner) / max(0.1, 1 - inner)
    sway = rng.uniform(0.002, 0.008) * noise(rng, shape, rng.uniform(0.1, 0.25) * iris.r)
    collarette = rng.uniform(0.2, 0.45) + rng.uniform(0.03, 0.09) * polar.noise(rng, rng.uniform(14, 34), 0.3)
    beyond = depth - collarette
    # Strands are the zero lines of a noise, so that they fork and join around the crypts.
    strands = ramp(
        np.abs(polar.noise(rng, rng.uniform(35, 100), rng.uniform(2.5, 7), sway)), rng.uniform(0.4, 0.9), 0
    )
    patchy = ramp(polar.noise(rng, rng.uniform(10, 30), rng.uniform(2, 6)), -1.2, 1.2)
    fading = ramp(beyond, -0.15, 0) * ramp(depth, rng.uniform(0.8, 1.3), 0.4)
    ridge = ramp(np.abs(beyond), rng.uniform(0.04, 0.12), 0) * ramp(polar.noise(rng, 16, 0.3), -1, 1.2)
    fibres = polar.noise(rng, rng.uniform(100, 240), rng.uniform(2, 6), sway)
    nodules = ramp(polar.noise(rng, rng.uniform(40, 80), 14), 0.3, 1.6) * ramp(
        np.abs(depth - 0.75), 0.14, 0.04
    )
    return np.asarray(
        rng.uniform(0.15, 0.7) * (strands - 0.25) * patchy * fading
        + rng.uniform(0, 0.7) * ridge
        + rng.uniform(0.02, 0.1) * fibres * ramp(depth, 1.05, 0.6)
        + rng.uniform(0, 0.12) * polar.noise(rng, rng.uniform(16, 40), 3, sway)
        + chance(rng, 0.3) * rng.uniform(0.1, 0.4) * nodules
        - rng.uniform(0, 0.4) * ramp(depth, rng.uniform(0.55, 0.85), 1),
        np.float32,
    )


def glints(rng: Rng, shape: Shape, pupil: Circle, iris_radius: float) -> Array:
    """The light that a camera's illuminators add on a cornea: one spot, a grid or a ring of them."""
    if chance(rng, 0.2):
        count = int(rng.choice([4, 6, 8, 8]))
        spots: Array = rng.uniform(0.1, 0.22) * np.exp(2j * np.pi * (np.arange(count) + rng.random()) / count)
    else:
        columns, rows = [(1, 1), (1, 1), (1, 1), (2, 1), (2, 1), (2, 2), (2, 3), (3, 2)][rng.integers(8)]
        grid = np.arange(columns) * rng.uniform(0.1, 0.3) + 1j * np.arange(rows)[:, None] * rng.uniform(
            0.06, 0.12
        )
        spots = (grid - grid.mean()).ravel()
    spots = spots + complex(rng.normal(0, 0.09), rng.normal(0.04, 0.1))
    width = log_uniform(rng, 0.015, 0.06 if len(spots) < 3 else 0.04) * iris_radius
    size = np.array([width, width * rng.choice([1, 1, 1.3, 1.9])]) * 2**_SUBPIXEL_BITS
    drawn = np.zeros(shape, np.uint8)
    for spot in (complex(pupil.x, pupil.y) + spots * iris_radius) * 2**_SUBPIXEL_BITS:
        centre = round(spot.real), round(spot.imag)
        cv2.ellipse(drawn, centre, size.astype(int).tolist(), 0, 0, 360, 255, -1, cv2.LINE_8, _SUBPIXEL_BITS)
    light = drawn.astype(np.float32) * (GLINT_LEVEL / 255)
    return blurred(light, max(0.4, 0.2 * width)) + rng.uniform(0, 0.12) * blurred(light, 2 * width)


def lashes(rng: Rng, shape: Shape, roots: Array, length: float, lean: float, thickness: float) -> Array:
    """Opacity of curved hairs growing from `roots` (rows of x, y): downwards if `lean` is positive."""
    steps = np.linspace(0, 1, 6)[None, :, None]
    outward = (roots[:, :1] - roots[:, 0].mean()) / max(1.0, float(np.ptp(roots[:, 0])))
    heading = np.hstack([1.6 * outward, np.full_like(outward, lean)]) + rng.normal(0, 0.2, roots.shape)
    curl = rng.normal(0, 0.25, roots.shape)
    reach = length * rng.uniform(0.4, 1, (len(roots), 1, 1))
    hairs = roots[:, None] + reach * (heading[:, None] * steps + curl[:, None] * steps**2)
    drawn = np.zeros(shape, np.uint8)
    points = list((hairs * 2**_SUBPIXEL_BITS).astype(np.int32))
    cv2.polylines(drawn, points, False, 255, max(1, round(thickness)), cv2.LINE_AA, _SUBPIXEL_BITS)
    return blurred(drawn.astype(np.float32) / 255, 0.5 * thickness) * min(1.0, thickness)
