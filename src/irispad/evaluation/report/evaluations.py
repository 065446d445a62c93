"""Evaluations as the sections of a report."""

from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from irispad.core.arrays import Floats
from irispad.core.words import percent
from irispad.evaluation.metrics import APCER_TARGETS
from irispad.evaluation.report import wording
from irispad.evaluation.report.document import ABSENT, Cell, Chart, Pictures, Report, Section, Table
from irispad.evaluation.report.figures import draw_det, draw_histograms
from irispad.evaluation.result import Estimate, Evaluation, hundredths
from irispad.evaluation.scores import BONA_FIDE, SIMULATED
from irispad.learning.thresholds import passes

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_DET_NOTE = (
    "Normal-deviate axes; lower left is better. A dot marks the threshold. A rate of 0 lies at the edge."
)
_COMPARED = {"BPCER": "bpcer", "APCER, worst": "apcer", "APCER, pooled": "apcer_pooled", "EER": "eer"}


def evaluation_report(
    evaluations: Sequence[Evaluation], facts: Sequence[tuple[str, str]] = (), repeated: bool = False
) -> Report:
    """`repeated` evaluations are random splits of one dataset, of which the mean is what counts."""
    named = _short_names(evaluations)
    sections = [comparison(named, repeated)] if len(named) > 1 else []
    sections += [details(name, found, brief=not repeated) for name, found in named.items()]
    if repeated and len(named) > 1:
        bpcer, apcer = (mean_and_deviation(_values(evaluations, key)) for key in ("bpcer", "apcer"))
        summary = [
            f"Over {len(named)} random splits that keep subjects apart, BPCER was {bpcer} % and the worst "
            f"species' APCER {apcer} % (mean, and deviation in brackets)."
        ]
    else:
        summary = [
            f"{name}. {wording.summary(found)}" if len(named) > 1 else wording.summary(found)
            for name, found in named.items()
        ]
    summary.append(wording.conventions(evaluations))
    return Report(
        "Presentation attack detection: error rates", wording.warnings(evaluations), summary, sections, facts
    )


def _short_names(evaluations: Sequence[Evaluation]) -> dict[str, Evaluation]:
    names = [found.name for found in evaluations]
    short = [Path(name).name for name in names]
    if len(set(short)) == len(short):
        names = short
    elif len(set(names)) < len(names):
        names = [f"{name} ({number})" for number, name in enumerate(names, 1)]
    return dict(zip(names, evaluations, strict=True))


def mean_and_deviation(rates: Sequence[float] | Floats) -> str:
    """`4.70 (0.80)`, in percent."""
    if not len(rates):
        return ABSENT
    return hundredths(float(np.mean(rates))) + (
        f" ({100 * np.std(rates, ddof=1):.2f})" if len(rates) > 1 else ""
    )


def _values(evaluations: Sequence[Evaluation], key: str) -> list[float]:
    return [rate.value for found in evaluations if (rate := found.rates()[key])]


def _cell(rate: Estimate | None) -> Cell | str:
    detail = rate and "\n".join(filter(None, [wording.counts_text(rate, "\n"), wording.interval_text(rate)]))
    return Cell(str(rate), detail or "") if rate else ABSENT


def _area(rate: Estimate) -> tuple[str, str]:
    return f"{rate.value:.4f}", " to ".join(f"{end:.4f}" for end in rate.interval or ())


def _side_by_side(title: str, heading: str, named: Mapping[str, Evaluation], repeated: bool = False) -> Table:
    rows: list[list[str | Cell]] = [
        [
            name + " (simulated attacks)" * (found.simulated and "simulated" not in name),
            f"{found.bona_fide:,}",
            f"{found.attacks:,}",
            *(_cell(found.rates()[key]) for key in _COMPARED.values()),
            Cell(*_area(found.auroc)) if found.auroc else ABSENT,
        ]
        for name, found in named.items()
    ]
    note = ""
    if repeated:
        means = (f"{mean_and_deviation(_values(list(named.values()), key))} %" for key in _COMPARED.values())
        rows.append(["mean (deviation)", "", "", *means, ""])
        note = "The splits share their data, so the deviation is no confidence interval."
    return Table(title, [heading, "Bona fide", "Attacks", *_COMPARED, "AUROC"], rows, note)


def _curve(found: Evaluation, species: Sequence[str]) -> tuple[Floats, Floats, float]:
    attacks = np.sort(np.concatenate([found.ordered[name] for name in species]))
    return found.ordered[BONA_FIDE], attacks, found.scores.own_threshold(found.threshold)


def _species(found: Evaluation) -> list[str]:
    return [name for name in found.ordered if name != BONA_FIDE]


