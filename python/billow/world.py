"""Worlds: bodies that step together on one back end."""

import itertools
import os
from collections.abc import Buffer, Iterable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core
from ._arrays import Backend, PathLike, Style, picture_options, whole, word
from ._definition import Definition, to_core
from ._simulation import Simulation
from .body import Body
from .reports import warn
from .scene import Scene, to_scene

# A report looks at all the other cloths, so a crowd's would take longer than making it.
_MOST_CHECKED_CLOTHS = 16


class World(Simulation):
    """Starts empty, with these definitions, or as a scene: a `Scene`, a built-in name or a path.

    `backend="auto"` takes whichever is faster for the first bodies, so give them all at once.
    `threads=0` is one for each core. Calls from several Python threads take turns.
    """

    _checked_cloths = 0

    def __init__(
        self,
        bodies: Definition | Iterable[Definition] | Scene | PathLike = (),
        *,
        backend: Backend = "auto",
        threads: int = 0,
    ) -> None:
        self._threads = whole("threads", threads)
        word("backend", backend)
        if isinstance(bodies, Scene | str | os.PathLike):
            scene = to_scene(bodies)
            warn(scene.warnings)
            self.frame_time = 1 / scene.fps
            self._core = scene._core.start(backend, self._threads)
        else:
            self.frame_time = 1 / 60
            bodies = [bodies] if isinstance(bodies, Definition) else bodies
            self._core = _core.World([to_core(body) for body in bodies], backend, self._threads)
        self._warn_about(self._core.bodies())

    def _warn_about(self, ids: Iterable[int]) -> None:
        cloths = (id_ for id_ in ids if self._core.definition(id_).kind() == "cloth")
        for cloth in itertools.islice(cloths, max(_MOST_CHECKED_CLOTHS - self._checked_cloths, 0)):
            self._checked_cloths += 1
            warn(self._core.report(cloth, self.frame_time)["warnings"])

    def restore(self, checkpoint: Buffer | PathLike) -> None:
        """Replaces all bodies with a checkpoint's.

        If they are of the same kinds in the same order, each `Body` and view stays good.
        """
        self._restore(checkpoint)

    def add[D: Definition](self, definition: D) -> Body[D]:
        body: Body[D] = Body(self, self._core.add(to_core(definition)))
        self._warn_about([body.id])
        return body

    @property
    def bodies(self) -> list[Body[Any]]:
        """In the order they were added."""
        return [Body(self, id_) for id_ in self._core.bodies()]

    def reset(self) -> None:
        """Returns every body to its start, with the clock at zero and nothing grabbed."""
        self._core.reset_all()

    def render(
        self,
        size: tuple[int, int] = (800, 600),
        *,
        style: Style = "springs",
        yaw: float | None = None,
        pitch: float | None = None,
        zoom: float = 1,
        bounds: ArrayLike | None = None,
    ) -> NDArray[np.uint8]:
        """A picture in sRGB, of shape (height, width, 3). It needs an adapter, even a software one.

        The camera is `yaw` degrees about y and `pitch` above the bodies, and frames them; `zoom=2`
        is twice as near. To hold it still, give `bounds`: the lowest x, y, z and the highest.
        """
        rgba = _core.draw(self._core, picture_options(size, style, yaw, pitch, zoom, bounds))
        return np.ascontiguousarray(rgba[..., :3])

    def _repr_png_(self) -> bytes | None:
        try:
            picture = self.render()
        except _core.DeviceError as error:
            warn([str(error)])
            return None
        return _core.encode_png(np.pad(picture, ((0, 0), (0, 0), (0, 1))))

    def __repr__(self) -> str:
        count = len(self._core.bodies())
        return f"<World of {count} {'body' if count == 1 else 'bodies'} on {self.backend}>"
