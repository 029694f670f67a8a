"""typegen.py PACKAGE: writes the module's stub, and a typed class for each kind of body."""

import keyword
import sys
from pathlib import Path
from types import ModuleType

from nanobind.stubgen import StubGen

package = Path(sys.argv[1])
# The package's own __init__.py needs what is written here, so an empty one stands in.
sys.modules["billow"] = ModuleType("billow")
sys.modules["billow"].__path__ = [str(package)]
from billow import _core  # noqa: E402

Type = _core.ParameterType

HEAD = '''"""A class for each kind of body. The build writes this file from the parameter table."""

from typing import Literal, Self, TypedDict, Unpack

from numpy.typing import ArrayLike

from ._arrays import Floats, Numbers
from ._definition import ClothDefinition, Definition
from .mesh import Mesh, MeshLike
'''

# What a key of each type takes, and what it gives back.
TYPES = {
    Type.NUMBER: ("float", "float"),
    Type.INTEGER: ("int", "int"),
    Type.NUMBERS: ("Numbers", "tuple[float, ...]"),
    Type.INTEGERS: ("Numbers", "tuple[int, ...]"),
    Type.WARP_WEFT: ("float | Numbers", "float | tuple[float, float]"),
    Type.CHOICE: ("", ""),
    Type.COUNT: ("int", "int"),
    Type.PINS: ("Numbers", "tuple[int, ...]"),
    Type.ARRAY: ("ArrayLike", "Floats"),
    Type.MESH: ("MeshLike", "Mesh"),
    Type.FLAG: ("bool", "bool"),
    Type.TEXT: ("str", "str"),
}


def describe(parameter: _core.Parameter, default: object) -> str:
    def short(number: float) -> str:
        return f"{number:.7g}"

    if isinstance(default, list):
        shown = f"({', '.join(map(short, default))})"
    else:
        shown = short(default) if isinstance(default, float) else repr(default)
    unit = f" ({parameter.unit})" if parameter.unit else ""
    restarts = " Changing it restarts the body." if parameter.restarts else ""
    return f"{parameter.help}{unit}. Default: {shown}.{restarts}"


def kind_source(kind: str) -> str:
    default = _core.default_of(kind)
    # Particles have one more optional key in 3D.
    widest = default.changed({"dimensions": 3.0}) if kind == "particles" else default
    taken, given, described = "", "", ""
    for parameter, wide in zip(default.parameters(), widest.parameters(), strict=True):
        key = parameter.name + "_" * keyword.iskeyword(parameter.name)
        others = [f"Literal{parameter.choices}"] * bool(parameter.choices)
        others += ["None"] * wide.optional
        takes, gives = (" | ".join(filter(None, [each, *others])) for each in TYPES[parameter.type])
        text = describe(parameter, default.get(parameter.name))
        if (kind, key) == ("cloth", "pins"):
            takes += ' | Literal["top"]'
            text += " 'top' is the edge that it hangs by."
        taken += f'    {key}: {takes}\n    """{text}"""\n'
        given += (
            f'\n    @property\n    def {key}(self) -> {gives}:\n        """{text}"""\n'
            f"        value: {gives} = self._get({key!r})\n        return value\n"
        )
        described += f"    {key}: {text}\n"
    name = kind.title()
    return f'''

class {name}Keys(TypedDict, total=False):
{taken}

class {name}({"ClothDefinition" if kind == "cloth" else "Definition"}):
    """The keys of a scene's [[{kind}]], which `World.add` takes. It never changes.

{described}    """

    __slots__ = ()
    kind = {kind!r}

    def __init__(self, **keys: Unpack[{name}Keys]) -> None:
        super().__init__(keys)

    def replace(self, **keys: Unpack[{name}Keys]) -> Self:
        """A copy with these keys changed."""
        return self._replace(keys)
{given}'''


stub = StubGen(module=_core)
stub.put(_core)
(package / "_core.pyi").write_text("# mypy: ignore-errors\n" + stub.get(), "utf-8")
(package / "definitions.py").write_text(HEAD + "".join(map(kind_source, _core.kinds())), "utf-8")
