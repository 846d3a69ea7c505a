"""`Struct`: named numbers, bitboards and arrays, which compiled code reads as attributes.

Compiled code gets a bare pointer. Tuples of arrays would cost reference counts at every call.
"""

from typing import TYPE_CHECKING, Any

import numba
import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import (
    NativeValue,
    intrinsic,
    lower_getattr_generic,
    lower_setattr_generic,
    unbox,
)

from simbattle.jit.bits import BitsType
from simbattle.jit.grid import ALIGNMENT, ONE_WORD, Grid, Plane, aligned_zeros
from simbattle.jit.lanes import PlaneType
from simbattle.jit.pointers import PointerType
from simbattle.jit.words import BYTE


class Fixed(int):
    """A field that is compiled in: each value gets code of its own, with no dead branches."""


class Struct:
    """A subclass declares its fields by setting them in `__init__`, and then calls this one's.

    Fields take their types from those first values: int, bitboard, 1-D array, `Struct` or list of
    them. Python and compiled code both read and write them as attributes. Compiled code checks no
    array bounds.
    """

    def __init__(self, grid: Grid) -> None:
        fields = dict(vars(self))
        vars(self).clear()
        self._grid = grid
        self._targets: dict[str, Any] = {}  # keeps alive what the pointers point to
        formats = [v.dtype if isinstance(v, np.void) else np.dtype("i8") for v in fields.values()]
        offsets, end = [], 0
        for kind in formats:
            offsets.append(end + -end % (ALIGNMENT if kind.names else min(kind.itemsize, 16)))
            end = offsets[-1] + kind.itemsize
        layout: Any = {"names": list(fields), "formats": formats, "offsets": offsets}
        self._memory = aligned_zeros(1, np.dtype(layout | {"itemsize": max(end, 8)}))
        self._address = self._memory.ctypes.data
        field_types = [self._type_of(value) for value in fields.values()]
        self._numba_type_ = StructType(
            dict(zip(fields, zip(field_types, offsets, strict=True), strict=True)),
            {name: int(value) for name, value in fields.items() if isinstance(value, Fixed)},
        )
        for name, value in fields.items():
            setattr(self, name, value)

    if not TYPE_CHECKING:  # so that a type checker knows only the declared fields

        def __getattr__(self, name: str) -> Any:
            if "_numba_type_" not in vars(self) or name not in self._numba_type_.fields:
                raise AttributeError(name)
            if name in self._targets:
                return self._targets[name]
            value = self._memory[name][0]
            return value.copy() if isinstance(value, np.void) else int(value)

        def __setattr__(self, name: str, value: Any) -> None:
            if "_numba_type_" not in vars(self):
                vars(self)[name] = value
                return
            if self._type_of(value) != self._numba_type_.fields[name][0]:
                raise TypeError(f"the field {name} can't change its type")
            if isinstance(value, list):
                addresses = np.array([struct._address for struct in value], np.int64)
                self._targets[name], self._targets[f"{name}[]"] = value, addresses
                value = addresses.ctypes.data
            elif isinstance(value, Struct | np.ndarray):
                self._targets[name] = value
                value = value._address if isinstance(value, Struct) else value.ctypes.data
            self._memory[name] = value

    def _type_of(self, value: Any) -> Any:
        if isinstance(value, Struct):
            return value._numba_type_
        if isinstance(value, list):
            return types.CPointer(value[0]._numba_type_)
        if isinstance(value, np.void):
            return self._bits_type(value.dtype)
        if not isinstance(value, np.ndarray):
            return types.int64
        if not value.flags.c_contiguous:
            raise TypeError("an array in a struct must be contiguous")
        if value.dtype.kind == "V":
            return types.CPointer(self._bits_type(value.dtype))
        element = numba.from_dtype(value.dtype)
        return (
            PlaneType(self._grid, element) if isinstance(value, Plane) else types.CPointer(element)
        )

    def _bits_type(self, dtype: np.dtype) -> BitsType:
        words, lanes = dtype[0].shape if dtype.names else (0, 0)
        return BitsType(ONE_WORD if words == 1 else self._grid, lanes)


class StructType(PointerType):
    def __init__(self, fields: dict[str, tuple[Any, int]], fixed: dict[str, int]) -> None:
        self.fields, self.fixed = fields, fixed
        described = [f"{name}: {fixed.get(name, fields[name][0])}" for name in fields]
        super().__init__(f"Struct({', '.join(described)})")

    def type_of(self, attribute: str) -> Any:
        return self.fields[attribute][0] if attribute in self.fields else None


def _field(context: Any, builder: Any, struct: StructType, pointer: Any, name: str) -> Any:
    field_type, offset = struct.fields[name]
    address = builder.gep(pointer, [cgutils.intp_t(offset)], inbounds=True)
    return builder.bitcast(address, context.get_value_type(field_type).as_pointer())


@lower_getattr_generic(StructType)
def _read(context: Any, builder: Any, struct: StructType, pointer: Any, name: str) -> Any:
    if name in struct.fixed:
        return context.get_constant(types.int64, struct.fixed[name])
    return builder.load(_field(context, builder, struct, pointer, name))


@lower_setattr_generic(StructType)
def _write(context: Any, builder: Any, signature: Any, values: Any, name: str) -> None:
    struct, given_type = signature.args
    value = context.cast(builder, values[1], given_type, struct.fields[name][0])
    builder.store(value, _field(context, builder, struct, values[0], name))


@unbox(StructType)
def _unbox(_struct: StructType, instance: Any, boxing: Any) -> Any:
    address = boxing.pyapi.object_getattr_string(instance, "_address")
    pointer = boxing.pyapi.long_as_voidptr(address)
    boxing.pyapi.decref(address)
    return NativeValue(pointer, is_error=boxing.pyapi.c_api_error())


@intrinsic
def local(_typing: Any, struct: Any) -> Any:
    """A copy for this call alone, whose numbers and bitboards can live in registers."""

    def emit(context: Any, builder: Any, _signature: Any, values: Any) -> Any:
        ends = [
            offset + context.get_abi_sizeof(context.get_value_type(field_type))
            for field_type, offset in struct.fields.values()
        ]
        memory = cgutils.alloca_once(builder, ir.ArrayType(BYTE, max(ends, default=8)))
        memory.align = ALIGNMENT
        copy = builder.bitcast(memory, BYTE.as_pointer())
        for name in struct.fields:
            value = _read(context, builder, struct, values[0], name)
            builder.store(value, _field(context, builder, struct, copy, name))
        return copy

    return struct(struct), emit
