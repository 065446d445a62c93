"""The figures of docs/video.md.

    python benchmarks/video.py DATA

DATA is a folder of live clips. Each is resized to 4:3.
"""

import io
import sys
from collections import Counter
from functools import partial
from pathlib import Path

import av
import cv2
import numpy as np

import irispad
from irispad.api.measure_image import find_eye
from irispad.simulate.clip_attacks import CLIP_ATTACKS, attack_clip
from irispad.simulate.clips import generate_clip
from irispad.video.files import clip_in
from irispad.video.tracking import Tracker, centre

# Other seeds were used in setting the limits.
SEEDS, SECONDS = range(200, 206), 4
FIND = partial(find_eye, segmenter="network")


def compressed(clip):
    """Through H.264 at CRF 30, which makes a still seem to move."""
    buffer = io.BytesIO()
    with av.open(buffer, "w", format="mp4") as container:
        video = container.add_stream("h264", round(clip.rate_hz), options={"crf": "30", "preset": "veryfast"})
        for index, (_, image) in enumerate(clip):
            if not index:
                video.codec_context.height, video.codec_context.width = image.pixels.shape
            container.mux(video.encode(av.VideoFrame.from_ndarray(np.array(image.pixels), "gray")))
        container.mux(video.encode())
    return clip_in(lambda: io.BytesIO(buffer.getvalue()), clip.name)


def shown(folder):
    for path in sorted(folder.iterdir()):
        clip = irispad.read_clip(path)
        frames = [cv2.resize(it.pixels, (it.height * 4 // 3, it.height)) for _, it in clip]
        live, length = partial(irispad.Clip.from_frames, rate_hz=clip.rate_hz), round(3 * clip.rate_hz)
        yield "Live, whole", live(frames)
        for start in range(0, len(frames) - length + 1, length):
            yield "Live, in parts of 3 s", live(frames[start : start + length])
        for species in CLIP_ATTACKS:
            for seed in SEEDS:
                rng = np.random.default_rng([seed, len(frames)])
                attack = attack_clip(live(frames[: round(SECONDS * clip.rate_hz)]), species, FIND, rng)
                attack = live([frame.image.pixels for frame in attack])
                yield f"Simulated `{species}`", attack
                if species == "still":
                    yield "Simulated `still`, H.264 at CRF 30", compressed(attack)
        for seed in SEEDS:
            rng = np.random.default_rng([seed, len(frames)])
            stills = (still_near(live, frames[at:], rng) for at in rng.integers(len(frames) - length, size=2))
            yield (
                "Two simulated stills, 1.5 s each",
                live([frame for still in stills for frame in still[: length // 2]]),
            )


def still_near(live, frames, rng):
    """A still of the clearest of the first frames."""
    first = live(frames[: round(1.5 * live(frames).rate_hz) + 1])
    return [frame.image.pixels for frame in attack_clip(first, "still", FIND, rng)]


def verdicts(folder):
    tallies = {}
    for title, clip in shown(folder):
        result = irispad.check(clip)
        flagged = [name for name, channel in result.channels.items() if channel.verdict == "attack"]
        tallies.setdefault(title, Counter()).update(["all", result.verdict, *flagged])
    columns = "all", "bona_fide", "no_response", "image", "movement", "pupil"
    print("| Shown | Clips | Passed | No response | Attack by `image` | By `movement` | By `pupil` |")
    print("|---" + "|---:" * len(columns) + "|")
    for title, tally in tallies.items():
        print(f"| {title} | {' | '.join(str(tally[column]) for column in columns)} |")


def tracking(people=10):
    errors, open_frames = [], 0
    for person in range(100, 100 + people):
        made, tracker = generate_clip(person, blink_at_s=1.5), Tracker(FIND)
        for frame, truth, opened in zip(made.clip, made.pupil - made.glint, made.openness, strict=True):
            eye = tracker.update(frame)
            open_frames += opened == 1
            if opened == 1 and eye and eye.glint is not None:
                errors.append(abs(centre(eye.pupil) - eye.glint - truth))
    rms = np.sqrt(np.mean(np.square(errors)))
    print(f"\n{people} generated clips: {len(errors)} of {open_frames} open frames, {rms:.3f} px RMS")


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    verdicts(Path(sys.argv[1]))
    tracking()
