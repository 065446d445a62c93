"""The features under the paper's names."""

from collections.abc import Callable, Collection, Mapping

import numpy as np

from irispad.core.arrays import Floats
from irispad.image.features import contrast, focus, motion, occlusion
from irispad.image.features.frame import Frame

Feature = Callable[[Frame], float]

FEATURES: dict[str, Feature] = {
    "IQF1": focus.wei_focus_power,
    "IQF2": motion.vertical_power,
    "IQF3": occlusion.level_above_pupil,
    "IQF4": focus.daugman_focus_power,
    "IQF5": motion.directional_strength,
    "IQF6": occlusion.ring_total,
    "IQF7": occlusion.middle_ring_ratio,
    "IQF8": occlusion.high_ring,
    "IQF9": occlusion.middle_ring,
    "IQF10": occlusion.low_ring,
    "IQF11": occlusion.ring_sum_ratio,
    "IQF12": occlusion.ring_product_ratio,
    "IQF13": contrast.local_contrast,
    "IQF14": contrast.global_contrast,
    "IQF15": focus.modified_laplacian,
    "IQF16": focus.cross_focus_power,
    "IQF17": occlusion.wavelet_band_energy,
    "IQF18": motion.vertical_difference,
    "IQF19": occlusion.iris_image_ratio,
    "IQF20": motion.global_spectral_share,
    "IQF21": occlusion.unoccluded_share,
    "IQF22": contrast.pupil_dilation,
}
NAMES = tuple(FEATURES)
WITHOUT_CIRCLES = frozenset({"IQF1", "IQF2", "IQF4", "IQF5", "IQF14", "IQF15", "IQF16", "IQF18"})
_SUMMED_OVER_BANDS = "IQF1", "IQF2", "IQF4", "IQF15", "IQF16"


def feature_vector(
    frame: Frame, wanted: Collection[str] = NAMES, features: Mapping[str, Feature] = FEATURES
) -> Floats:
    """All 22 in order, NaN where not wanted, undefined, or in need of circles that the frame lacks."""
    possible = wanted if frame.has_eye else WITHOUT_CIRCLES.intersection(wanted)
    values = {name: 0.0 for name in _SUMMED_OVER_BANDS if name in possible}
    for band in frame.bands():
        for name in values:
            values[name] += features[name](band)
    values |= {name: features[name](frame) for name in possible if name not in values}
    return np.array([values.get(name, np.nan) for name in features])


def log_scaled(features: Floats) -> Floats:
    """Features on a scale where their long upper tails are tame. The offset keeps a share of 0 finite."""
    return np.asarray(np.log(features + 0.01))
