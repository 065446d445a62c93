"""The default image method: two small networks, and a light classifier on top for the user's sensor."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from irispad.core.arrays import Array, Floats
from irispad.core.errors import NoResponseError, UsageError
from irispad.detectors.builtin import builtin_model
from irispad.detectors.method import BONA_FIDE, Method, Samples, Weights
from irispad.image import network_segmenter, quality
from irispad.image.features.frame import Frame
from irispad.image.features.table import NAMES, feature_vector, log_scaled
from irispad.image.geometry import Eye, require_judgeable, require_known_imagery, require_texture
from irispad.image.reading import IrisImage
from irispad.image.runtime import Network
from irispad.image.views import EYE_SIDE, detector_view, in_eye_view
from irispad.learning.calibration import probability
from irispad.learning.logistic import fit_logistic

SMALLEST_RADIUS = 32.0
"""In pixels. Below it, a lens's pattern and a print's grain are lost."""
LEAST_FOCUS = 20.0
"""Of `iris_focus`: a blur of about 4 % of the iris radius, more than the detector is trained on."""
NETWORK_WEIGHTS = ("segmenter.onnx", "masker.onnx", "detector.onnx", "species", "calibration", "terms")

# A vector is: the capture's conditions, the quality features, the embedding, and the class logits.
_CONDITIONS = ("iris_focus", "iris_radius", "usable_iris_area")
# Left out: IQF19, which the view makes constant, and the three that would double the time of a verdict.
_QUALITY_FEATURES = frozenset(NAMES) - {"IQF5", "IQF17", "IQF19", "IQF20"}
_QUALITY_COLUMNS = [index for index, name in enumerate(NAMES) if name in _QUALITY_FEATURES]
_FARTHEST_DEVIATIONS = 4.0
# Classes before the species: a living eye, and one with no glint and a grey pupil, as a smooth print has.
_LIVING = 2


@dataclass(frozen=True)
class NetworkMethod(Method[IrisImage]):
    """`penalty` holds the classifier to the networks' own score, and `max_relief` caps, in log-odds, how far
    it can lower that score: so what the networks know of real attacks survives a fit on simulated ones.
    """

    name = "network"
    kind = "image"
    segmenter = "network"

    penalty: float = 0.01
    max_relief: float = 3.0
    colour: bool = False

    def __post_init__(self) -> None:
        if not (0 < self.penalty < np.inf and 0 <= self.max_relief < np.inf):
            raise UsageError("penalty must be above 0, and max_relief at least 0")

    def prepared(self, examples: Sequence[IrisImage]) -> tuple[Self, Weights]:
        colour = self.colour or 2 * sum(image.is_colour for image in examples) > len(examples)
        # Copied into the fitted model, so that its scores outlive any change to the built-in one.
        return replace(self, colour=colour), Weights(
            {name: builtin_model().weights[name] for name in NETWORK_WEIGHTS}
        )

    def measure(self, presentation: IrisImage, weights: Weights) -> Floats:
        require_known_imagery(presentation, self.colour)
        eye = find_eye(presentation, weights)
        require_judgeable(presentation, eye, SMALLEST_RADIUS)
        require_texture(presentation, eye)
        view = detector_view(presentation.pixels, eye.iris)
        close = np.ascontiguousarray(view[:, :EYE_SIDE])
        focus = quality.iris_focus(close)
        if focus < LEAST_FOCUS:
            raise NoResponseError(quality.advice({"iris_focus": focus})[0])
        cells, embedding = weights.built("detector.onnx", Network)(view)
        features = np.full(len(_QUALITY_COLUMNS), np.nan)
        if "networks_alone" not in weights:
            seen = replace(eye, pupil=in_eye_view(eye.pupil, eye.iris), iris=in_eye_view(eye.iris, eye.iris))
            features = log_scaled(feature_vector(Frame(close, seen), _QUALITY_FEATURES)[_QUALITY_COLUMNS])
        conditions = focus, eye.iris.r, 100 * (eye.visible_share or 1)
        return np.concatenate([conditions, features, embedding, cells.mean(axis=(1, 2))])

    def variants(
        self,
        presentation: IrisImage,
        weights: Weights,
        real_species: frozenset[str],
        rng: "np.random.Generator",
    ) -> Iterator[tuple[str, IrisImage]]:
        from irispad.simulate.image_attacks import IMAGE_ATTACKS, at_working_size, recaptured

        image, eye = at_working_size(presentation, find_eye(presentation, weights))
        # Without this one, the classifier would learn that a second capture's blur and noise mean attack.
        yield BONA_FIDE, recaptured(image, eye, lambda scene, _: scene, rng)
        for species, change in IMAGE_ATTACKS.items():
            yield species, recaptured(image, eye, change, rng)

    def fit(self, samples: Samples, weights: Weights, seed: int) -> Weights:
        inputs = _classifier_inputs(samples.vectors, weights)
        centre, spread = np.nanmean(inputs, axis=0), np.nanstd(inputs, axis=0) + 1e-3
        terms = _standardised(inputs, centre, spread)
        # Real attacks, however few, weigh as much as all simulated ones.
        origin = 2 * samples.is_attack + (samples.simulated & samples.is_attack)
        coefficients = fit_logistic(
            terms,
            samples.is_attack,
            network_log_odds(samples.vectors, weights),
            self.penalty,
            1 / np.bincount(origin)[origin],
        )
        species = np.unique(samples.species[samples.is_attack])
        return weights.adding(
            {
                "centre": centre,
                "spread": spread,
                "coefficients": coefficients,
                "fitted_species": species,
                "species_centres": np.array(
                    [terms[samples.species == name].mean(axis=0) for name in species]
                ),
            }
        )

    def score(self, vectors: Floats, weights: Weights) -> Floats:
        log_odds = network_log_odds(vectors, weights)
        if "coefficients" in weights:
            correction = _terms(vectors, weights) @ weights["coefficients"][:-1] + weights["coefficients"][-1]
            log_odds = log_odds + np.maximum(correction, -self.max_relief)
        return probability(log_odds)

    def for_moving_eye(self, weights: Weights) -> Weights:
        return weights.adding({"moving": np.array(True)})

    def likely_species(self, vector: Floats, weights: Weights) -> str | None:
        known = weights["species"]
        if "species_centres" in weights:
            distances = np.linalg.norm(weights["species_centres"] - _terms(vector[None], weights), axis=1)
            nearest = str(weights["fitted_species"][distances.argmin()])
            if nearest not in (*known, "attack"):
                return nearest
        return str(known[vector[-len(known) :].argmax()])

    def advice(self, vector: Floats, weights: Weights) -> str | None:
        return "; ".join(quality.advice(dict(zip(_CONDITIONS, vector.tolist(), strict=False)))) or None

    def describe(self, weights: Weights) -> dict[str, str]:
        return {
            "Networks cover": ", ".join(weights["species"]),
            "Not covered": "post-mortem and GAN-made irises, digital injection"
            + ("" if self.colour else ", visible light"),
            "Video": "no real attack clip has been tried, and rates on video are unmeasured beyond three "
            "live clips and generated ones",
            "Terms": str(weights["terms"]),
        }


def find_eye(image: IrisImage, weights: Weights) -> Eye:
    """The eye as a model's own segmenter sees it."""
    return network_segmenter.find_eye(
        image.pixels, weights.built("segmenter.onnx", Network), lambda: weights.built("masker.onnx", Network)
    )


