"""`view` as numba sees it in a user's compiled bot.

It is a bare pointer. Arrays are made from it as they are read, with shapes that the compiler knows
and no reference counts.
"""

from typing import Any

import numba
from numba import types
from numba.extending import (
    lower_getattr_generic,
)
from numba.np.arrayobj import populate_array

from simbattle.jit.pointers import PointerType
from simbattle.jit.words import WORD

COUNTS = ("history", "afloat")
"""The arrays whose lengths change, and are kept in `counts`."""
MEMORY_USED = len(COUNTS)
"""The last of `counts` is set once the bot takes its memory, which until then needs no clearing."""


class ViewType(PointerType):
    """Its attributes are the constants, and the fields of the layout after `counts`."""

    def __init__(self, constants: dict[str, Any], layout: Any) -> None:
        self.constants, self.layout = constants, layout
        self._key = repr((constants, layout))
        super().__init__("View")

    @property
    def key(self) -> str:
        return self._key

    def type_of(self, name: str) -> Any:
        if name in self.constants:
            return numba.typeof(self.constants[name])
        if name not in self.layout.names[1:]:
            return None
        field = self.layout[name]
        return types.Array(numba.from_dtype(field.base), field.ndim, "C", name != "memory")


@lower_getattr_generic(ViewType)
def _read(context: Any, builder: Any, view: ViewType, pointer: Any, name: str) -> Any:
    kind = view.type_of(name)
    if name in view.constants:
        return context.get_constant_generic(builder, kind, view.constants[name])
    field, offset = view.layout.fields[name]
    shape = [WORD(side) for side in field.shape]
    counts = builder.bitcast(pointer, WORD.as_pointer())
    if name == "memory":
        builder.store(WORD(1), builder.gep(counts, [WORD(MEMORY_USED)]))
    if name in COUNTS:
        shape[0] = builder.load(builder.gep(counts, [WORD(COUNTS.index(name))]))
    array = context.make_array(kind)(context, builder)
    data = builder.bitcast(builder.gep(pointer, [WORD(offset)]), array.data.type)
    item = field.base.itemsize
    strides = [WORD(item * field.shape[-1]), WORD(item)][-field.ndim :]
    populate_array(array, data, shape, strides, WORD(item), meminfo=None)
    return array._getvalue()
