"""Parameters' values between Python's many forms and the engine's few."""

import functools
import keyword
import unicodedata
from collections.abc import Mapping
from typing import Any

import numpy as np

from . import _core
from ._arrays import floats, numbers, rows
from .mesh import Mesh, to_mesh

Type = _core.ParameterType


@functools.cache
def table(kind: str, dimensions: int | None = None) -> dict[str, _core.Parameter]:
    """A kind's parameters by their names in Python, where `from` is `from_`."""
    default = _core.default_of(kind)
    if kind == "particles" and dimensions == 3:
        default = default.changed({"dimensions": 3.0})
    return {each.name + "_" * keyword.iskeyword(each.name): each for each in default.parameters()}


def find(kind: str, key: str, dimensions: int | None = None) -> _core.Parameter:
    known = table(kind, dimensions)
    if key not in known:
        nearest = _core.nearest_name(key, list(known))
        raise TypeError(f'unknown {kind} key "{key}"; the nearest is "{nearest}"')
    return known[key]


def to_engine(parameter: _core.Parameter, value: Any) -> object:
    """The engine then checks lengths and ranges."""
    name, type_ = parameter.name, parameter.type
    if value is None and parameter.optional:
        return None
    if type_ == Type.MESH:
        return to_mesh(name, value)._core
    if isinstance(value, str) and (type_ == Type.TEXT or parameter.choices):
        # Encoding names a lone surrogate, which UTF-8 cannot hold. A model's names are in NFC.
        return unicodedata.normalize("NFC", value.encode().decode())
    if type_ in (Type.TEXT, Type.CHOICE):
        raise TypeError(f"{name} must be a str, not {value!r:.60}")
    if type_ == Type.FLAG:
        if not isinstance(value, bool | np.bool):
            raise TypeError(f"{name} must be True or False, not {value!r:.60}")
        return bool(value)
    if type_ == Type.ARRAY:
        given = floats(name, value)
        flat = given.ndim == 1 and parameter.columns == 1
        return given if flat else rows(name, given, parameter.columns)
    array = numbers(name, value)
    if array.dtype.kind == "b":
        if type_ != Type.PINS or array.ndim != 1:
            raise TypeError(f"{name} must be made of numbers, not of True and False")
        array = np.flatnonzero(array)
    if array.ndim > 1:
        raise ValueError(f"{name} must be a number or a flat list, not of shape {array.shape}")
    return array.astype(np.float64).tolist()


def _top_edge(cloth: _core.Definition) -> list[float]:
    edge = cloth.top_edge()
    if not edge:
        raise ValueError('pins="top": the cloth lies level; rotate=(90, 0, 0) stands a sheet up')
    return [float(vertex) for vertex in edge]


def keys_to_engine(definition: _core.Definition, keys: Mapping[str, Any]) -> dict[str, object]:
    kind = definition.kind()
    if kind == "cloth" and isinstance(keys.get("pins"), str) and keys["pins"] == "top":
        others = keys_to_engine(definition, {**keys, "pins": []})
        return {**others, "pins": _top_edge(definition.changed(others))}
    dimensions = 3 if np.array_equal(keys.get("dimensions", definition.dimensions()), 3) else 2
    parameters = [find(kind, key, dimensions) for key in keys]
    return {p.name: to_engine(p, value) for p, value in zip(parameters, keys.values(), strict=True)}


def from_engine(parameter: _core.Parameter, value: object) -> Any:
    if isinstance(value, _core.Mesh):
        return Mesh._wrap(value)
    if isinstance(value, np.ndarray):
        return value[:, 0] if parameter.columns == 1 else value
    if isinstance(value, list):
        return tuple(from_engine(parameter, item) for item in value)
    if not isinstance(value, float):
        return value
    if parameter.type in (Type.INTEGER, Type.INTEGERS, Type.COUNT, Type.PINS):
        return int(value)
    # The fewest digits that name the same float32, so that 0.3 comes back as 0.3.
    return float(str(np.float32(value)))
