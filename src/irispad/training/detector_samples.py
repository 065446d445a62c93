"""Detector training pictures: each capture as other living eyes and as attacks, through random cameras."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import cv2
import numpy as np

from irispad.core.arrays import Array
from irispad.core.batch import run_batch
from irispad.core.progress import Progress
from irispad.image.geometry import Eye
from irispad.image.quality import quality_measures
from irispad.image.views import VIEW_SHAPE, detector_view
from irispad.simulate.camera import any_camera, overexposed, recapture
from irispad.simulate.fields import Rng, chance, log_uniform
from irispad.simulate.image_attacks import IMAGE_ATTACKS
from irispad.simulate.living import another_living_eye, lowered_lid, under_diffuse_light, with_pale_iris
from irispad.simulate.prints import printed_true_to_tone
from irispad.simulate.scene import Scene
from irispad.training.captures import Capture, draw_counts

# Bona fide first. Prints and lenses are the commonest attacks, and the hardest to tell.
_SHARES = {"": 0.48, "print": 0.255, "textured_lens": 0.165, "display": 0.05, "artificial_eye": 0.05}
UNLIT = "<unlit>"
"""In place of a species: a living eye under diffuse light, which one frame cannot tell from a print."""
_SHARE_UNLIT = 0.11
_LEAST_SIMULATION_RADIUS = 80.0
_BRIGHTEST_IRIS, _EXPOSURES_TRIED = 170, 4


def make_samples(
    captures: Sequence[Capture], size: int, seed: int, jobs: int | None, progress: Progress
) -> tuple[Array, Array]:
    """About `size` detector views, and each one's species, which is empty or `UNLIT` for a living eye."""
    located = [capture for capture in captures if capture.located and _is_a_clear_example(capture)]
    counts = draw_counts(located, size, np.random.default_rng([seed, 2]))
    tasks = [(index, *task) for index, task in enumerate(zip(located, counts, strict=True)) if task[1]]
    views = np.empty((sum(counts), *VIEW_SHAPE), np.uint8)
    species: list[str] = []
    for samples in progress(
        run_batch(partial(_samples_of, seed), tasks, len(tasks), jobs), len(tasks), "Simulating"
    ):
        for view, name in samples:
            views[len(species)] = view
            species.append(name)
    return views, np.array(species)


def _is_a_clear_example(capture: Capture) -> bool:
    """A live frame that is nearly shut or washed out would teach that washed-out prints are alive."""
    if capture.entry.label == "attack":
        return True
    scene = capture.scene()
    quality = quality_measures(scene.pixels(), Eye(scene.pupil, scene.iris, lambda: scene.visible > 0.5))
    return quality["usable_iris_area"] >= 40 and quality["iris_pupil_contrast"] >= 25


def _samples_of(seed: int, task: tuple[int, Capture, int]) -> list[tuple[Array, str]]:
    index, capture, count = task
    rng, scene = np.random.default_rng([seed, 3, index]), capture.scene()
    if capture.entry.label == "attack":
        species = capture.entry.species or "attack"
        return [(_view(*presented(scene, "", rng, vary=False), rng), species) for _ in range(count)]
    names = rng.choice(list(_SHARES), count, p=list(_SHARES.values())).tolist()
    return [
        (_view(*presented(scene, name, rng, unlit=unlit), rng), name or UNLIT * unlit)
        for name, unlit in zip(names, (rng.random(count) < _SHARE_UNLIT).tolist(), strict=True)
    ]


def _view(pixels: Array, seen: Scene, rng: Rng) -> Array:
    # The segmenter is never exact.
    right, down, growth = rng.normal(0, (0.02, 0.03, 0.03)).tolist()
    iris = seen.iris.shifted(right * seen.iris.r, down * seen.iris.r)
    return detector_view(pixels, iris._replace(r=iris.r * (1 + growth)))


def presented(
    scene: Scene, species: str, rng: Rng, vary: bool = True, unlit: bool = False
) -> tuple[Array, Scene]:
    """A capture as `species` (or bona fide, if empty) before a random camera: pixels, and their geometry.

    Everything but the attack itself is drawn alike for both classes.
    """
    own_camera = chance(rng, 0.15)
    radius = scene.iris.r
    if not own_camera:
        radius = rng.uniform(85, 130) if chance(rng, 0.62) else log_uniform(rng, 38, 85)
        widest = (1.8, 1.3) if unlit and chance(rng, 0.6) else (3.6, 2.8)
        scene = scene.within(scene.window(*rng.uniform((1.1, 0.8), widest)))
    if chance(rng, 0.5):
        scene = _mirrored(scene)
    scene = scene.scaled(max(radius, _LEAST_SIMULATION_RADIUS) / scene.iris.r)
    if vary and chance(rng, 0.8):
        scene = another_living_eye(scene, rng)
        if chance(rng, 0.06):
            scene = lowered_lid(scene, rng.uniform(0.1, 0.3))
    if unlit:
        # Pale irises go with this light only: under any, they teach that real lenses' strokes are alive.
        scene = under_diffuse_light(with_pale_iris(scene, rng) if chance(rng, 0.6) else scene, rng)
    if chance(rng, 0.2):
        # Oblong pixels, or an eye seen from the side.
        stretch = log_uniform(rng, 0.9, 1.12)
        x, y, _ = scene.iris
        scene = scene.warped(np.array([[stretch, 0, x - stretch * x], [0, 1 / stretch, y - y / stretch]]))
    # Only where the dots outlast the camera, or it would be a living eye under another name.
    if species == "print" and radius >= _LEAST_SIMULATION_RADIUS and chance(rng, 0.14):
        scene = printed_true_to_tone(scene, rng)
    elif species:
        scene = IMAGE_ATTACKS[species](scene, rng)
    if species == "print" and chance(rng, 0.12):
        scene = overexposed(scene, rng)
    # Flat copies are turned by their simulators; without this, a turned frame's corners would mark them.
    if species not in ("print", "display") and chance(rng, 0.6):
        scene = scene.held(rng)
    if radius < _LEAST_SIMULATION_RADIUS:
        scene = scene.scaled(radius / scene.iris.r)
    if own_camera:
        return recapture(scene, rng) if chance(rng, 0.5) else scene.pixels(), scene
    for _ in range(_EXPOSURES_TRIED):
        pixels = any_camera(scene, rng)
        # No camera is set to burn out a living iris, and prints are told by just that.
        if (
            species in ("print", "display")
            or cv2.mean(pixels, (scene.visible > 0.5).view(np.uint8))[0] < _BRIGHTEST_IRIS
        ):
            break
    return pixels, scene


def _mirrored(scene: Scene) -> Scene:
    last = scene.shape[1] - 1
    return replace(
        scene,
        light=scene.light[:, ::-1].copy(),
        visible=scene.visible[:, ::-1].copy(),
        pupil=scene.pupil._replace(x=last - scene.pupil.x),
        iris=scene.iris._replace(x=last - scene.iris.x),
    )
