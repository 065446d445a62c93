"""Ways in which living eyes differ, so that none of them is learned as a sign of attack."""

from dataclasses import replace

import cv2
import numpy as np

from irispad.simulate.anatomy import bare_stroma, glints, lashes, stroma
from irispad.simulate.fields import Rng, axes, blurred, chance, disc, glow, log_uniform, mix, noise, ramp
from irispad.simulate.lenses import with_clear_lens
from irispad.simulate.scene import Scene


def another_living_eye(scene: Scene, rng: Rng) -> Scene:
    """Another pupil size, iris, illuminator, make-up, clear lens or pair of glasses."""
    window = scene.window(1.1)
    part = scene.within(window)
    if chance(rng, 0.35):
        part = _relit(part, rng)
    if chance(rng, 0.4):
        part = _dilated(part, rng)
    if chance(rng, 0.6):
        part = _another_iris(part, rng)
    scene = scene.patched(window, part)
    for change, probability in (
        (_made_up, 0.25),
        (_shiny_skin, 0.25),
        (with_clear_lens, 0.2),
        (_behind_glasses, 0.12),
    ):
        if chance(rng, probability):
            scene = change(scene, rng)
    return scene


def with_pale_iris(scene: Scene, rng: Rng) -> Scene:
    """A blue or grey iris, which is far more patterned in the near infrared than a brown one."""
    window = scene.window(1.1)
    part = scene.within(window)
    shading = bare_stroma(rng, part.shape, part.pupil, part.iris)
    inside = blurred(part.visible, 0.02 * part.iris.r) * ramp(part.light, 0.95, 0.8)
    tone = rng.uniform(0.7, 1.1) * (1 + blurred(shading, rng.uniform(0.003, 0.012) * part.iris.r))
    return scene.patched(window, part.lit(part.light * mix(1.0, tone, inside)))


def under_diffuse_light(scene: Scene, rng: Rng) -> Scene:
    """As pupillometers light an eye: from the side or through a diffuser, with a veil and no glint."""
    window = scene.window(1.1)
    part = scene.within(window)
    radius, level, in_pupil = part.iris.r, part.iris_level(), disc(part.shape, part.pupil, 0.05 * part.iris.r)
    black = float(np.quantile(part.light[in_pupil >= in_pupil.max()], 0.3))
    bright = ramp(part.light, 0.85, 0.95) * disc(part.shape, part.iris._replace(r=0.8 * radius))
    matte = mix(part.light, level, np.minimum(1, 5 * blurred(bright, 0.03 * radius)))
    matte = mix(matte, np.minimum(matte, black + rng.uniform(0, 0.03)), in_pupil)
    opening = blurred(np.maximum(part.visible, in_pupil), 0.03 * radius)
    scene = scene.patched(window, part.lit(matte * mix(1.0, rng.uniform(0.35, 1), opening)))
    # From so close, the depth of field is too shallow for lids, iris and pupil together.
    soft = blurred(scene.light, rng.uniform(0.004, 0.035) * radius)
    return scene.lit(soft + rng.uniform(0.05, 0.4))


def lowered_lid(scene: Scene, closure: float) -> Scene:
    """The upper lid drawn down over `closure` (0 to 1) of the opening."""
    rows = np.flatnonzero(scene.visible.max(axis=1) > 0.5)
    if not len(rows):
        return scene
    x, y = axes(scene.shape)
    top, bottom = float(rows[0]), float(rows[-1])
    arch = np.maximum(0, 1 - ((x - scene.iris.x) / (2.4 * scene.iris.r)) ** 2)
    corners = 0.35 * top + 0.65 * bottom
    upper = corners + (top - corners) * arch
    drop = closure * (bottom - top) * arch
    # The lid's skin stretches from a line that stays put, a radius and a half above the margin at most.
    pulled = drop * ramp(y, np.minimum(np.maximum(0, upper - 1.5 * scene.iris.r), upper - 1), upper + drop)
    columns = np.ascontiguousarray(np.broadcast_to(x, scene.shape))
    lid = cv2.remap(
        scene.light,
        columns,
        np.asarray(y - pulled, np.float32),
        cv2.INTER_LINEAR,
        borderMode=cv2.BORDER_REPLICATE,
    )
    covered = ramp(y - upper - drop, 1, -1)
    return replace(scene, light=mix(scene.light, lid, covered), visible=scene.visible * (1 - covered))


def _relit(part: Scene, rng: Rng) -> Scene:
    """The pupil's own glints painted out, and another illuminator's painted in."""
    inside = disc(part.shape, part.pupil._replace(r=0.88 * part.pupil.r), 2)
    if inside.sum() < 9:
        return part
    black = float(np.quantile(part.light[inside > 0.5], 0.3))
    light = mix(part.light, np.minimum(part.light, black + 0.02), inside)
    opening = blurred(np.maximum(part.visible, disc(part.shape, part.pupil)), 1.5)
    if chance(rng, 0.2):
        # Sideways light leaves no glint in the pupil. Diffuse light is mirrored by the whole cornea.
        veil = rng.uniform(0, 0.25) * disc(part.shape, part.iris, 0.2 * part.iris.r)
        return part.lit(mix(light, 1.0, veil * opening))
    return part.lit(light + opening * glints(rng, part.shape, part.pupil, part.iris.r))


