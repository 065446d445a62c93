"""Focus features. All are over the whole frame, in its own pixels, and fall with blur.

A kernel's power is its mean squared response, in grey levels squared. Each kernel is written as a
difference of box sums, which features share.
"""

from irispad.image.features.frame import Frame, sums_down


def wei_focus_power(frame: Frame) -> float:
    """IQF1: power of a 5x5 kernel with -1 on its rim, 2 inside and 0 at the centre.

    The size is published (after Wei et al. 2006); the coefficients are reconstructed.
    """
    rows = frame.sums_of_3_across[1:-1, 1:-1]
    inner = rows[:-2] + rows[1:-1]
    inner += rows[2:]
    inner *= 3
    inner -= 2 * frame.signed[2:-2, 2:-2]
    return frame.mean_square_difference(inner, frame.sums_5x5)


def daugman_focus_power(frame: Frame) -> float:
    """IQF4: power of Daugman's published 8x8 kernel, 3 in the central 4x4 and -1 around it."""
    centre = sums_down(frame.sums_of_4_across[2:-2, 2:-2], 4)
    return frame.mean_square_difference(4 * centre, sums_down(frame.sums_of_8_across, 8))


def modified_laplacian(frame: Frame) -> float:
    """IQF15: mean of the absolute second differences across and down, in grey levels (Nayar's, published)."""
    thrice = 3 * frame.signed[1:-1, 1:-1]
    across = frame.mean_absolute_difference(thrice, frame.sums_of_3_across[1:-1])
    return across + frame.mean_absolute_difference(thrice, frame.sums_of_3_down[:, 1:-1])


def cross_focus_power(frame: Frame) -> float:
    """IQF16: power of a 5x5 kernel with 4 on a central cross of five and -1 elsewhere.

    The size is published; we take Kang and Park's kernel for it.
    """
    cross = frame.sums_of_3_across[2:-2, 1:-1] + frame.sums_of_3_down[1:-1, 2:-2] - frame.signed[2:-2, 2:-2]
    return frame.mean_square_difference(5 * cross, frame.sums_5x5)