def network_log_odds(vectors: Floats, weights: Weights) -> Floats:
    """The networks' calibrated log-odds of an attack, at even prior odds."""
    logits = vectors[:, -len(weights["species"]) - _LIVING :].T
    (living, unlit), attacks = logits[:_LIVING], logits[_LIVING:]
    if "moving" in weights:
        living, attacks = np.logaddexp(living, unlit), attacks[weights["species"] != "print"]
    scale, shift = weights["calibration"]
    return np.asarray(scale * (np.logaddexp.reduce(attacks) - living) + shift)


def evidence_map(image: IrisImage, eye: Eye, weights: Weights) -> Array:
    """For each cell of `detector_view`, the log-odds of the likeliest species against bona fide."""
    cells, _ = weights.built("detector.onnx", Network)(detector_view(image.pixels, eye.iris))
    likeliest = _LIVING + cells[_LIVING:].mean(axis=(1, 2)).argmax()
    return np.asarray(weights["calibration"][0] * (cells[likeliest] - cells[0]))


def _classifier_inputs(vectors: Floats, weights: Weights) -> Floats:
    return vectors[:, len(_CONDITIONS) : -len(weights["species"]) - _LIVING]


def _terms(vectors: Floats, weights: Weights) -> Floats:
    return _standardised(_classifier_inputs(vectors, weights), weights["centre"], weights["spread"])


def _standardised(inputs: Floats, centre: Floats, spread: Floats) -> Floats:
    # Clipped, so that one feature far outside the training range cannot decide alone.
    return np.asarray(
        np.clip(np.nan_to_num((inputs - centre) / spread), -_FARTHEST_DEVIATIONS, _FARTHEST_DEVIATIONS)
    )
