"""Triangle meshes, from arrays, files or built-in names."""

import functools
import os
import unicodedata
import weakref
from collections.abc import Sequence
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core
from ._arrays import Floats, PathLike, floats, real, rows, unsigned, whole, word, words

type MeshLike = Mesh | PathLike
"""A mesh, a file's path or a built-in mesh's name."""


# One object for each mesh, by its address, so that a pickle of many bodies holds their mesh once.
_living: weakref.WeakValueDictionary[int, Any] = weakref.WeakValueDictionary()


def to_matrices(columns: Floats) -> Floats:
    """The engine stores a matrix column after column."""
    return columns.reshape(-1, 4, 4).transpose(0, 2, 1)


class Mesh:
    """A triangle mesh that never changes. Cloths made from one `Mesh` step together.

    `uvs` has a row for each vertex or for each corner, and the warp runs along u. A skin has four
    `joints` and `weights` for each vertex; the joints count in `joint_names`.
    """

    def __init__(
        self,
        positions: ArrayLike,
        triangles: ArrayLike,
        uvs: ArrayLike | None = None,
        *,
        joints: ArrayLike | None = None,
        weights: ArrayLike | None = None,
        joint_names: Sequence[str] = (),
    ) -> None:
        none = np.empty((0, 4))
        self._core = _core.make_mesh(
            rows("positions", floats("positions", positions), 3),
            rows("triangles", unsigned("triangles", triangles, np.uint32), 3),
            rows("uvs", floats("uvs", none[:, :2] if uvs is None else uvs), 2),
            rows("joints", unsigned("joints", none if joints is None else joints, np.uint16), 4),
            rows("weights", floats("weights", none if weights is None else weights), 4),
            [unicodedata.normalize("NFC", name) for name in joint_names],
        )

    @classmethod
    def _wrap(cls, core: _core.Mesh) -> Self:
        made = object.__new__(cls)
        made._core = core
        shared: Self = _living.setdefault(core.address(), made)
        return shared

    @classmethod
    def load(cls, path: PathLike, *, part: str = "", without: str | Sequence[str] = ()) -> Self:
        """Reads an OBJ, glTF, GLB or PLY file: all or one `part`, less the parts in `without`."""
        loaded = cls._wrap(_core.load_mesh(os.fspath(path), word("part", part)))
        return loaded.select(without=without)

    def select(self, part: str = "", *, without: str | Sequence[str] = ()) -> Self:
        """The same from a mesh that is loaded, with no reading and with the same rig."""
        names = words("without", without)
        return self._wrap(_core.select_parts(self._core, word("part", part), names))

    @classmethod
    def builtin(cls, name: str, fineness: int = _core.default_fineness) -> Self:
        """One of "figure", "skirt", "cape", "shirt" and "wringer"."""
        return cls._wrap(_builtin(word("name", name), whole("fineness", fineness)))

    @property
    def positions(self) -> Floats:
        return self._core.positions()

    @property
    def triangles(self) -> NDArray[np.uint32]:
        return self._core.triangles()

    @property
    def uvs(self) -> Floats | None:
        uvs = self._core.uvs()
        return uvs if len(uvs) else None

    @property
    def joints(self) -> NDArray[np.uint16] | None:
        joints = self._core.joints()
        return joints if len(joints) else None

    @property
    def weights(self) -> Floats | None:
        weights = self._core.weights()
        return weights if len(weights) else None

    @property
    def joint_names(self) -> list[str]:
        return self._core.joint_names()

    @property
    def clip_names(self) -> list[str]:
        return self._core.clip_names()

    def skin_matrices(self, clip: str | None = None, time: float = 0) -> Floats:
        """A 4 x 4 matrix for each joint, `time` seconds into a clip or at rest, for `Body.pose`."""
        clip = clip and unicodedata.normalize("NFC", clip)
        if clip is not None and clip not in self.clip_names:
            raise ValueError(f"the mesh has no clip {clip!r}; its clips are {self.clip_names}")
        index = None if clip is None else self.clip_names.index(clip)
        return to_matrices(self._core.skin_matrices(index, real("time", time)))

    def parts(self) -> list[str]:
        """The names of its file's nodes, objects and groups."""
        return _core.parts_of(self._core)

    def group(self, name: str) -> NDArray[np.intp]:
        """The vertices of one of its file's parts, such as for `pins`."""
        return np.array(_core.group_of(self._core, word("name", name)), np.intp)

    def channel(self, name: str) -> Floats:
        """A number for each vertex that its file has, such as "red" for `pin_weights`."""
        return _core.channel_of(self._core, word("name", name))[:, 0]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Mesh) and self._core.address() == other._core.address()

    def __hash__(self) -> int:
        return self._core.address()

    def __repr__(self) -> str:
        return f"<Mesh of {len(self.positions)} vertices and {len(self.triangles)} triangles>"

    def __reduce__(self) -> tuple[Any, ...]:
        if not self.joint_names:
            return Mesh, (self.positions, self.triangles, self.uvs)
        # A checkpoint is the one format that holds a whole rig.
        holder = _core.default_of("collider").changed({"shape": "mesh", "mesh": self._core})
        return _from_checkpoint, (_core.World([holder], "cpu", 1).save(),)


def _from_checkpoint(checkpoint: bytes) -> Mesh:
    world = _core.World([], "cpu", 1)
    world.restore(np.frombuffer(checkpoint, np.uint8))
    mesh: Any = world.definition(world.bodies()[0]).get("mesh")
    return Mesh._wrap(mesh)


_builtin = functools.lru_cache(maxsize=8)(_core.builtin_mesh)


def to_mesh(key: str, given: object) -> Mesh:
    if isinstance(given, Mesh):
        return given
    if isinstance(given, str) and not os.path.splitext(given)[1]:
        return Mesh.builtin(given)
    if isinstance(given, str | os.PathLike):
        return Mesh.load(given)
    raise TypeError(f"{key} must be a Mesh, a path or a built-in name, not {given!r:.60}")
