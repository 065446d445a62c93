"""What an evaluation found, and its forms for programs."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from irispad.core.arrays import Floats
from irispad.evaluation.score_formats import NonResponse
from irispad.evaluation.scores import SIMULATED, Scores

RATES = ("bpcer", "apcer", "apcer_pooled", "bpnrr", "apnrr", "eer", "auroc", "ace", "acr")
CSV_COLUMNS = (
    "input",
    "group",
    "metric",
    "species",
    "value",
    "low",
    "high",
    "errors",
    "total",
    "test_result",
)


def hundredths(rate: float) -> str:
    """A fraction in percent with two decimals, or more where it would otherwise look like none or all."""
    nearest = min(rate, 1 - rate)
    digits = 2 if nearest < 1e-12 else max(2, math.ceil(-math.log10(100 * nearest)))
    return f"{100 * rate:.{digits}f}"


@dataclass(frozen=True)
class Estimate:
    """A fraction, with its 95 % interval and the counts behind it."""

    value: float
    interval: tuple[float, float] | None = None
    errors: int | None = None
    total: int | None = None
    halves: Mapping[str, "Estimate"] = field(default_factory=dict)
    """The two rates of which this is the mean, which hold its counts."""

    @classmethod
    def of(cls, errors: int, total: int) -> "Estimate":
        return cls(errors / total, None, errors, total)

    def counts(self) -> dict[str, Any] | None:
        if self.total is None:
            return {name: half.counts() for name, half in self.halves.items()} or None
        return {"errors": self.errors, "total": self.total}

    def __float__(self) -> float:
        return self.value

    def __str__(self) -> str:
        return f"{hundredths(self.value)} %"


@dataclass(frozen=True)
class SpeciesResult:
    apcer: Estimate | None
    """None if non-responses are excluded and nothing else is left."""
    apnrr: Estimate


@dataclass(frozen=True)
class Evaluation:
    """Rates by the definitions of ISO/IEC 30107-3. One that the scores cannot give is None."""

    name: str
    bona_fide: int
    attacks: int
    threshold: float
    """On the scale of the source's scores."""
    non_response: NonResponse
    species: Mapping[str, SpeciesResult]
    scores: Scores = field(repr=False)
    ordered: Mapping[str, Floats] = field(repr=False)
    """Each class's sorted scores, as the rates counted them."""
    bpcer: Estimate | None = None
    apcer: Estimate | None = None
    """Of `worst_species`. Its interval reaches as high as that of any species."""
    worst_species: str | None = None
    apcer_pooled: Estimate | None = None
    bpnrr: Estimate | None = None
    apnrr: Estimate | None = None
    eer: Estimate | None = None
    """Against pooled APCER, like `auroc`, `ace` and `acr`."""
    eer_threshold: float | None = None
    auroc: Estimate | None = None
    ace: Estimate | None = None
    acr: Estimate | None = None
    bpcer_at_apcer: Mapping[float, Estimate] = field(default_factory=dict)
    """Where no species passes more often than the key."""
    d_prime: float | None = None
    elapsed_ms: Mapping[str, float] | None = None
    threshold_source: str = "given"
    notes: tuple[str, ...] = ()
    by: Mapping[str, "Evaluation"] = field(default_factory=dict)

    @property
    def test_result(self) -> bool | None:
        """False if model or threshold were fitted on these subjects or files; None if that is not known."""
        return False if self.scores.overlaps else self.scores.unseen or None

    @property
    def simulated(self) -> bool:
        return any(name.endswith(SIMULATED) for name in self.species)

    def rates(self) -> dict[str, Estimate | None]:
        return {name: getattr(self, name) for name in RATES}

    def to_dict(self) -> dict[str, Any]:
        """The keys of `irispad evaluate --json`."""
        rates, at_apcer = self.rates(), {f"{key:g}": rate for key, rate in self.bpcer_at_apcer.items()}
        species = {self._plain(name): (name, found) for name, found in self.species.items()}

        def each(part: str) -> dict[str, Any]:
            def of(rate: Estimate | None) -> Any:
                if rate and part == "counts":
                    return rate.counts()
                return rate and (rate.value if part == "value" else rate.interval and list(rate.interval))

            by_species = {
                key: {"apcer": of(found.apcer), "apnrr": of(found.apnrr)}
                for key, (_, found) in species.items()
            }
            nested = {"species": by_species, "bpcer_at_apcer": {k: of(rate) for k, rate in at_apcer.items()}}
            return {name: of(rate) for name, rate in rates.items()} | nested

        values = each("value")
        for key, (name, found) in species.items():
            values["species"][key] |= {"attacks": found.apnrr.total, "simulated": name.endswith(SIMULATED)}
        return {
            "input": self.name,
            "bona_fide": self.bona_fide,
            "attacks": self.attacks,
            "threshold": self.threshold,
            **values,
            "worst_species": self.worst_species and self._plain(self.worst_species),
            "eer_threshold": self.eer_threshold,
            "d_prime": self.d_prime,
            "intervals": each("interval"),
            "counts": each("counts"),
            "elapsed_ms": self.elapsed_ms,
            "non_response": self.non_response,
            "higher": "bona_fide" if self.scores.negated else "attack",
            "threshold_source": self.threshold_source,
            "simulated": self.simulated,
            "test_result": self.test_result,
            "overlaps": list(self.scores.overlaps),
            "notes": list(self.notes),
            **({"by": {value: group.to_dict() for value, group in self.by.items()}} if self.by else {}),
        }

    def _plain(self, species: str) -> str:
        """A species' key in JSON, which has a flag for simulation, unless the real one needs that key."""
        plain = species.removesuffix(SIMULATED)
        return species if plain in self.species else plain

    def csv_rows(self) -> Iterator[dict[str, object]]:
        """One row a figure, under `CSV_COLUMNS`."""
        for group, found in {"": self, **self.by}.items():
            pooled = "some simulated" if found.simulated else None
            figures = [
                ("threshold", None, Estimate(found.threshold)),
                *(
                    (
                        name,
                        {"apcer": found.worst_species, "bpcer": None, "bpnrr": None}.get(name, pooled),
                        rate,
                    )
                    for name, rate in found.rates().items()
                ),
                *((f"bpcer_at_apcer_{key:g}", pooled, rate) for key, rate in found.bpcer_at_apcer.items()),
                *(("species_apcer", name, each.apcer) for name, each in found.species.items()),
                *(("species_apnrr", name, each.apnrr) for name, each in found.species.items()),
                ("d_prime", pooled, None if found.d_prime is None else Estimate(found.d_prime)),
                *((f"{name}_ms", None, Estimate(ms)) for name, ms in (found.elapsed_ms or {}).items()),
            ]
            for metric, species, rate in figures:
                if rate:
                    numbers = (rate.value, *(rate.interval or (None, None)), rate.errors, rate.total)
                    cells = (self.name, group, metric, species, *numbers, self.test_result)
                    yield dict(zip(CSV_COLUMNS, cells, strict=True))
