"""Artificial eyes: glass and plastic balls, dolls' eyes and prostheses."""

import numpy as np

from irispad.core.arrays import Array
from irispad.image.geometry import Circle
from irispad.simulate.anatomy import glints
from irispad.simulate.eyes import behind_lids
from irispad.simulate.fields import (
    Polar,
    Rng,
    blurred,
    chance,
    disc,
    dot_screen,
    glow,
    log_uniform,
    mix,
    noise,
    ramp,
)
from irispad.simulate.scene import Scene


def artificial_eye(scene: Scene, rng: Rng) -> Scene:
    """A painted or photographic iris under a glossy dome: bare, in moulded lids, or in a living socket."""
    setting = rng.random()
    in_socket = setting < 0.2
    shape, iris = scene.shape, scene.iris
    pupil = scene.pupil if in_socket else iris._replace(r=iris.r * rng.uniform(0.25, 0.5))
    photographic = not in_socket and chance(rng, 0.25)
    if photographic:
        pupil = scene.pupil
    level = rng.uniform(0.15, 0.6)
    own_iris = mix(level, np.minimum(scene.light, 1) * (level / max(0.05, scene.iris_level())), scene.visible)
    face = (
        own_iris
        if photographic
        else level * _painting(scene, pupil, rng, plain=not in_socket and chance(rng, 0.15))
    )
    face = mix(face, rng.uniform(0.02, 0.2), disc(shape, pupil, rng.uniform(0.01, 0.05) * iris.r))
    shine = (
        glints(rng, shape, pupil, iris.r * rng.uniform(0.9, 1.6))
        if chance(rng, 0.85)
        else np.zeros_like(face)
    )
    if in_socket:
        cover = np.maximum(scene.visible, disc(shape, pupil._replace(r=1.1 * pupil.r)))
        return scene.lit(mix(scene.light, face + shine, blurred(cover, 0.015 * iris.r)))

    ball = Circle(
        iris.x + rng.normal(0, 0.1) * iris.r,
        iris.y + rng.normal(0, 0.1) * iris.r,
        iris.r * rng.uniform(1.6, 2.6),
    )
    curvature = 1 - rng.uniform(0.1, 0.6) * np.minimum(ball.distances(shape) / ball.r, 1) ** 2
    white = (
        rng.uniform(0.6, 1)
        * curvature
        * (1 + log_uniform(rng, 0.002, 0.02) * noise(rng, shape, 0.04 * iris.r))
    )
    light = mix(white, face, disc(shape, iris, log_uniform(rng, 0.015, 0.15) * iris.r)) + shine
    if chance(rng, 0.4):
        x, y = rng.normal((iris.x, iris.y), 0.6 * iris.r).tolist()
        light = light + 2 * glow(
            shape, x, y, rng.uniform(0.02, 0.08) * iris.r, rng.uniform(0.03, 0.12) * iris.r
        )
    eyeball = Scene(light, pupil, iris, disc(shape, iris) * (1 - disc(shape, pupil)))
    if setting < 0.45:
        return behind_lids(eyeball, rng, rng.uniform(0.45, 0.95), 1.0, with_lashes=chance(rng, 0.3))
    holder = np.clip(
        rng.uniform(0.05, 0.8) + rng.uniform(0, 0.25) * noise(rng, shape, rng.uniform(0.8, 3) * iris.r), 0, 1
    )
    return eyeball.lit(mix(holder, light, disc(shape, ball, 0.05 * iris.r)))


def _painting(scene: Scene, pupil: Circle, rng: Rng, plain: bool) -> Array:
    """Straight brush strokes from pupil to rim, and a dark limbal band."""
    if plain:
        return np.ones(scene.shape, np.float32)
    polar = Polar(scene.shape, scene.iris)
    strokes = polar.noise(rng, rng.uniform(90, 300), rng.uniform(1, 6)) + 0.5 * polar.noise(
        rng, rng.uniform(20, 70), 2
    )
    painting = 1 + rng.uniform(0.12, 0.35) * (np.maximum(strokes, -0.3) if chance(rng, 0.5) else strokes)
    if chance(rng, 0.2):
        painting *= 0.7 + 0.6 * dot_screen(
            rng, scene.shape, max(2.2, rng.uniform(0.025, 0.05) * scene.iris.r)
        )
    halo = ramp(polar.radius, pupil.r / scene.iris.r + rng.uniform(0.1, 0.3), pupil.r / scene.iris.r)
    limbal = rng.uniform(0.65, 0.92)
    painting = painting * (1 + rng.uniform(-0.4, 0.4) * halo)
    return mix(np.maximum(painting, 0.1), rng.uniform(0.3, 0.8), ramp(polar.radius, limbal, limbal + 0.12))
