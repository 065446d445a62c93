import numpy as np
import pytest

from irispad.simulate.camera import any_camera, recapture
from irispad.simulate.eyes import generate_eye
from irispad.simulate.image_attacks import IMAGE_ATTACKS
from irispad.simulate.lenses import with_textured_lens
from irispad.simulate.living import another_living_eye, lowered_lid
from irispad.simulate.non_eyes import non_eye
from irispad.simulate.prints import printed

SCENE = generate_eye(4, size=(320, 240))


@pytest.mark.parametrize("change", [*IMAGE_ATTACKS.values(), another_living_eye])
def test_changes_are_seeded_varied_and_leave_their_source_alone(change):
    before = SCENE.light.copy()
    first, again, other = (
        recapture(change(SCENE, rng), rng) for rng in map(np.random.default_rng, (1, 1, 2))
    )
    assert np.array_equal(first, again)
    assert not np.array_equal(first, other)
    assert first.shape == before.shape
    assert np.array_equal(SCENE.light, before)


@pytest.mark.parametrize("change", [*IMAGE_ATTACKS.values(), another_living_eye])
def test_changes_cope_with_an_iris_cut_by_the_frame(change):
    x, y, radius = SCENE.iris
    corner = SCENE.within((slice(int(y - 0.6 * radius), 240), slice(int(x - 0.6 * radius), 320)))
    rng = np.random.default_rng(0)
    for _ in range(40):
        changed = change(corner, rng)
        assert np.isfinite(changed.light).all()
        assert any_camera(changed, rng).shape == corner.shape


def test_prints_run_from_harsh_to_washed_out():
    rng = np.random.default_rng(0)
    ranges = [np.quantile(printed(SCENE, rng).pixels(), (0.01, 0.9)) for _ in range(60)]
    black_levels = [black / white for black, white in ranges]
    assert min(black_levels) < 0.15
    assert max(black_levels) > 0.7


def test_a_lens_changes_the_iris_but_not_the_skin():
    change = np.abs(with_textured_lens(SCENE, np.random.default_rng(0)).light - SCENE.light)
    assert change[SCENE.visible > 0.5].mean() > 0.02
    assert change[SCENE.iris.distances(SCENE.shape) > 1.6 * SCENE.iris.r].max() < 1e-6


def test_a_lowered_lid_hides_the_iris():
    shown = [lowered_lid(SCENE, closure).visible.sum() / SCENE.visible.sum() for closure in (0.3, 1.0)]
    assert 0.5 < shown[0] < 0.9
    assert shown[1] < 0.03


def test_non_eyes_are_pictures():
    rng = np.random.default_rng(0)
    assert all(
        np.isfinite(light).all() and min(light.shape) >= 90
        for light in (non_eye(SCENE, rng) for _ in range(40))
    )
