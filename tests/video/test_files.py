from fractions import Fraction

import av
import numpy as np
import pytest

import irispad


def saved(path, frames, codec="mpeg4", aspect=1, **options):
    with av.open(path, "w", options=options) as container:
        video = container.add_stream(codec, 30, options={"qmax": "3"})
        video.codec_context.height, video.codec_context.width = frames[0].shape
        video.codec_context.sample_aspect_ratio = Fraction(aspect)
        for pixels in frames:
            container.mux(video.encode(av.VideoFrame.from_ndarray(np.array(pixels), "gray")))
        container.mux(video.encode())
    return path


@pytest.fixture(params=["a.mp4", "indexed_first.mp4", "a.AVI", "a.mkv"])
def clip_file(request, living_frames, tmp_path):
    options = {"movflags": "faststart"} if "first" in request.param else {}
    return saved(tmp_path / request.param, living_frames[:60], **options)


def test_every_frame_comes_back_with_its_time(clip_file, living_frames):
    frames = list(irispad.read_clip(clip_file))
    assert [frame.time_s for frame in frames] == pytest.approx(np.arange(60) / 30, abs=1e-3)
    assert np.abs(frames[30].image.pixels.astype(int) - living_frames[30]).mean() < 2.5


@pytest.mark.parametrize("kept", [0, 0.01, 0.5, 0.8])
def test_a_cut_off_clip_is_an_error(clip_file, kept):
    content = clip_file.read_bytes()
    clip_file.write_bytes(content[: int(kept * len(content))])
    with pytest.raises(irispad.IrispadError, match=f"{clip_file.name}: .*cut off"):
        irispad.check(clip_file)


def test_a_clip_cut_between_two_frames_is_an_error(clip_file):
    with av.open(clip_file) as container:
        starts = [packet.pos for packet in container.demux() if packet.size]
    clip_file.write_bytes(clip_file.read_bytes()[: starts[50]])
    with pytest.raises(irispad.IrispadError, match="cut off"):
        irispad.check(clip_file)


def test_a_clip_damaged_in_the_middle_is_an_error(clip_file):
    content = bytearray(clip_file.read_bytes())
    content[len(content) // 2 : len(content) // 2 + 3000] = np.random.default_rng(0).bytes(3000)
    clip_file.write_bytes(content)
    with pytest.raises(irispad.IrispadError, match="damaged"):
        irispad.check(clip_file)


def test_oblong_pixels_are_made_square(living_frames, tmp_path):
    path = saved(tmp_path / "a.mp4", living_frames[:2], aspect="3/4")
    assert next(iter(irispad.read_clip(path))).image.pixels.shape == (300, 300)


def test_a_playlist_cannot_name_another_file(living_mp4):
    playlist = living_mp4.with_name("list.avi")
    playlist.write_text(f"ffconcat version 1.0\nfile {living_mp4.name}\n")
    with pytest.raises(irispad.IrispadError, match="is not an MP4"):
        irispad.check(playlist)


def test_a_title_in_another_encoding_does_no_harm(living_frames, tmp_path):
    path = tmp_path / "a.avi"
    saved(path, living_frames[:5])
    content = path.read_bytes()
    assert b"Lavf" in content
    path.write_bytes(content.replace(b"Lavf", "Café".encode("latin-1")))
    assert len(list(irispad.read_clip(path))) == 5
