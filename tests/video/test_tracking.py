from functools import partial

import numpy as np
import pytest

from irispad.api.measure_image import find_eye
from irispad.simulate.clips import generate_clip
from irispad.video.tracking import Tracker, centre


@pytest.mark.parametrize("person", [1, 2, 3])
def test_the_pupil_glint_vector_is_within_a_fifth_of_a_pixel_through_a_blink(person):
    made = generate_clip(person, seconds=1.5, blink_at_s=0.7)
    tracker = Tracker(partial(find_eye, segmenter="network"))
    eyes = [tracker.update(frame) for frame in made.clip]
    assert not any(eye for eye, opened in zip(eyes, made.openness, strict=True) if opened < 0.2)
    rows = np.flatnonzero(made.openness == 1)
    found = np.array([centre(eyes[row].pupil) - eyes[row].glint for row in rows])
    assert np.sqrt(np.mean(np.abs(found - (made.pupil - made.glint)[rows]) ** 2)) < 0.2
