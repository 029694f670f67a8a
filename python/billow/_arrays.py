"""Arguments of any dtype and layout, as the arrays that the engine takes."""

import operator
import os
from collections.abc import Collection, Iterable, Sequence
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core

type Floats = NDArray[np.float32]
type Numbers = Sequence[float] | NDArray[Any]
type Indices = int | slice | Sequence[int] | NDArray[Any]
"""Whatever picks rows of an array: an index, a list of them, a slice or a mask."""
type PathLike = str | os.PathLike[str]
type Backend = Literal["auto", "cpu", "gpu"]
type Style = Literal["springs", "surface", "strain"]
type Field = Literal["positions", "velocities", "normals", "strains", "ages", "lifetimes", "state"]


def numbers(name: str, given: object) -> NDArray[Any]:
    """An array of real numbers or booleans, in the dtype that it came in."""
    try:
        array = np.asarray(given)
    except ValueError as error:
        raise ValueError(f"{name} must have rows of one length") from error
    if array.dtype.kind not in "fiub":
        found = array.dtype if isinstance(given, np.ndarray) else f"{given!r:.60}"
        raise TypeError(f"{name} must be made of real numbers, not {found}")
    return array


def floats(name: str, given: ArrayLike) -> Floats:
    """Checked here, so that a call for many elements fails before it has changed any."""
    array = numbers(name, given)
    limit = _core.max_magnitude
    if array.size and not (float(array.min()) >= -limit and float(array.max()) <= limit):
        raise ValueError(f"{name} must be finite and within ±{limit:g}")
    return np.asarray(array, np.float32, order="C")


def rows(name: str, array: NDArray[Any], columns: int) -> NDArray[Any]:
    if array.ndim != 2 or array.shape[1] != columns:
        raise ValueError(f"{name} must have shape (n, {columns}), not {array.shape}")
    return array


def broadcast(name: str, given: ArrayLike, shape: tuple[int, ...]) -> Floats:
    """Repeats whole rows or worlds, but never one number along a row."""
    array = floats(name, given)
    if array.shape == shape:
        return array
    if array.ndim == 0 or array.shape != shape[-array.ndim :]:
        raise ValueError(f"{name} must have shape {shape}, not {array.shape}")
    return np.ascontiguousarray(np.broadcast_to(array, shape))


def unsigned[T: np.unsignedinteger](name: str, given: object, dtype: type[T]) -> NDArray[T]:
    array = numbers(name, given)
    most = np.iinfo(dtype).max
    if not np.all((array >= 0) & (array <= most) & (array == np.floor(array))):
        raise ValueError(f"{name} must be whole numbers from 0 to {most}")
    return np.asarray(array, dtype, order="C")


def indices(name: str, given: Indices, count: int) -> NDArray[np.uint32]:
    """What `given` picks among `count`, by NumPy's rules, as a flat list."""
    if isinstance(given, slice):
        return np.arange(*given.indices(count)).astype(np.uint32)
    array = numbers(name, given)
    if array.dtype.kind == "b":
        if array.shape != (count,):
            raise IndexError(f"a mask of {name} must have shape ({count},), not {array.shape}")
        return np.flatnonzero(array).astype(np.uint32)
    if array.ndim > 1:
        raise ValueError(f"{name} must be a flat list, not of shape {array.shape}")
    if array.size and array.dtype.kind == "f":
        raise TypeError(f"{name} must be integers, not {array.dtype}")
    for end in (int(array.min()), int(array.max())) if array.size else ():
        if not -count <= end < count:
            raise IndexError(f"{name} has {end}, but there are only {count}")
    return (array.astype(np.int64).reshape(-1) % max(count, 1)).astype(np.uint32)


def whole(name: str, given: int, least: int = 0) -> int:
    """An argument that the engine takes as an int."""
    try:
        number = operator.index(given)
    except TypeError:
        raise TypeError(f"{name} must be an integer, not {given!r:.60}") from None
    if not least <= number < 2**31:
        raise ValueError(f"{name} must be from {least} to {2**31 - 1}, not {number}")
    return number


def real(name: str, given: float) -> float:
    if isinstance(given, bool) or not hasattr(given, "__float__"):
        raise TypeError(f"{name} must be a number, not {given!r:.60}")
    return float(given)


def word(name: str, given: str) -> str:
    if not isinstance(given, str):
        raise TypeError(f"{name} must be a str, not {given!r:.60}")
    return given


def words(name: str, given: str | Iterable[str]) -> list[str]:
    """One, or any number."""
    return [word(name, each) for each in ([given] if isinstance(given, str) else given)]


def picture_options(
    size: Collection[int] | None,
    style: Style,
    yaw: float | None,
    pitch: float | None,
    zoom: float,
    bounds: ArrayLike | None,
) -> _core.PictureOptions:
    if size is not None and np.shape(np.asarray(size)) != (2,):
        raise ValueError(f"size must be (width, height), not {size!r:.60}")
    sides = zip(("width", "height"), () if size is None else size, strict=False)
    return _core.picture_options(
        [whole(name, side, 1) for name, side in sides] or None,
        word("style", style),
        None if yaw is None else real("yaw", yaw),
        None if pitch is None else real("pitch", pitch),
        real("zoom", zoom),
        None if bounds is None else broadcast("bounds", bounds, (2, 3)).tolist(),
    )


def shaped(field: Field, array: Floats) -> Floats:
    """A field of one number an element has no axis for it."""
    return array[..., 0] if field in ("strains", "ages", "lifetimes") else array
