"""The picture of `irispad measure --plot` for an image."""

import numpy as np
from matplotlib import patches
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from irispad.api.check import check
from irispad.api.measure_image import ImageMeasurement
from irispad.detectors.builtin import builtin_model
from irispad.detectors.network import evidence_map
from irispad.image.features import motion, occlusion
from irispad.image.features.frame import Frame
from irispad.image.geometry import Eye
from irispad.image.views import EYE_SIDE, STRIP_LENGTH, detector_view

_LEAST_EVIDENCE_RANGE = 15


def image_figure(found: ImageMeasurement) -> Figure:
    with_evidence = found.eye is not None and found.segmenter == "network"
    figure = Figure(figsize=(15 if with_evidence else 10, 4.9), layout="constrained")
    panels = figure.subplots(1, 2 + with_evidence, width_ratios=[4, 3, 4.4][: 2 + with_evidence])
    frame = Frame(found.image.pixels, found.eye)
    panels[0].imshow(frame.pixels, cmap="gray", vmin=0, vmax=255)
    panels[0].set_title(found.reason or f"Circles ({found.segmenter}) and feature regions")
    if found.eye:
        _draw_regions(panels[0], frame, found.eye)
    _draw_spectrum(panels[1], frame)
    if found.eye and with_evidence:
        _draw_evidence(panels[2], found, found.eye)
    return figure


def _draw_regions(panel: Axes, frame: Frame, eye: Eye) -> None:
    panel.autoscale(False)
    if eye.mask.any():
        panel.contour(eye.mask, [0.5], colors="#ffffff", linewidths=0.6)
    for label, circle, colour in (("pupil", eye.pupil, "#56b4e9"), ("iris", eye.iris, "#2ecc71")):
        panel.add_patch(patches.Circle(circle[:2], circle.r, fill=False, color=colour, label=label))
    x, y, radius = eye.iris
    boxes = [
        ("IQF3", "#e69f00", occlusion.region_above_pupil(frame)),
        ("IQF13", "#cc79a7", (x - radius, y - radius, 2 * radius, 2 * radius)),
        *(
            (name, "#f0e442", (across - 32, down - 32, 64, 64))
            for name, (across, down) in zip(("IQF6-12", None), frame.patch_centres, strict=True)
        ),
    ]
    for name, colour, (left, top, width, height) in boxes:
        panel.add_patch(
            patches.Rectangle((left, top), width, height, fill=False, color=colour, ls="--", label=name)
        )
    panel.legend(loc="upper center", bbox_to_anchor=(0.5, -0.07), ncols=5, frameon=False, fontsize=9)


def _draw_spectrum(panel: Axes, frame: Frame) -> None:
    height, width = frame.pixels.shape
    windowed = (frame.pixels - frame.pixels.mean()) * np.outer(np.hanning(height), np.hanning(width))
    panel.imshow(
        np.log1p(np.abs(np.fft.fftshift(np.fft.fft2(windowed)))), extent=(-0.5, 0.5, 0.5, -0.5), cmap="magma"
    )
    for radius in motion.BAND:
        panel.add_patch(patches.Circle((0, 0), radius, fill=False, color="white", lw=0.8))
    across = np.radians(motion.main_direction(frame)[0] + 90)
    reach = np.array([-1, 1]) * motion.BAND[1]
    panel.plot(reach * np.cos(across), reach * np.sin(across), color="#56b4e9", lw=1)
    panel.set(title="Log spectrum; IQF5's band and strip", xlabel="cycles a pixel")


def _draw_evidence(panel: Axes, found: ImageMeasurement, eye: Eye) -> None:
    view = detector_view(found.image.pixels, eye.iris)
    extent = (-0.5, view.shape[1] - 0.5, view.shape[0] - 0.5, -0.5)
    panel.imshow(view, cmap="gray", vmin=0, vmax=255)
    evidence = evidence_map(found.image, eye, builtin_model().weights)
    reach = max(_LEAST_EVIDENCE_RANGE, float(np.abs(evidence).max()))
    shown = panel.imshow(
        evidence,
        cmap="RdBu_r",
        vmin=-reach,
        vmax=reach,
        alpha=0.45,
        extent=extent,
        interpolation="bicubic",
    )
    panel.axvline(EYE_SIDE - 0.5, color="black")
    panel.hlines(STRIP_LENGTH - 0.5, EYE_SIDE - 0.5, extent[1], color="black")
    panel.figure.colorbar(shown, ax=panel, shrink=0.7, label="log-odds of attack")
    result = check(found.image)
    verdict = result.verdict if result.score is None else f"{result.verdict}, score {result.score:.3f}"
    title = f"Built-in model: {verdict}" + (
        f", likely {result.likely_species}" if result.likely_species else ""
    )
    panel.set(
        title=title, xticks=[], yticks=[], xlabel="the eye; a strip from pupil to sclera; the surroundings"
    )
