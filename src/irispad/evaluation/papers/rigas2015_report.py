"""The findings of `reproduce rigas2015` as a report."""

from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from irispad.core.words import counted
from irispad.evaluation.papers import published
from irispad.evaluation.papers.common_report import default_name, paper_report, spread_text
from irispad.evaluation.papers.published import RIGAS_RATES, RIGAS_SCENARIOS
from irispad.evaluation.papers.rigas2015 import ROC_APCER, Findings, Scenario, Spread, Sweep, SweepPoint
from irispad.evaluation.report.document import ABSENT, Chart, Report, Section, Table
from irispad.evaluation.report.figures import add_legend, styles
from irispad.evaluation.result import hundredths

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_SWEEPS: dict[Sweep, tuple[str, str, str]] = {
    "duration": (
        "Fig. 8: duration",
        "Seconds",
        "Each recording's start is kept; the last row uses all of it.",
    ),
    "rate": (
        "Fig. 9: sampling rate",
        "Hz",
        "The nearest sample is kept, unfiltered. The paper states its worst case, shown here at 15 Hz.",
    ),
    "noise": ("Fig. 10: added noise", "Degrees", "The standard deviation of Gaussian noise on each axis."),
}
_HEADINGS = [rate.upper() for rate in RIGAS_RATES]


def report(findings: Findings) -> Report:
    experiment = findings.experiment
    summary = [
        *(_in_words(findings, scenario) for scenario in findings.scenarios),
        f"These are means, with deviations in brackets, of {counted(findings.repeats, 'random split')} into "
        "halves that keep subjects apart. On ETPAD v2 the paper reports 95.4 % for SAS-I, 96.5 % for SAS-II.",
    ]
    x, y = findings.live_position_deg
    position = (
        f"The median bona fide position is {x:.2f}, {y:.2f} degrees. Positions are used as they are; "
        "if that is not near 0, 0, they are not relative to the target, which --target mends."
    )
    roc = Chart(
        "Fig. 7: ROC curves",
        partial(_draw_roc, findings),
        "Means over the subject-disjoint halves.",
        (6, 4.6),
    )
    sections = [
        Section("Table 1: d' of each feature", [_table_1(findings)]),
        Section("Table 2: detection rates", [_table_2(findings), roc], [position, *experiment.notes()]),
        *(_sweep(findings, sweep) for sweep in _SWEEPS),
    ]
    title = "Rigas and Komogortsev 2015: liveness from eye movements"
    return paper_report(title, "ETPAD v2", experiment, summary, sections, findings.first_split)


def _in_words(findings: Findings, scenario: Scenario) -> str:
    acr = {name: spread_text(outcome.rates["acr"]) for name, outcome in scenario.outcomes.items()}
    ours = f", and of {default_name(findings.experiment)} {acr['default']} %" if "default" in acr else ""
    return (
        f"{scenario.name}: the share of right decisions (ACR) of the paper's method was "
        f"{acr['subject_disjoint']} %{ours}."
    )


def _table_1(findings: Findings) -> Table:
    header = [
        *(it.name for it in findings.scenarios),
        *(f"Published {name}" for name in RIGAS_SCENARIOS.values()),
    ]
    rows = []
    for feature, pair in published.RIGAS_TABLE_1.items():
        values = [*(it.d_prime[feature] for it in findings.scenarios), *pair]
        rows.append([feature, *(ABSENT if value is None else f"{value:.2f}" for value in values)])
    return Table("", ["Feature", *header], rows)


def _cells(rates: Spread) -> list[str]:
    return [spread_text(rates[rate]) for rate in RIGAS_RATES]


def _table_2(findings: Findings) -> Table:
    methods = {"subject_disjoint": "rigas2015, subjects kept apart", "any_half": "rigas2015, subjects mixed"}
    if findings.experiment.default:
        methods["default"] = f"{default_name(findings.experiment)}, subjects kept apart"
    rows = [
        [it.name, name, *_cells(it.outcomes[key].rates)]
        for it in findings.scenarios
        for key, name in methods.items()
    ]
    for year, scenarios in published.RIGAS_TABLE_2.items():
        for species, pairs in scenarios.items():
            cells = (f"{mean:.1f} ({deviation:.1f})" for mean, deviation in pairs)
            rows.append([f"{RIGAS_SCENARIOS[species]} (ETPAD v2)", f"published, {year} method", *cells])
    note = (
        f"Percent: mean (deviation) of {counted(findings.repeats, 'random split')} into halves. The paper "
        "does not say that it kept subjects apart; with subjects mixed, the figures are not a test result. "
        "Each classifier decides at its own boundary, a score of 0.5. "
        "The paper's NPCER is BPCER. It does not describe the 2014 method, whose figures are only quoted."
    )
    return Table("", ["Scenario", "Method", *_HEADINGS], rows, note, words=2)


