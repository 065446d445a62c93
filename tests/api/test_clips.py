from functools import partial

import av
import cv2
import numpy as np
import pytest

import irispad
from irispad.api.measure_image import find_eye
from irispad.simulate.clip_attacks import attack_clip
from irispad.simulate.clips import generate_clip
from irispad.video.files import write_clip
from irispad.video.tracking import Tracker


def attacked(frames, species, seed=0):
    live = irispad.Clip.from_frames(frames)
    clip = attack_clip(live, species, partial(find_eye, segmenter="network"), np.random.default_rng(seed))
    return [frame.image.pixels for frame in clip]


def streamed(stream, frames):
    """The result, and how many frames it took."""
    for count, frame in enumerate(frames, 1):
        if stream.push(frame) is not None:
            return stream.result, count
    return stream.finish(), len(frames)


@pytest.fixture(scope="module")
def still(living_frames):
    return attacked(living_frames, "still")


def test_a_living_eye_passes_as_a_file_as_frames_and_as_one_array(living_mp4, living_frames):
    for source in living_mp4, iter(living_frames[:90]), np.array(living_frames[:90]):
        result = irispad.check(source)
        assert (result.kind, result.verdict) == ("video", "bona_fide")
        assert list(result.to_dict()["channels"]) == ["image", "movement", "pupil"]


def test_only_movement_and_pupil_catch_a_flawless_still(still):
    channels = irispad.check(still[:90]).channels
    assert [channel.verdict for channel in channels.values()] == ["bona_fide", "attack", "attack"]


def test_movement_alone_catches_a_cut_out_print(living_frames):
    assert irispad.check(attacked(living_frames[:90], "print")).channels["movement"].verdict == "attack"


def test_a_replay_moves_like_an_eye_and_is_still_caught(living_frames):
    result = irispad.check(attacked(living_frames[:55], "display"))
    assert (result.verdict, result.channels["image"].verdict) == ("attack", "attack")


@pytest.mark.parametrize(("seed", "verdict"), [(0, "no_response"), (1, "attack")])
def test_a_living_stretch_does_not_hide_a_print(living_frames, seed, verdict):
    spliced = [*living_frames, *attacked(living_frames[:100], "print", seed), *living_frames]
    assert irispad.check(spliced).channels["image"].verdict == verdict


def test_a_print_whose_pupil_cannot_be_followed_is_still_judged(living_frames, monkeypatch):
    update, shown = Tracker.update, attacked(living_frames[:100], "print", 1)
    monkeypatch.setattr(Tracker, "update", lambda self, it: update(self, it) if it.time_s < 6 else None)
    assert irispad.check([*living_frames, *shown]).channels["image"].verdict == "attack"


def test_a_clip_with_no_glint_is_judged_on_the_other_cues(living_frames):
    dull = [
        np.where(cv2.dilate(it, np.ones((9, 9))) > 250, cv2.erode(it, np.ones((15, 15))), it)
        for it in living_frames[:55]
    ]
    assert irispad.measure(dull).reason == "no glint"
    assert irispad.check(dull).channels["movement"].verdict == "bona_fide"


def test_too_little_evidence_never_passes(living_frames):
    blank = np.zeros((300, 400), np.uint8)
    for frames in living_frames[:10], [blank] * 40, living_frames[:40] + [blank] * 100:
        assert irispad.check(frames).verdict == "no_response"
    assert irispad.check([living_frames[0]] * 60).verdict == "attack"
    for wrong in [], ["eye.png"]:
        with pytest.raises(irispad.IrispadError, match="frame"):
            irispad.check(wrong)


def test_a_stream_stops_early_only_as_far_as_its_error_rate_allows(living_frames, still):
    for frames, verdict in (living_frames, "bona_fide"), (still, "attack"):
        (early, early_count), (late, late_count) = (
            streamed(irispad.Stream(error_rate=it), frames) for it in (0.5, 0)
        )
        assert (early.verdict, late.verdict) == (verdict, verdict)
        assert early_count < late_count == 151


def test_a_decided_stream_takes_no_further_frame(living_frames):
    stream = irispad.Stream()
    assert stream.finish().verdict == "no_response"
    with pytest.raises(irispad.IrispadError, match="new one"):
        stream.push(living_frames[0])


def test_the_command_watches_a_camera(run, living_frames, monkeypatch):
    shown = lambda number: ((frame, index / 30) for index, frame in enumerate(living_frames))  # noqa: E731
    monkeypatch.setattr("irispad.video.camera.camera_frames", shown)
    watched = run("check", "--camera", 3, "--json")
    assert (watched.status, watched.rows[0]["input"]) == (0, "camera 3")


def test_simulate_and_measure_take_clips(run, living_mp4, tmp_path):
    assert run("simulate", living_mp4, "--species", "still", "--out", tmp_path / "made").status == 0
    assert run("check", tmp_path / "made", "--json").rows[0]["verdict"] == "attack"
    (row,) = run("measure", living_mp4, "--plot", tmp_path, "--json").rows
    assert (row["frames"], len(row["features"])) == (90, 18)
    assert (tmp_path / "eye.png").exists()


def test_fit_on_clips_adds_a_gaze_channel(living_mp4, tmp_path):
    for person in range(16):
        write_clip(tmp_path / f"live/{person}/0.mp4", generate_clip(person, 2, size=(320, 240)).clip)
    model = irispad.fit(tmp_path, bpcer=0.3, max_apcer=1, jobs=1)
    assert (model.method.name, model.method.source) == ("oculomotor", "video")
    assert irispad.check(living_mp4, model).channels["gaze"].score is not None
    with pytest.raises(irispad.IrispadError, match="model's is video"):
        irispad.check(irispad.measure(living_mp4).recording, model)


@pytest.mark.parametrize("name", ["eyeloop_blinks.mp4", "fixation_stretched.avi", "irissometry_no_glint.mp4"])
def test_real_clips_pass_and_a_still_of_each_does_not(shared_data, name):
    clip = irispad.read_clip(shared_data / "video" / name)
    frames = [cv2.resize(it.image.pixels, (it.image.height * 4 // 3, it.image.height)) for it in clip]
    assert irispad.check(irispad.Clip.from_frames(frames, clip.rate_hz))
    assert irispad.check(attacked(frames[:90], "still")).channels["movement"].verdict == "attack"


def test_compression_does_not_bring_a_still_to_life(still, tmp_path):
    with av.open(tmp_path / "a.mp4", "w") as container:
        video = container.add_stream("h264", 30, options={"crf": "30", "preset": "veryfast"})
        video.codec_context.height, video.codec_context.width = still[0].shape
        for pixels in [*still, None]:
            container.mux(
                video.encode(None if pixels is None else av.VideoFrame.from_ndarray(pixels, "gray"))
            )
    channels = irispad.check(tmp_path / "a.mp4").channels
    assert "attack" in (channels["movement"].verdict, channels["pupil"].verdict)


@pytest.mark.parametrize("gap", [0, 8])
def test_two_photographs_in_turn_are_no_movement(living_frames, gap):
    first, second = (attacked(living_frames[at : at + 45], "still") for at in (0, 120))
    blank = [np.full_like(first[0], 90)] * gap
    assert irispad.check([*first, *blank, *second]).channels["pupil"].verdict == "attack"
