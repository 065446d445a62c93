"""The picture of `irispad measure --plot` for a clip."""

import numpy as np
from matplotlib.figure import Figure

from irispad.api.watch import Watch
from irispad.learning.fusion import EVEN, aligned

_COLOURS = {"bona_fide": "#0072b2", "attack": "#d55e00", "no_response": "#999999"}


def clip_figure(watch: Watch) -> Figure:
    figure = Figure(figsize=(15, 5), layout="constrained")
    panels = figure.subplot_mosaic("fvc;fpc", width_ratios=[1.3, 2, 0.9])
    panels["f"].set_axis_off()
    if watch.clearest:
        panels["f"].imshow(watch.clearest.image.pixels, cmap="gray", vmin=0, vmax=255)
        panels["f"].set_title("The clearest frame")
    time_s, right, down, pupil, iris = watch.trace.columns()
    span = time_s[0], time_s[-1] + 1e-3
    panels["v"].plot(time_s, right, label="right", lw=1)
    panels["v"].plot(time_s, down, label="down", lw=1)
    panels["v"].legend(frameon=False, ncols=2)
    panels["v"].set(
        ylabel="pupil minus glint (px)", xlim=span, title="" if np.isfinite(right).any() else "No glint"
    )
    panels["p"].plot(time_s, pupil, color="black", lw=1)
    panels["p"].fill_between(
        time_s, 0, 1, np.isnan(iris), color="#dddddd", transform=panels["p"].get_xaxis_transform()
    )
    panels["p"].set(ylabel="pupil radius (px)", xlabel="time (s); grey where no open eye shows", xlim=span)

    result = watch.result()
    for name, channel in (result.channels or {}).items():
        score = 0.0 if channel.score is None else float(aligned(channel.score, channel.threshold or 0))
        bar = panels["c"].bar(name, score, color=_COLOURS[channel.verdict])
        panels["c"].bar_label(bar, ["none" if channel.score is None else f"{score:.3f}"])
    panels["c"].axhline(EVEN, color="black", ls="--", lw=1)
    panels["c"].set(
        ylim=(0, 1.08), ylabel="score, with the threshold at 0.5", title=f"Built-in model: {result.verdict}"
    )
    return figure
