"""DET curves and score histograms."""

from collections.abc import Iterator, Mapping
from itertools import cycle, islice
from typing import TYPE_CHECKING

import numpy as np

from irispad.core.arrays import Floats
from irispad.evaluation.result import Evaluation
from irispad.evaluation.scores import BONA_FIDE
from irispad.learning import curves

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

# Okabe and Ito's colours, which stay apart for colour-blind readers.
COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#555555")
_DASHES = ("-", "--", ":", "-.")
_TICKS = (1e-5, 1e-4, 0.001, 0.01, 0.05, 0.2, 0.5, 0.8, 0.95)
_POINTS = 600
_BINS = 40
_LONGEST_LABEL, _MOST_LABELS = 44, 12


def styles(first: int = 0) -> Iterator[tuple[str, str]]:
    """Colours with dashes, without end."""
    return islice(cycle((colour, dash) for dash in _DASHES for colour in COLOURS), first, None)


def add_legend(axes: "Axes") -> None:
    """A legend of what was drawn with a `gid`, since labels would lose names that begin with `_`."""
    named = [artist for artist in axes.get_children() if artist.get_gid()][:_MOST_LABELS]
    names = [str(artist.get_gid()) for artist in named]
    labels = [name if len(name) <= _LONGEST_LABEL else f"...{name[-_LONGEST_LABEL:]}" for name in names]
    across = 2 if max(map(len, labels), default=0) <= _LONGEST_LABEL * 0.6 else 1
    axes.figure.legend(named, labels, loc="outside lower center", ncols=across, frameon=False)


def draw_det(
    pairs: Mapping[str, tuple[Floats, Floats, float]], figure: "Figure", first_style: int = 0
) -> None:
    """One curve for each pair of sorted bona fide and attack scores, with a dot at its threshold."""
    from scipy.special import ndtr, ndtri

    most = max(len(scores) for live, fake, _ in pairs.values() for scores in (live, fake))
    least, top = float(np.clip(0.5 / most, 0.7 * _TICKS[0], 0.005)), 0.96
    axes = figure.subplots()
    for (name, (live, fake, threshold)), (colour, dash) in zip(
        pairs.items(), styles(first_style), strict=False
    ):
        levels = [curves.spread_ranks(scores, _POINTS) for scores in (live, fake)]
        thresholds = np.unique(np.concatenate([*levels, [curves.threshold_above([live, fake])]]))
        rates = np.clip(curves.error_rates(live, fake, thresholds), least, 1 - least)
        axes.plot(*rates, color=colour, linestyle=dash, linewidth=1.6, gid=name)
        point = np.clip(curves.error_rates(live, fake, threshold), least, top)
        axes.plot(*point, "o", color=colour, markeredgecolor="white", markersize=7, clip_on=False, zorder=5)
    axes.plot([least, top], [least, top], color="#bbbbbb", linewidth=0.8, zorder=0)
    deviates = (lambda rate: ndtri(np.clip(rate, 1e-9, 1 - 1e-9)), ndtr)
    axes.set_xscale("function", functions=deviates)
    axes.set_yscale("function", functions=deviates)
    ticks = [tick for tick in _TICKS if tick >= least]
    for axis in axes.xaxis, axes.yaxis:
        axis.set_ticks(ticks, [f"{100 * tick:g}" for tick in ticks])
    # A little past the floor, so that a curve along it stays in sight.
    limits = 0.85 * least, top
    axes.set(
        xlim=limits, ylim=limits, xlabel="APCER: attacks passed (%)", ylabel="BPCER: bona fide stopped (%)"
    )
    add_legend(axes)


def draw_histograms(found: Evaluation, figure: "Figure") -> None:
    """Each class's scores on the source's scale, as shares of that class."""
    sign = -1 if found.scores.negated else 1
    classes = {name: scores for name, all_ in found.ordered.items() if len(scores := curves.answered(all_))}
    ends = [sign * scores[end] for scores in classes.values() for end in (0, -1)]
    edges = np.histogram_bin_edges([*ends, found.threshold], _BINS)
    axes = figure.subplots()
    for (name, scores), (colour, dash) in zip(classes.items(), styles(), strict=False):
        shares = 100 * np.histogram(sign * scores, edges)[0] / len(scores)
        axes.stairs(shares, edges, color=colour, fill=True, alpha=0.15)
        label = "bona fide" if name == BONA_FIDE else name
        axes.stairs(shares, edges, color=colour, linestyle=dash, linewidth=1.4, gid=label)
    axes.axvline(found.threshold, color="#222222", linestyle="--", linewidth=1, gid="threshold")
    # The few scores on the wrong side matter most, and a linear axis would flatten them.
    axes.set_yscale("function", functions=(lambda share: np.sqrt(np.maximum(share, 0)), np.square))
    axes.set_yticks([tick for tick in (0, 1, 5, 10, 20, 40, 70, 100) if tick <= axes.get_ylim()[1]])
    axes.set_ylim(bottom=0)
    meaning = "bona fide" if found.scores.negated else "attack"
    axes.set(xlabel=f"Score (higher means {meaning})", ylabel="Share of the class (%, square-root scale)")
    add_legend(axes)