def _dilated(part: Scene, rng: Rng) -> Scene:
    pupil = part.pupil
    room = 0.92 * part.iris.r - float(np.hypot(pupil.x - part.iris.x, pupil.y - part.iris.y))
    wanted = float(np.clip(pupil.r * log_uniform(rng, 0.55, 1.5), 0.16 * part.iris.r, 0.72 * part.iris.r))
    near = disc(part.shape, pupil._replace(r=1.15 * max(wanted, pupil.r))) * (1 - disc(part.shape, pupil))
    # Stretching would bend a lid that lies near the pupil.
    if max(wanted, pupil.r) > 0.85 * room or np.sum(near * part.visible) < 0.93 * near.sum():
        return part
    x, y = axes(part.shape)
    distance = np.maximum(pupil.distances(part.shape), 1e-3)
    ratio = np.interp(distance, (0, wanted, room, 9 * room), (0, pupil.r, room, 9 * room)) / distance
    ratio = mix(
        1.0, ratio, blurred(np.maximum(part.visible, disc(part.shape, pupil._replace(r=1.2 * pupil.r))), 2)
    )
    columns, rows = (
        (pupil.x + (x - pupil.x) * ratio).astype(np.float32),
        (pupil.y + (y - pupil.y) * ratio).astype(np.float32),
    )
    light, visible = (
        cv2.remap(layer, columns, rows, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
        for layer in (part.light, part.visible)
    )
    return Scene(light, pupil._replace(r=wanted), part.iris, visible)


def _another_iris(part: Scene, rng: Rng) -> Scene:
    """Lighter or darker, smoother or richer, with or without a natural dark rim."""
    radius, level = part.iris.r, part.iris_level()
    inside = blurred(part.visible, 0.02 * radius) * disc(
        part.shape, part.iris._replace(r=0.97 * radius), 0.12 * radius
    )
    inside *= ramp(part.light, 0.95, 0.8)
    smooth = blurred(mix(level, part.light, inside), 0.05 * radius)
    light = part.light + (log_uniform(rng, 0.4, 2.2) - 1) * np.clip(part.light - smooth, -0.08, 0.08) * inside
    tone = np.full(part.shape, min(log_uniform(rng, 0.55, 1.45), 0.75 / max(level, 0.05)), np.float32)
    if chance(rng, 0.5):
        tone *= 1 + blurred(stroma(rng, part.shape, part.pupil, part.iris), rng.uniform(0, 0.01) * radius)
    if chance(rng, 0.25):
        tone *= 1 - rng.uniform(0.1, 0.35) * ramp(
            part.iris.distances(part.shape), rng.uniform(0.6, 0.85) * radius, radius
        )
    return part.lit(light * mix(1.0, tone, inside))


def _made_up(scene: Scene, rng: Rng) -> Scene:
    """Eyeliner and mascara along the lids."""
    rows = np.flatnonzero(scene.visible.max(axis=1) > 0.5)
    if not len(rows):
        return scene
    (centre, _, radius), (x, y) = scene.iris, axes(scene.shape)
    arch = 1 - ((x - centre) / (2.3 * radius)) ** 2
    corners = 0.35 * float(rows[0]) + 0.65 * float(rows[-1])
    light = scene.light
    for margin, side in ((rows[0], -1), (rows[-1], 1))[: rng.integers(1, 3)]:
        lid = corners + (float(margin) + 0.04 * side * radius - corners) * arch
        if chance(rng, 0.5):
            width = rng.uniform(0.06, 0.2) * radius
            smudge = np.abs(y - lid - side * width) + 0.2 * width * noise(rng, scene.shape, 0.08 * radius)
            light = light * (
                1 - rng.uniform(0.4, 0.85) * ramp(smudge, 1.3 * width, 0.6 * width) * ramp(arch, 0, 0.3)
            )
        columns = np.flatnonzero(arch[0] > 0.2)
        chosen = rng.choice(columns, rng.integers(20, 90))
        lean = rng.uniform(-1, 0.5) if side < 0 else 1.0
        hair = lashes(
            rng,
            scene.shape,
            np.stack([chosen, lid[0, chosen]], 1),
            rng.uniform(0.3, 0.7) * radius,
            lean,
            radius / 70,
        )
        light = light * (1 - rng.uniform(0.4, 0.9) * hair)
    return scene.lit(light)


def _shiny_skin(scene: Scene, rng: Rng) -> Scene:
    """Skin brighter than the sclera, with specks of shine."""
    x, y, radius = scene.iris
    skin = ramp(glow(scene.shape, x, y, 2.2 * radius, 1.05 * radius), 0.42, 0.25)
    specks = ramp(
        noise(rng, scene.shape, 0.035 * radius, 0.02 * radius) + noise(rng, scene.shape, radius), 1.2, 3.5
    )
    return scene.lit(scene.light * (1 + skin * (rng.uniform(0, 0.45) + rng.uniform(0, 0.5) * specks)))


def _behind_glasses(scene: Scene, rng: Rng) -> Scene:
    """The lamp mirrored in spectacles, its haze, and part of the frame."""
    shape, (x, y, radius), light = scene.shape, scene.iris, scene.light
    for _ in range(rng.integers(1, 4)):
        spot = complex(x, y) + radius * rng.uniform(0.8, 2.2) * np.exp(2j * np.pi * rng.random())
        width, height = (radius * log_uniform(rng, 0.06, 0.3) * rng.uniform(0.7, 1.3, 2)).tolist()
        light = light + 3 * glow(shape, spot.real, spot.imag, width, height) ** 2
        light = light + rng.uniform(0, 0.15) * glow(shape, spot.real, spot.imag, 4 * width, 4 * height)
    if chance(rng, 0.5):
        rim = scene.iris.shifted(rng.normal(0, radius), rng.choice([-1, 1]) * 3.2 * radius).distances(shape)
        frame = ramp(np.abs(rim - rng.uniform(4.7, 5.4) * radius), 0.2 * radius, 0.1 * radius)
        light = mix(light, rng.uniform(0.05, 0.6), frame)
    return scene.lit(light)
