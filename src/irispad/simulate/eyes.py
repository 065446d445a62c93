"""Generated near-infrared eyes with known geometry, for tests, the demo and the segmenter."""

import numpy as np

from irispad.image.geometry import Circle
from irispad.simulate.anatomy import glints, lashes, stroma
from irispad.simulate.fields import Rng, axes, blurred, disc, glow, mix, noise, ramp
from irispad.simulate.scene import Scene


def generate_eye(
    person: int,
    capture: int = 0,
    size: tuple[int, int] = (640, 480),
    iris_radius: float | None = None,
    openness: float = 1.0,
) -> Scene:
    """One capture of a made-up person, `size` being width and height.

    The person fixes the iris, lids and skin; the capture sets position, pupil and light.
    `openness` runs from 0 (shut) to 1.
    """
    looks, moment = np.random.default_rng([person, 1]), np.random.default_rng([person, capture, 2])
    shape = size[1], size[0]
    radius = iris_radius or min(size[0] / 6, size[1] / 4.5) * looks.uniform(0.9, 1.1) * moment.uniform(
        0.96, 1.04
    )
    iris = Circle(size[0] * moment.uniform(0.44, 0.56), size[1] * moment.uniform(0.45, 0.55), radius)
    offset = looks.normal(0, 0.025 * radius, 2)
    pupil = Circle(iris.x + float(offset[0]), iris.y + float(offset[1]), radius * moment.uniform(0.26, 0.52))

    skin_level = looks.uniform(0.58, 0.85)
    sclera_level = skin_level * looks.uniform(0.85, 1.05)
    shading = 0.72 + 0.28 * glow(shape, iris.x, iris.y, 2 * radius, 2 * radius)
    sclera = sclera_level * shading * (1 + 0.015 * noise(looks, shape, 0.15 * radius))
    iris_light = sclera_level * looks.uniform(0.4, 0.68) * (1 + stroma(looks, shape, pupil, iris))
    in_iris, in_pupil = (
        disc(shape, iris, looks.uniform(0.05, 0.14) * radius),
        disc(shape, pupil, 0.025 * radius),
    )
    eyeball = mix(mix(sclera, iris_light, in_iris), looks.uniform(0.03, 0.1), in_pupil)
    eyeball += glints(moment, shape, pupil, radius)

    framed = Scene(eyeball, pupil, iris, disc(shape, iris) * (1 - in_pupil))
    scene = behind_lids(framed, looks, skin_level, openness * moment.uniform(0.92, 1), with_lashes=True)
    return scene.lit(scene.light * moment.uniform(0.9, 1.1) * (1 + 0.04 * noise(moment, shape, 3 * radius)))


def behind_lids(eyeball: Scene, rng: Rng, skin_level: float, openness: float, with_lashes: bool) -> Scene:
    """An eyeball set in drawn lids and skin."""
    shape, (centre_x, centre_y, radius) = eyeball.shape, eyeball.iris
    x, y = axes(shape)
    across = (x - centre_x - rng.normal(0, 0.15) * radius) / (rng.uniform(2.0, 2.5) * radius)
    arch, corners = 1 - across**2, centre_y + radius * (0.25 + rng.normal(0, 0.12) * across)
    lower = corners + rng.uniform(0.62, 0.9) * radius * arch
    upper = mix(lower, corners - rng.uniform(0.95, 1.35) * radius * arch, openness)
    edge = max(1.0, 0.03 * radius)
    opening = ramp(y - upper, -edge / 2, edge / 2) * ramp(lower - y, -edge / 2, edge / 2) * (lower > upper)

    pores = 0.025 * noise(rng, shape, 0.03 * radius) + 0.02 * noise(rng, shape, 0.5 * radius, 0.08 * radius)
    crease = ramp(np.abs(y - upper + rng.uniform(0.3, 0.6) * radius), 0.1 * radius, 0)
    skin = skin_level * (1 + pores + 0.05 * noise(rng, shape, 1.5 * radius) - rng.uniform(0.05, 0.2) * crease)
    shadow = 1 - rng.uniform(0.1, 0.35) * ramp(y - upper, 0.3 * radius, 0)
    margin = ramp(np.abs(y - upper + edge), 3 * edge, 0) * (arch > 0)
    light = mix(skin, eyeball.light * shadow, opening) * (1 - rng.uniform(0.25, 0.6) * margin)
    columns = np.flatnonzero(arch[0] > 0.15)
    if with_lashes and len(columns):
        lean = rng.uniform(-1, 0.45) if openness > 0.4 else 0.9
        for lid, count, length, leaning in ((upper, 90, 0.55, lean), (lower + 4 * edge, 35, 0.3, 1.0)):
            chosen = rng.choice(columns, count)
            hair = lashes(
                rng, shape, np.stack([chosen, lid[0, chosen]], 1), length * radius, leaning, radius / 80
            )
            light = mix(light, 0.12, rng.uniform(0.5, 0.85) * hair)
    return Scene(blurred(light, radius / 200), eyeball.pupil, eyeball.iris, eyeball.visible * opening)