def _means(point: SweepPoint) -> list[float]:
    return [point.rates[rate]["mean"] or 0.0 for rate in RIGAS_RATES]


def _sweep(findings: Findings, sweep: Sweep) -> Section:
    title, unit, reading = _SWEEPS[sweep]
    rows = [
        [it.name, f"{point.value:g}", *map(hundredths, [*_means(point), point.without_units])]
        for it in findings.scenarios
        for point in it.sweeps[sweep]
    ]
    for value, scenarios in _stated(sweep):
        for species, rates in scenarios.items():
            cells = (f"{rate:.1f}" for rate in rates)
            rows.append([f"{RIGAS_SCENARIOS[species]}, published", f"{value:g}", *cells, ABSENT])
    note = f"{reading} Means in percent. No unit: I-VT found none, so the recording counted as one."
    chart = Chart(
        "", partial(_draw_sweep, findings, sweep), "Bands are one deviation over the halves.", (9.6, 3.3)
    )
    return Section(title, [chart, Table("", ["Scenario", unit, *_HEADINGS, "No unit"], rows, note)])


def _stated(sweep: Sweep) -> list[tuple[float, dict[str, tuple[float, float, float, float]]]]:
    return [(value, rows) for (name, value), rows in published.RIGAS_SWEEPS.items() if name == sweep]


def _draw_roc(findings: Findings, figure: "Figure") -> None:
    axes, lowest = figure.subplots(), 90.0
    for it, (colour, _) in zip(findings.scenarios, styles(), strict=False):
        drawn = {"rigas2015": ("subject_disjoint", "-")}
        if findings.experiment.default:
            drawn[findings.experiment.default.method.name] = ("default", "--")
        for name, (key, dash) in drawn.items():
            passed = 100 * it.outcomes[key].roc
            axes.plot(100 * ROC_APCER, passed, dash, color=colour, gid=f"{name}, {it.name}")
            lowest = min(lowest, float(np.interp(0.02, ROC_APCER, passed)))
    for (species, name), marker in zip(RIGAS_SCENARIOS.items(), "xP", strict=True):
        eer = published.RIGAS_TABLE_2["2015"][species][-1][0]
        axes.plot(eer, 100 - eer, marker, color="#222222", gid=f"published EER, {name}")
    axes.set(xlabel="APCER: attacks passed (%)", ylabel="Bona fide passed (%)")
    axes.set(xlim=(-0.3, max(20, 100 - lowest)), ylim=(lowest - 2, 100.5))
    add_legend(axes)


def _draw_sweep(findings: Findings, sweep: Sweep, figure: "Figure") -> None:
    panels = figure.subplots(1, len(RIGAS_RATES))
    for index, (axes, rate) in enumerate(zip(panels, RIGAS_RATES, strict=True)):
        for it, (colour, dash) in zip(findings.scenarios, styles(), strict=False):
            values = [point.value for point in it.sweeps[sweep]]
            mean, deviation = (
                100 * np.array([point.rates[rate][part] or 0.0 for point in it.sweeps[sweep]])
                for part in ("mean", "std")
            )
            axes.plot(values, mean, marker=".", linestyle=dash, color=colour, gid=it.name)
            axes.fill_between(
                values,
                *np.clip([mean - deviation, mean + deviation], 0, 100),
                color=colour,
                alpha=0.12,
                linewidth=0,
            )
        for value, scenarios in _stated(sweep):
            for (species, rates), marker in zip(scenarios.items(), "xP", strict=True):
                axes.plot(
                    value, rates[index], marker, color="#222222", gid=f"published, {RIGAS_SCENARIOS[species]}"
                )
        if sweep == "rate":
            axes.set_xscale("log")
            axes.set_xticks([15, 75, 250, 1000], ["15", "75", "250", "1000"])
            axes.minorticks_off()
        axes.set(title=f"{rate.upper()} (%)", xlabel=_SWEEPS[sweep][1])
    add_legend(panels[0])
