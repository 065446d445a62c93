"""The default gaze method. It asks three questions, and the most suspicious answer decides.

Does the recording resemble a known species of attack? Is it unlike every living eye seen in fitting? Does
the eye stand still? All constants are ours.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from irispad.core.arrays import Floats
from irispad.detectors.gaze_method import GazeMethod
from irispad.detectors.method import BONA_FIDE, Samples, Weights
from irispad.gaze.liveness import liveness_vector, wandering
from irispad.gaze.recording import Recording
from irispad.learning.calibration import unsaturated_probability

_INVERSE_PENALTY = 0.2
_LEAST_SCALE_SHARE = 0.2
_SHRINKAGE = 0.2
# Even odds at 7.4 (e squared) times the median live eye's squared Mahalanobis distance.
_NOVELTY_MARGIN, _NOVELTY_SLOPE = 2.0, 4.0
# Even odds at half the wandering of the stillest live eyes, and log-odds of 20 with none.
_STILLEST_SHARE, _STILLNESS_SLOPE = 0.02, 40.0
_LEAST_TELLING_WANDERING = 0.2


@dataclass(frozen=True)
class Oculomotor(GazeMethod):
    """It always simulates prints and replicas, and learns each real species beside them."""

    name: ClassVar[str] = "oculomotor"

    def measure(self, presentation: Recording, weights: Weights) -> Floats:
        recording = self.screened(presentation)
        return liveness_vector(recording, self.seconds or recording.seconds, self.units, self.floor_deg)

    def variants(
        self,
        presentation: Recording,
        weights: Weights,
        real_species: frozenset[str],
        rng: np.random.Generator,
    ) -> Iterator[tuple[str, Recording]]:
        from irispad.simulate.gaze_attacks import GAZE_ATTACKS

        return self.simulated(presentation, [BONA_FIDE, BONA_FIDE, *GAZE_ATTACKS], rng)

    def varied(self, live: Recording, rng: np.random.Generator) -> Recording:
        from irispad.simulate.living_gaze import another_session

        return another_session(live, rng)

    def fit(self, samples: Samples, weights: Weights, seed: int) -> Weights:
        from sklearn.linear_model import LogisticRegression

        live = ~samples.is_attack
        vectors = samples.vectors
        # A feature that is constant in these live eyes (no dropouts, say) need not be so in all.
        scale = np.maximum(vectors[live].std(axis=0), _LEAST_SCALE_SHARE * vectors.std(axis=0)) + 1e-6
        weights = weights.adding({"mean": vectors[live].mean(axis=0), "scale": scale})
        standard = _standard(vectors, weights)
        terms = _terms(standard)
        # Real attacks get their own regression, or the many simulated ones would drown them.
        groups = sorted(
            set(zip(samples.species[~live].tolist(), samples.simulated[~live].tolist(), strict=True))
        )
        regressions = []
        for species, simulated in groups:
            rows = live | ((samples.species == species) & (samples.simulated == simulated))
            regression = LogisticRegression(class_weight="balanced", solver="newton-cholesky")
            # The same as its `C`, which scikit-learn 1.10 replaces with a parameter that 1.9 lacks.
            regressions.append(regression.fit(terms[rows], samples.is_attack[rows], _INVERSE_PENALTY))
        covariance = (1 - _SHRINKAGE) * np.cov(standard[live].T) + _SHRINKAGE * np.eye(len(scale))
        whitening = np.linalg.cholesky(np.linalg.inv(covariance))
        return weights.adding(
            {
                "species": np.array([species for species, _ in groups]),
                "coefficients": np.vstack([regression.coef_ for regression in regressions]),
                "intercepts": np.concatenate([regression.intercept_ for regression in regressions]),
                "whitening": whitening,
                "usual_distance": np.median(_log_distance(standard[live], whitening), keepdims=True),
                "least_wandering": np.quantile(wandering(vectors[live]), [_STILLEST_SHARE]),
            }
        )

    def score(self, vectors: Floats, weights: Weights) -> Floats:
        return unsaturated_probability(np.logaddexp.reduce(_log_odds(vectors, weights), axis=1))

    def likely_species(self, vector: Floats, weights: Weights) -> str | None:
        names = [*weights["species"].tolist(), None, "artificial_eye"]
        found: str | None = names[int(_log_odds(vector[None], weights).argmax())]
        return found


def _standard(vectors: Floats, weights: Weights) -> Floats:
    return np.asarray((vectors - weights["mean"]) / weights["scale"])


def _terms(standard: Floats) -> Floats:
    """Each feature and its smoothed size, so that both too much and too little can count against an eye.

    Unlike a kernel's, the evidence keeps growing for an attack more extreme than any that was simulated.
    """
    return np.hstack([standard, np.hypot(standard, 1)])


def _log_distance(standard: Floats, whitening: Floats) -> Floats:
    return np.asarray(np.log(np.sum((standard @ whitening) ** 2, axis=1) + 1e-12))


def _log_odds(vectors: Floats, weights: Weights) -> Floats:
    """One column for each species, then novelty, then stillness."""
    standard = _standard(vectors, weights)
    known = _terms(standard) @ weights["coefficients"].T + weights["intercepts"]
    distance = _log_distance(standard, weights["whitening"]) - weights["usual_distance"]
    stillness = np.full(len(vectors), -np.inf)
    # Where the tracker's noise hides even a live eye's drift, stillness says nothing.
    if weights["least_wandering"][0] >= _LEAST_TELLING_WANDERING:
        stillness = _STILLNESS_SLOPE * (0.5 - wandering(vectors) / weights["least_wandering"])
    return np.column_stack([known, _NOVELTY_SLOPE * (distance - _NOVELTY_MARGIN), stillness])
