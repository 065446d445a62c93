"""Video files, through PyAV: unlike OpenCV, it reports the damage that a decoder would paint over."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from fractions import Fraction
from functools import partial
from os import PathLike
from pathlib import Path
from typing import BinaryIO

import av
import numpy as np

from irispad.core.errors import InputError, naming_file
from irispad.core.files import atomic_write
from irispad.core.limits import MAX_FRAME_PIXELS
from irispad.image.reading import IrisImage, image_from_array, require_size
from irispad.video.clip import DEFAULT_RATE_HZ, Clip, Frame, require_frame_count

# Playlists and the like name other files and addresses, which FFmpeg would open.
_CONTAINERS = {"format_whitelist": "mov,avi,matroska", "protocol_whitelist": "none"}
_DECODING = {"err_detect": "crccheck+bitstream+buffer+explode", "max_pixels": str(2 * MAX_FRAME_PIXELS)}
_FRAMES_BETWEEN_COLOUR_TESTS = 15
# Cameras that drop their last frames leave a stated length slightly too long.
_FRAMES_THAT_MAY_LACK = 2.5


def read_clip(path: str | PathLike[str]) -> Clip:
    """Open MP4, MOV, AVI, MKV or WebM. Damage further in is raised while the frames are read."""
    return clip_in(lambda: Path(path).open("rb"), str(path))


def clip_in(opened: Callable[[], BinaryIO], name: str) -> Clip:
    """The clip in the stream that `opened` gives, anew for each reading."""
    with _video(opened, name) as (_, video):
        rate_hz = float(video.average_rate or video.guessed_rate or DEFAULT_RATE_HZ)
    return Clip(name, rate_hz, partial(_frames, opened, name, rate_hz))


@contextmanager
def _video(
    opened: Callable[[], BinaryIO], name: str
) -> Iterator[tuple["av.container.InputContainer", "av.VideoStream"]]:
    with naming_file(name), opened() as stream:
        try:
            with av.open(_Nameless(stream), "r", container_options=_CONTAINERS) as container:
                if not container.streams.video or container.streams.video[0].codec_context is None:
                    raise InputError(name, "holds no video that can be decoded")
                video = container.streams.video[0]
                require_size(video.codec_context.width, video.codec_context.height, name, MAX_FRAME_PIXELS)
                require_frame_count(name, video.frames)
                video.codec_context.options = dict(_DECODING)
                video.codec_context.thread_count = 1
                yield container, video
        except (av.FFmpegError, OSError) as error:
            raise InputError(
                name, "is not an MP4, MOV, AVI, MKV or WebM clip, or is cut off or damaged"
            ) from error


class _Nameless:
    """A stream without its file's name, so that FFmpeg goes by content alone."""

    def __init__(self, stream: BinaryIO) -> None:
        self.read, self.seek, self.tell = stream.read, stream.seek, stream.tell


def _frames(opened: Callable[[], BinaryIO], name: str, rate_hz: float) -> Iterator[Frame]:
    with _video(opened, name) as (container, video):
        width = round(video.codec_context.width * (video.sample_aspect_ratio or 1))
        height = video.codec_context.height
        require_size(width, height, name, MAX_FRAME_PIXELS)
        scaler = av.video.reformatter.VideoReformatter()
        count, packets, first_s, time_s, end_s, is_colour = 0, 0, None, -1 / rate_hz, 0.0, False
        for packet in container.demux():
            if (start := packet.dts if packet.pts is None else packet.pts) is not None:
                end_s = max(end_s, float((start + (packet.duration or 0)) * packet.time_base))
            if packet.stream is not video:
                continue
            packets += packet.size > 0
            for frame in video.decode(packet):
                if packet.is_corrupt or frame.is_corrupt:
                    raise InputError(name, f"the clip is cut off or damaged at frame {count + 1}")
                if count % _FRAMES_BETWEEN_COLOUR_TESTS == 0:
                    is_colour = image_from_array(
                        frame.to_ndarray(width=96, height=72, format="rgb24")
                    ).is_colour
                stamp = count / rate_hz if frame.time is None else frame.time
                first_s = stamp if first_s is None else first_s
                # AVI stamps frames in decoding order, which is not the order in which they are shown.
                time_s = (
                    stamp - first_s
                    if stamp - first_s > time_s and container.format.name != "avi"
                    else time_s + 1 / rate_hz
                )
                grey = scaler.reformat(frame, width, height, "gray").to_ndarray()
                upright = image_from_array(np.rot90(grey, round(frame.rotation / 90)), name)
                yield Frame(time_s, IrisImage(upright.pixels, name, is_colour))
                count += 1
        _require_whole(name, container, video, packets, end_s, rate_hz)


def _require_whole(
    name: str,
    container: "av.container.InputContainer",
    video: "av.VideoStream",
    packets: int,
    end_s: float,
    rate_hz: float,
) -> None:
    """A file cut between two frames decodes cleanly; only its header knows that there were more."""
    if container.format.name == "avi":
        # Its count includes dropped frames, which have a time and no packet.
        lacking = video.frames - end_s / float(video.time_base or 1)
    elif video.frames:
        lacking = (video.frames - packets) * (_FRAMES_THAT_MAY_LACK + 1)
    else:
        lacking = ((container.duration or 0) / av.time_base - end_s) * rate_hz
    if lacking > _FRAMES_THAT_MAY_LACK:
        raise InputError(name, f"the clip is cut off after frame {packets}")


def write_clip(path: Path, clip: Clip) -> None:
    """Write an MP4 at even steps, nearly without loss."""
    with atomic_write(path) as stream, av.open(stream, "w", format="mp4") as container:
        video = container.add_stream(
            "mpeg4", Fraction(clip.rate_hz).limit_denominator(60), options={"qmin": "1", "qmax": "2"}
        )
        for index, (_, image) in enumerate(clip):
            # The codec needs even sides.
            pixels = image.pixels[: image.height // 2 * 2, : image.width // 2 * 2]
            if not index:
                video.codec_context.height, video.codec_context.width = pixels.shape
            container.mux(video.encode(av.VideoFrame.from_ndarray(np.ascontiguousarray(pixels), "gray")))
        container.mux(video.encode())
