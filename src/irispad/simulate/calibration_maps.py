"""Simulated calibration maps, after Fig. 3 of Rigas and Komogortsev 2015."""

from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

from irispad.core.files import atomic_write
from irispad.simulate.gaze_attacks import Attacker


def plot_calibration_maps(path: Path, seed: int = 0) -> None:
    """Draw the pupil-glint vectors at the nine targets for six attackers, bare-eyed and through a print."""
    rng = np.random.default_rng(seed)
    figure = Figure(figsize=(12, 7), layout="constrained")
    panels = figure.subplots(2, 3, sharex=True, sharey=True)
    for panel in panels.flat:
        attacker = Attacker.random(rng)
        for calibration, style, label in (
            (attacker.bare, "bo", "bare eye"),
            (attacker.covered, "rx", "print"),
        ):
            panel.plot(*calibration.vectors, style, mfc="none", label=label)
            grid = calibration.vectors.reshape(2, 3, 3)
            for lines in (grid, grid.transpose(0, 2, 1)):
                panel.plot(*lines, color=style[0], lw=0.6, alpha=0.35)
        paper = attacker.paper
        panel.set(
            title=f"hole {2 * paper.hole_radius_mm:.1f} mm wide, {paper.gap_mm:.1f} mm from the eye", aspect=1
        )
    figure.suptitle("Simulated nine-point calibration maps")
    figure.supxlabel("pupil minus glint, right (mm)")
    figure.supylabel("pupil minus glint, up (mm)")
    figure.legend(*panel.get_legend_handles_labels(), loc="outside upper right", ncols=2, frameon=False)
    with atomic_write(path) as stream:
        figure.savefig(stream, format="png", dpi=100)
