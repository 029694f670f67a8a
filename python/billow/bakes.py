"""Runs that are recorded in files."""

import os

from numpy.typing import ArrayLike

from . import _core
from ._arrays import Backend, PathLike, Style, picture_options, whole, word
from .reports import warn
from .scene import Scene, to_scene


def bake(
    scene: Scene | PathLike,
    path: PathLike,
    *,
    every: int | None = None,
    colliders: bool = True,
    size: tuple[int, int] | None = None,
    style: Style = "springs",
    yaw: float | None = None,
    pitch: float | None = None,
    zoom: float = 1,
    bounds: ArrayLike | None = None,
    backend: Backend = "auto",
    threads: int = 0,
) -> None:
    """Simulates a scene into a file, as `billow run --out` does.

    The ending picks the format: .npy, .ply, .glb, .usda, .pc2, .obj, .png, .mp4 or .gif. It records
    frame 0, each multiple of `every` and the last. `colliders` adds the mesh colliders to a .glb or
    .usda, and `size` to `bounds` are for pictures, as in `World.render`.
    """
    scene = to_scene(scene)
    warn(scene.warnings)
    every = None if every is None else whole("every", every, 1)
    looks = picture_options(size, style, yaw, pitch, zoom, bounds), bool(colliders)
    options = word("backend", backend), whole("threads", threads)
    warn(_core.bake(scene._core, os.fspath(path), every, *looks, *options))
