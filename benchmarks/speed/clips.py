"""Video, on one core."""

import av
from timing import faster, seconds_each, watched

import irispad
from irispad.simulate.clips import generate_clip
from irispad.video.files import write_clip


def rows(arguments):
    for rate_hz in 30, 120:
        frames = [it.image.pixels for it in generate_clip(5000, 4, rate_hz, blink_at_s=2).clip]
        clip = irispad.Clip.from_frames(frames, rate_hz)
        (ours,) = seconds_each(lambda clip=clip: irispad.check(clip), rounds=3)
        yield faster(
            f"A 640x480 frame of a {rate_hz} Hz clip, decoded",
            ours / len(frames),
            "300 frames a second",
            1 / 300,
            "1x",
        )

    short = arguments.scratch / "short.mp4"
    write_clip(short, generate_clip(5000, 6, size=(320, 240)).clip)
    minute, hour = (watched(arguments, "check", repeated(short, times)) for times in (10, 600))
    yield (
        f"`irispad check`, an hour of 320x240 at 30 Hz ({hour.seconds:.0f} s)",
        f"{hour.all_mb:.0f} MB",
        f"A minute, {minute.all_mb:.0f} MB",
        f"{hour.all_mb / minute.all_mb:.2f}x the memory",
        "the same",
    )


def repeated(path, times):
    longer, count = path.with_name(f"{times}.mp4"), 0
    with av.open(path) as source, av.open(longer, "w") as target:
        video = target.add_stream_from_template(source.streams.video[0])
        packets = [(bytes(it), it.is_keyframe, it.duration, it.time_base) for it in source.demux() if it.size]
        for content, is_keyframe, duration, time_base in packets * times:
            packet = av.Packet(content)
            packet.stream, packet.time_base, packet.is_keyframe = video, time_base, is_keyframe
            packet.pts = packet.dts = count * duration
            target.mux(packet)
            count += 1
    return longer
