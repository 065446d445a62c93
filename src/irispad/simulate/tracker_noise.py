"""Noise like a given tracker's, so that a simulated attack is not told by a foreign noise colour."""

import numpy as np

from irispad.core.arrays import Floats
from irispad.gaze.recording import Recording
from irispad.gaze.signals import median_spectrum

_EYE_BAND_HZ = 20.0
"""Ours: below this the eye's drift hides the noise, which is taken to be flat there."""


def noise_spectrum(recording: Recording) -> Floats:
    """Each axis's noise amplitude (1 for unit white noise) at even steps from 0 to half the rate."""
    frequency_hz, power = median_spectrum(recording)
    knee = min(int(np.searchsorted(frequency_hz, _EYE_BAND_HZ)), len(frequency_hz) // 2)
    power[:, :knee] = power[:, knee, None]
    return np.asarray(np.sqrt(power))


def noise_like(spectrum: Floats, count: int, rng: np.random.Generator) -> Floats:
    """Gaussian noise on two axes with a `noise_spectrum`."""
    white = np.fft.rfft(rng.standard_normal((2, count)))
    wanted, known = np.linspace(0, 1, white.shape[1]), np.linspace(0, 1, spectrum.shape[1])
    gain = np.array([np.interp(wanted, known, axis) for axis in spectrum])
    return np.fft.irfft(white * gain, count)
