"""The image attack species, and simulating one from a bona fide capture."""

from collections.abc import Callable
from dataclasses import replace

from irispad.image.geometry import Eye
from irispad.image.reading import IrisImage
from irispad.simulate.camera import recapture
from irispad.simulate.displays import displayed
from irispad.simulate.fields import Rng
from irispad.simulate.lenses import with_textured_lens
from irispad.simulate.prints import printed
from irispad.simulate.replicas import artificial_eye
from irispad.simulate.scene import Scene

Change = Callable[[Scene, Rng], Scene]

IMAGE_ATTACKS: dict[str, Change] = {
    "print": printed,
    "textured_lens": with_textured_lens,
    "display": displayed,
    "artificial_eye": artificial_eye,
}


def recaptured(image: IrisImage, eye: Eye, change: Change, rng: Rng) -> IrisImage:
    """What the same camera would see after `change`, at the same frame size."""
    return replace(image, pixels=recapture(change(Scene.of(image.pixels, eye), rng), rng))


def at_working_size(image: IrisImage, eye: Eye) -> tuple[IrisImage, Eye]:
    """The image cut and shrunk to what the detector network looks at, since simulating the rest is wasted."""
    scene = Scene.of(image.pixels, eye).trimmed()
    return replace(image, pixels=scene.pixels()), Eye(scene.pupil, scene.iris, lambda: scene.visible > 0.5)
