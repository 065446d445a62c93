import numpy as np
import pytest

from irispad.gaze.blinks import blink_samples
from irispad.simulate import pccr
from irispad.simulate.blinks import with_blinks
from irispad.simulate.cutout_print import CutoutPrint
from irispad.simulate.fixations import generate_fixation
from irispad.simulate.gaze_attacks import GAZE_ATTACKS, Attacker
from irispad.simulate.tracker_noise import noise_like, noise_spectrum

RIG, EYE = pccr.Rig(), pccr.EyeModel()
GAZE = np.random.default_rng(0).uniform(-1, 1, (2, 300)) * [[18], [12]]


def paper(radius=3.0):
    return CutoutPrint(4.0, radius, np.zeros((2, 1)), np.zeros((2, 12, 1)))


def length(vectors):
    return np.linalg.norm(vectors, axis=0)


def test_equations_1_to_3_and_the_laws_of_reflection_and_refraction_hold():
    c, p = EYE.centres(GAZE)
    q, r = pccr.reflection_point(c, EYE.cornea_radius_mm, RIG), pccr.refraction_point(c, p, EYE, RIG)
    assert length(p - c) == pytest.approx(EYE.pupil_depth_mm)
    assert length(q - c) == pytest.approx(EYE.cornea_radius_mm)
    assert length(r - c) == pytest.approx(EYE.cornea_radius_mm)

    def tangential(ray, point):
        return np.cross(pccr.unit(ray), pccr.unit(point - c), axis=0)

    assert tangential(RIG.light - q, q) == pytest.approx(-tangential(RIG.camera - q, q), abs=1e-5)
    assert tangential(RIG.camera - r, r) == pytest.approx(1.3375 * tangential(r - p, r), abs=1e-4)


def test_equations_4_and_5_give_one_image_to_every_point_of_a_ray():
    point = EYE.centres(GAZE)[1]
    assert RIG.image(RIG.camera + 0.3 * (point - RIG.camera)) == pytest.approx(RIG.image(point))


def test_a_live_eye_comes_back_within_half_a_degree():
    rng = np.random.default_rng(1)
    for eye in (pccr.EyeModel.random(rng) for _ in range(50)):
        calibration = pccr.Calibration(pccr.pupil_glint(eye, pccr.CALIBRATION_TARGETS, RIG))
        assert length(calibration.gaze(pccr.pupil_glint(eye, GAZE, RIG)) - GAZE).max() < 0.5


@pytest.mark.parametrize("axis", [0, 1])
def test_a_print_reverses_the_pupil_glint_relation(axis):
    gaze = np.zeros((2, 2))
    gaze[axis] = -3, 3
    assert np.diff(pccr.pupil_glint(EYE, gaze, RIG)[axis]) > 0.3
    assert np.diff(paper().pupil_glint(EYE, gaze, np.zeros((2, 2)), RIG)[0][axis]) < -0.3


def test_a_small_hole_hides_the_glint_and_makes_the_head_turn():
    ahead, far = np.zeros((2, 1)), np.array([[12.0], [0]])
    assert (
        paper(1).pupil_glint(EYE, ahead, ahead, RIG)[1] < 0 < paper(3).pupil_glint(EYE, ahead, ahead, RIG)[1]
    )
    assert paper(1).head_turn(EYE, far)[0] > 0 == paper(3).head_turn(EYE, far)[0]


def test_calibrating_through_the_print_distorts_the_map():
    attacker = Attacker.random(np.random.default_rng(0))

    def misfit(calibration):
        return length(calibration.gaze(calibration.vectors) - pccr.CALIBRATION_TARGETS).max()

    assert misfit(attacker.covered) > 4 * misfit(attacker.bare)


def test_sas2_mirrors_the_eyes_movements_and_both_scenarios_miss_the_target():
    rng = np.random.default_rng(2)
    live = generate_fixation(rng, 3, 250)
    for species in ("print_sas1", "print_sas2"):
        attacks = [GAZE_ATTACKS[species](live, rng) for _ in range(30)]
        offsets = [np.hypot(*np.nanmedian(attack.position, axis=1)) for attack in attacks]
        assert np.median(offsets) > 2 * np.hypot(*np.median(live.position, axis=1))
        assert any(attack.lost.any() for attack in attacks)
    assert np.median([np.nansum(np.diff(live.x_deg) * np.diff(attack.x_deg)) for attack in attacks]) < 0


def test_simulated_noise_has_the_trackers_level_on_each_axis():
    rng = np.random.default_rng(3)
    white = generate_fixation(rng, 10, 500).with_position(rng.normal(0, [[0.01], [0.04]], (2, 5000)))
    assert noise_like(noise_spectrum(white), 5000, rng).std(axis=1) == pytest.approx([0.01, 0.04], rel=0.1)


def test_a_blink_loses_samples_and_is_cut_out_with_its_excursion():
    rng = np.random.default_rng(4)
    live = generate_fixation(rng, 3, 500)
    for blinking in (with_blinks(live, rng, count=1) for _ in range(20)):
        cut = blink_samples(blinking)
        assert blinking.lost.any()
        assert cut.mean() < 0.25
        assert np.abs(blinking.position - live.position)[:, ~cut].max() < 0.3
