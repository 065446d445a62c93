"""The demo's video channel, on a generated clip."""

from functools import partial
from pathlib import Path

import numpy as np

from irispad.api.check import check
from irispad.api.measure import measure
from irispad.api.measure_image import find_eye
from irispad.core.progress import Progress
from irispad.demo.trials import Demonstration
from irispad.simulate.clip_attacks import attack_clip
from irispad.simulate.clips import generate_clip
from irispad.video.files import read_clip, write_clip


def video_demo(folder: Path, progress: Progress) -> Demonstration:
    live, still = folder / "eye.mp4", folder / "still.mp4"
    # One of the drawn eyes that the built-in model does not take for a replica.
    write_clip(live, generate_clip(19, seconds=4, size=(480, 360), blink_at_s=2).clip)
    find = partial(find_eye, segmenter="network")
    write_clip(still, attack_clip(read_clip(live), "still", find, np.random.default_rng(0)))
    measure(live).plot(folder / "plots" / "eye.png")
    trials = [("generated clip", check(live)), ("simulated flawless still", check(still))]
    return Demonstration("Video: the built-in model, with no fitting", None, trials)
