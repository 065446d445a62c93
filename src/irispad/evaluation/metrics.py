"""From scores and a threshold to the rates of ISO/IEC 30107-3, with their intervals."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

import numpy as np
import polars as pl

from irispad.core.errors import InputError
from irispad.core.words import percent
from irispad.evaluation.classes import ClassScores, by_class
from irispad.evaluation.curve_points import bpcer_at_apcer, pooled_figures
from irispad.evaluation.result import Evaluation, SpeciesResult
from irispad.evaluation.score_formats import NonResponse
from irispad.evaluation.scores import BONA_FIDE, Scores
from irispad.learning.thresholds import passes

APCER_TARGETS = (0.1, 0.05, 0.01)
_MOST_GROUPS = 200


def measure_rates(
    scores: Scores,
    threshold: float,
    non_response: NonResponse = "attack",
    intervals: bool = True,
    seed: int = 0,
) -> Evaluation:
    """Every rate at `threshold`, which is on our scale, and the same for each value of a `by` column."""
    shown_bona_fide, shown_attacks, shown_species = by_class(scores.rows, intervals)
    bona_fide, attacks = shown_bona_fide.counted(non_response), shown_attacks.counted(non_response)
    counted = {name: shown.counted(non_response) for name, shown in shown_species.items()}
    species = {
        name: SpeciesResult(counted[name].rate(lambda values: passes(values, threshold)), apnrr)
        for name, shown in shown_species.items()
        if (apnrr := shown.rate(np.isnan))
    }
    counted = {name: members for name, members in counted.items() if len(members.scores)}
    both = len(bona_fide.scores) and counted
    evaluation = Evaluation(
        name=scores.name,
        bona_fide=len(shown_bona_fide.scores),
        attacks=len(shown_attacks.scores),
        threshold=scores.source_threshold(threshold),
        non_response=non_response,
        species=species,
        scores=scores,
        ordered={name: members.ordered for name, members in {BONA_FIDE: bona_fide, **counted}.items()},
        bpcer=bona_fide.rate(lambda values: ~passes(values, threshold)),
        apcer_pooled=attacks.rate(lambda values: passes(values, threshold)),
        bpnrr=shown_bona_fide.rate(np.isnan),
        apnrr=shown_attacks.rate(np.isnan),
        elapsed_ms=_timing(scores.rows),
        by={
            value: measure_rates(group, threshold, non_response, intervals, seed)
            for value, group in _groups(scores)
        },
        **_worst(species),
        **(
            _curve_figures(scores, bona_fide, attacks, list(counted.values()), threshold, seed)
            if both
            else {}
        ),
    )
    return replace(evaluation, notes=(*scores.notes, *_caveats(evaluation, intervals)))


def _groups(scores: Scores) -> Iterable[tuple[str, Scores]]:
    if "by" not in scores.rows.columns:
        return []
    if (count := scores.rows["by"].n_unique()) > _MOST_GROUPS:
        raise InputError(scores.name, f"--by would give {count:,} groups, and the limit is {_MOST_GROUPS}")
    parts = scores.rows.partition_by("by", as_dict=True, include_key=False)
    named = sorted(((value or "(empty)", rows) for (value,), rows in parts.items()), key=lambda part: part[0])
    return [(value, replace(scores, name=value, rows=rows, notes=())) for value, rows in named]


def _worst(species: dict[str, SpeciesResult]) -> dict[str, Any]:
    rates = {name: found.apcer for name, found in species.items() if found.apcer}
    if not rates:
        return {}
    name = max(rates, key=lambda each: rates[each].value)
    worst = rates[name]
    if worst.interval:
        highest = max(rate.interval[1] for rate in rates.values() if rate.interval)
        worst = replace(worst, interval=(worst.interval[0], highest))
    return {"apcer": worst, "worst_species": name}


def _curve_figures(
    scores: Scores,
    bona_fide: ClassScores,
    attacks: ClassScores,
    species: list[ClassScores],
    threshold: float,
    seed: int,
) -> dict[str, Any]:
    figures = pooled_figures(bona_fide, attacks, threshold, seed)
    return figures | {
        "eer_threshold": scores.source_threshold(figures["eer_threshold"]),
        "bpcer_at_apcer": {target: bpcer_at_apcer(bona_fide, species, target) for target in APCER_TARGETS},
    }


def _timing(rows: pl.DataFrame) -> dict[str, float] | None:
    times = rows["elapsed_ms"].to_numpy() if "elapsed_ms" in rows.columns else np.empty(0)
    # An unreadable file is written with no time spent.
    if not len(times := times[np.isfinite(times) & (times > 0)]):
        return None
    median, p95, longest = np.quantile(times, [0.5, 0.95, 1]).tolist()
    return {"mean": float(times.mean()), "median": median, "p95": p95, "max": longest}


def _caveats(found: Evaluation, intervals: bool) -> list[str]:
    notes = []
    if found.auroc and found.auroc.value < 0.5:
        notes.append("AUROC is under 0.5: check the direction of the scores (--higher) and the labels.")
    if found.bpcer_at_apcer:
        fewest, name = min((len(scores), name) for name, scores in found.ordered.items() if name != BONA_FIDE)
        if unmet := [percent(target) for target in APCER_TARGETS if fewest * target < 1 - 1e-9]:
            notes.append(
                f"Too few attacks to show an APCER of {' or '.join(unmet)} ({name}: {fewest}). "
                "BPCER there is at the threshold that passes none of them, and may be far too low."
            )
    rows = found.scores.rows
    named = [pl.col(name).is_null() for name in ("subject", "instrument") if name in rows.columns]
    alone = rows.select(pl.all_horizontal(named).sum()).item() if named else rows.height
    if intervals and alone:
        notes.append(
            f"{alone:,} of {rows.height:,} rows name no subject or instrument, so intervals take "
            "them as independent. If people or artefacts recur among them, the intervals are too narrow."
        )
    return notes
