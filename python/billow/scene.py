"""Scenes: bodies, and how long to simulate them."""

import json
import os
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, Self

import numpy as np

from . import _core
from ._arrays import PathLike, real, words
from ._definition import Definition, to_core


def to_toml(value: object) -> str:
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, Mapping):
        return "{ " + ", ".join(f"{key} = {to_toml(each)}" for key, each in value.items()) + " }"
    if isinstance(value, list | tuple | range):
        return "[" + ", ".join(map(to_toml, value)) + "]"
    if isinstance(value, os.PathLike):
        value = os.fspath(value)
    if isinstance(value, str | int | float | None):
        return json.dumps("none" if value is None else value, ensure_ascii=False)
    raise TypeError(f"a scene cannot hold {value!r:.60}")


def to_overrides(keys: Mapping[str, object] | None) -> list[str]:
    """As `billow run --set` takes them."""
    if not isinstance(keys, Mapping | None):
        raise TypeError('overrides must be a dict, such as {"cloth.fabric": "silk"}')
    return [f"{key}={to_toml(value)}" for key, value in (keys or {}).items()]


class Scene:
    """Bodies that run for `frames` frames, after `settle` seconds of coming to rest."""

    def __init__(
        self, bodies: Iterable[Definition], frames: int = 180, fps: float = 60, settle: float = 0
    ) -> None:
        times = real("frames", frames), real("fps", fps), real("settle", settle)
        self._core = _core.make_scene([to_core(body) for body in bodies], *times)

    @classmethod
    def _wrap(cls, core: _core.Scene) -> Self:
        made = object.__new__(cls)
        made._core = core
        return made

    @classmethod
    def load(cls, name: PathLike, overrides: Mapping[str, object] | None = None) -> Self:
        """Reads a built-in scene or a TOML file.

        `overrides` has the keys of `--set`, as in {"frames": 60, "cloth.fabric": "silk"}.
        """
        return cls._wrap(_core.load_scene(os.fspath(name), to_overrides(overrides)))

    @classmethod
    def parse(
        cls, text: str, overrides: Mapping[str, object] | None = None, *, folder: PathLike = ""
    ) -> Self:
        """The same for TOML text, whose paths start in `folder`."""
        cache = _core.SceneCache()
        return cls._wrap(cache.parse(text.encode(), "<text>", folder, to_overrides(overrides)))

    @classmethod
    def drape(
        cls,
        cloth: PathLike,
        on: PathLike | None = None,
        *,
        part: str | None = None,
        without: str | Sequence[str] = (),
        clip: str | None = None,
        fabric: str | None = None,
        scale: float | None = None,
        body_scale: float | None = None,
        pins: str | Sequence[int] | Mapping[str, object] | None = None,
        joint: str | None = None,
        settle: float | None = None,
        floor: bool = False,
        overrides: Mapping[str, object] | None = None,
    ) -> Self:
        """The scene of `billow drape`, which has these options: one cloth on one body.

        Both are files or built-in meshes. The scale, the pins and the frames are worked out.
        """
        options = {
            "on": None if on is None else os.fspath(on),
            "part": part,
            "clip": clip,
            "fabric": fabric,
            "scale": scale,
            "body_scale": body_scale,
            "pins": pins,
            "joint": joint,
            "settle": settle,
        }
        typed = {
            name: value if isinstance(value, str | None) else to_toml(value)
            for name, value in options.items()
        }
        left_out = words("without", without)
        return cls._wrap(
            _core.drape(os.fspath(cloth), typed, left_out, bool(floor), to_overrides(overrides))
        )

    @staticmethod
    def builtin_names() -> list[str]:
        return [name for name, _ in _core.builtin_scenes()]

    @property
    def bodies(self) -> list[Definition]:
        return [Definition._wrap(body) for body in self._core.definitions()]

    @property
    def frames(self) -> int:
        return self._core.frames

    @property
    def fps(self) -> float:
        return self._core.fps

    @property
    def settle(self) -> float:
        return self._core.settle

    @property
    def warnings(self) -> list[str]:
        """About keys that were given and have no effect."""
        return self._core.warnings

    def save(self, path: PathLike) -> None:
        """Writes a TOML file. Its meshes must be from files, and its arrays from a scene's."""
        if Path(path).suffix != ".toml":
            raise ValueError(f"{path}: the name must end in .toml")
        self._core.save(path)

    def __repr__(self) -> str:
        return f"Scene({self.bodies}, frames={self.frames}, fps={self.fps}, settle={self.settle})"

    def __reduce__(self) -> tuple[Any, ...]:
        return Scene, (self.bodies, self.frames, self.fps, self.settle)


def to_scene(given: Scene | PathLike) -> Scene:
    return given if isinstance(given, Scene) else Scene.load(given)
