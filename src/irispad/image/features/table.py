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


def feature_vector(
    frame: Frame, wanted: Collection[str] = NAMES, features: Mapping[str, Feature] = FEATURES
) -> Floats:
    """All 22 in order, NaN where not wanted, undefined, or in need of circles that the frame lacks."""
    possible = wanted if frame.has_eye else WITHOUT_CIRCLES.intersection(wanted)
    return np.array([feature(frame) if name in possible else np.nan for name, feature in features.items()])


def log_scaled(features: Floats) -> Floats:
    """Features on a scale where their long upper tails are tame. The offset keeps a share of 0 finite."""
    return np.asarray(np.log(features + 0.01))
