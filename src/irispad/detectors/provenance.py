"""What a model was fitted on, and the rates measured while fitting it."""

import hmac
import secrets
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any, Literal, Self, TypeAlias, get_args

from irispad.learning.rates import Rate

Origin: TypeAlias = Literal["real", "simulated"]
Target: TypeAlias = Literal["bpcer", "apcer", "threshold"]


@dataclass(frozen=True)
class Fingerprints:
    """Salted hashes of the training subjects and files: they show an overlap without listing anyone."""

    salt: str
    subjects: frozenset[str]
    files: frozenset[str]

    @classmethod
    def of(cls, subjects: Iterable[str], file_digests: Iterable[str]) -> Self:
        salt = secrets.token_hex(16)
        return cls(
            salt,
            frozenset(_salted(salt, subject) for subject in subjects),
            frozenset(_salted(salt, digest) for digest in file_digests),
        )

    def has_subject(self, subject: str) -> bool:
        return _salted(self.salt, subject) in self.subjects

    def has_file(self, file_digest: str) -> bool:
        return _salted(self.salt, file_digest) in self.files


def _salted(salt: str, text: str) -> str:
    return hmac.digest(salt.encode(), text.encode(errors="backslashreplace"), "sha256")[:8].hex()


@dataclass(frozen=True)
class SpeciesRate:
    """The left-out APCER of one species. Real and simulated attacks are never pooled."""

    species: str
    origin: Origin
    apcer: Rate | None
    """None when too few subjects had such attacks for any to be left out."""


@dataclass(frozen=True)
class Provenance:
    """Everything about a model that does not change its scores."""

    bona_fide: int
    subjects: int | None
    """None when the dataset did not name its subjects."""
    target: Target
    target_rate: float
    expected_bpcer: float
    """The false-reject rate that the data backs for new subjects."""
    bpcer: Rate
    species: tuple[SpeciesRate, ...]
    fingerprints: Fingerprints
    seed: int
    notes: tuple[str, ...] = ()

    @property
    def attacks(self) -> str:
        """`real`, `simulated` or `real and simulated`."""
        return " and ".join(sorted({rate.origin for rate in self.species}))

    @classmethod
    def from_dict(cls, saved: Mapping[str, Any]) -> Self:
        """The inverse of `dataclasses.asdict`, after a trip through JSON."""
        prints = saved["fingerprints"]
        return cls(
            bona_fide=int(saved["bona_fide"]),
            subjects=None if saved["subjects"] is None else int(saved["subjects"]),
            target=_one_of(saved["target"], Target),
            target_rate=float(saved["target_rate"]),
            expected_bpcer=float(saved["expected_bpcer"]),
            bpcer=_rate(saved["bpcer"]),
            species=tuple(
                SpeciesRate(
                    str(rate["species"]),
                    _one_of(rate["origin"], Origin),
                    None if rate["apcer"] is None else _rate(rate["apcer"]),
                )
                for rate in saved["species"]
            ),
            fingerprints=Fingerprints(
                str(prints["salt"]), frozenset(prints["subjects"]), frozenset(prints["files"])
            ),
            seed=int(saved["seed"]),
            notes=tuple(map(str, saved["notes"])),
        )


def _rate(saved: Mapping[str, Any]) -> Rate:
    rate = Rate(int(saved["errors"]), int(saved["total"]), float(saved["low"]), float(saved["high"]))
    if not (0 <= rate.errors <= rate.total and rate.total):
        raise ValueError("a rate")
    return rate


def _one_of(saved: Any, choices: object) -> Any:
    if saved not in get_args(choices):
        raise ValueError(repr(saved))
    return saved