def _pooled_det(title: str, named: Mapping[str, Evaluation]) -> list[Chart]:
    drawn = {name: found for name, found in named.items() if found.eer}

    def draw(figure: "Figure") -> None:
        draw_det({name: _curve(found, _species(found)) for name, found in drawn.items()}, figure)

    return [Chart(title, draw, _DET_NOTE, (6.0, 4.4 + 0.2 * min(len(drawn), 12)))] if drawn else []


def comparison(named: Mapping[str, Evaluation], repeated: bool = False) -> Section:
    """Several evaluations side by side, each at its own threshold."""
    notes = [note for found in named.values() for note in found.notes] if repeated else []
    everywhere = [note for note in dict.fromkeys(notes) if notes.count(note) == len(named)]
    table = _side_by_side("", "Input", named, repeated)
    return Section("Side by side", [table, *_pooled_det("DET curves, species pooled", named)], everywhere)


def details(title: str, found: Evaluation, brief: bool = True) -> Section:
    """Everything about one evaluation."""
    blocks: list[Table | Chart | Pictures] = [_conditions(found), _rates(found)]
    if found.eer:

        def by_species(figure: "Figure") -> None:
            draw_det({name: _curve(found, [name]) for name in _species(found)}, figure, first_style=1)

        blocks.append(Chart("DET curve of each species", by_species, _DET_NOTE))
    blocks.append(Chart("Scores by species", partial(draw_histograms, found), "Non-responses have no score."))
    if found.by:
        blocks += [
            _side_by_side("Breakdown", "Group", found.by),
            *_pooled_det("DET curve of each group", found.by),
        ]
    return Section(title, [*blocks, *_worst_errors(found)], found.notes, brief)


def _conditions(found: Evaluation) -> Table:
    rule = "at or above it is " + ("bona fide" if found.scores.negated else "an attack")
    rows = [
        ("Presentations", f"{found.bona_fide:,} bona fide, {found.attacks:,} attacks"),
        ("Threshold", f"{found.threshold:.8g} ({found.threshold_source}); a score {rule}"),
        ("Standing", wording.standing(found)),
    ]
    times = found.elapsed_ms
    timing = times and ", ".join(f"{name} {ms:,.1f} ms" for name, ms in times.items())
    return Table("", (), [*rows, ("Processing time", timing or "not recorded")], words=2)


def _rates(found: Evaluation) -> Table:
    several, mark = len(found.species) > 1, SIMULATED * found.simulated
    rates: list[tuple[str, Estimate | None]] = [
        ("BPCER", found.bpcer),
        *([(f"APCER, worst: {found.worst_species}", found.apcer)] * several),
        *((f"APCER, {name}", each.apcer) for name, each in found.species.items()),
        *([(f"APCER, pooled{mark}", found.apcer_pooled)] * several),
        ("BPNRR", found.bpnrr),
        *((f"APNRR, {name}", each.apnrr) for name, each in found.species.items()),
        *((f"BPCER at APCER {percent(at)}{mark}", found.bpcer_at_apcer.get(at)) for at in APCER_TARGETS),
        (f"EER{mark}", found.eer),
        (f"ACE{mark}", found.ace),
        (f"ACR{mark}", found.acr),
    ]
    rows = [
        [name, str(rate), wording.counts_text(rate), wording.interval_text(rate)]
        for name, rate in rates
        if rate
    ]
    if found.auroc:
        value, interval = _area(found.auroc)
        rows.append([f"AUROC{mark}", value, "", interval])
    if found.d_prime is not None:
        rows.append([f"d'{mark}", f"{found.d_prime:.2f}", "", ""])
    note = "EER and ACE count the bona fide stopped, then the attacks passed." * bool(found.eer)
    if several and found.eer:
        note += " They, ACR, AUROC and d' pool the species. BPCER at an APCER holds every species to it."
    return Table("", ["Measure", "Value", "Count", "95 % interval"], rows, note)


def _worst_errors(found: Evaluation) -> list[Table | Pictures]:
    scores = found.scores
    passed = passes(scores.extremes["score"].to_numpy(), scores.own_threshold(found.threshold))
    attacks = (scores.extremes["species"] != BONA_FIDE).to_numpy()
    errors = [
        *scores.extremes.filter(attacks & passed).rows(),
        *scores.extremes.filter(~attacks & ~passed).rows(),
    ]
    rows = [
        [
            name or "(unnamed)",
            f"{species}: passed" if species else "bona fide: stopped",
            f"{-score if scores.negated else score:.6g}",
        ]
        for name, species, score in errors
    ]
    note = "The errors farthest from the threshold, up to ten of each kind. Non-responses are not listed."
    shown = [(f"{name} ({what})", scores.folder / name) for name, what, _ in rows]
    table = Table("Worst errors", ["File", "Error", "Score"], rows, note, words=2, brief=False)
    return [table, Pictures(shown)] if rows else []
