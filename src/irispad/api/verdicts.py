"""A verdict from one model, and one verdict from several channels."""

import math
from collections.abc import Collection, Mapping
from functools import partial

from irispad.core.arrays import Floats
from irispad.core.errors import NoResponseError
from irispad.core.values import Kind, Result
from irispad.detectors.model import Model
from irispad.gaze.recording import Recording
from irispad.image.reading import IrisImage
from irispad.learning.fusion import EVEN, fused
from irispad.learning.thresholds import passes


def judge(presentation: IrisImage | Recording, model: Model, threshold: float) -> Result:
    """`threshold` is one of the model's two."""
    return judge_with_vector(presentation, model, threshold)[0]


def judge_with_vector(
    presentation: IrisImage | Recording, model: Model, threshold: float
) -> tuple[Result, Floats | None]:
    """The verdict, and the measurements behind its score if it has one."""
    method, weights = model.method, model.weights
    result = partial(Result, presentation.name, model.kind, eye=presentation.eye)
    try:
        vector = method.measure(presentation, weights)
        scores = method.score(vector[None], weights)
        if not math.isfinite(scores[0]):
            raise NoResponseError("the measurements are outside what this model can judge")
    except NoResponseError as refusal:
        return result("no_response", None, threshold, str(refusal)), None
    if passes(scores, threshold)[0]:
        return result("bona_fide", float(scores[0]), threshold), vector
    advice, species = method.advice(vector, weights), method.likely_species(vector, weights)
    return result("attack", float(scores[0]), threshold, advice, likely_species=species), vector


def fuse(name: str, kind: Kind, channels: Mapping[str, Result], optional: Collection[str] = ()) -> Result:
    """A pass needs every channel to pass. One that is `optional` may be silent, and then adds nothing."""
    unreadable = any(channel.unreadable for channel in channels.values())
    scored = [(it.score, it.threshold) for it in channels.values() if it.score is not None]
    attacks = {key: channel for key, channel in channels.items() if channel.verdict == "attack"}
    silent = {key: it for key, it in channels.items() if it.score is None and key not in optional}
    if unreadable or (silent and not attacks):
        reasons = {channel.reason: key for key, channel in reversed(silent.items())}
        reason = "; ".join(f"{key}: {reason}" for reason, key in reversed(reasons.items()))
        return Result(name, kind, "no_response", None, EVEN, reason, unreadable=unreadable, channels=channels)
    score = fused(*zip(*scored, strict=True))
    if not attacks:
        return Result(name, kind, "bona_fide", score, EVEN, channels=channels)
    reason = "; ".join(
        f"{key}: {channel.reason or 'looks like an attack'}" for key, channel in attacks.items()
    )
    species = next(filter(None, (channel.likely_species for channel in attacks.values())), None)
    return Result(name, kind, "attack", score, EVEN, reason, likely_species=species, channels=channels)
