"""A digest of all that numba would compile into a user's function.

It is taken from the loaded objects and not from their files: the bytecode, and the value of each
global, closed-over variable and default that it reaches, through modules and `numba.njit` helpers.
So it doesn't matter whether a value came from a source file, a data file or the environment. A
value of any kind that isn't listed here leaves the function without a digest.
"""

import builtins
import cmath
import dis
import hashlib
import heapq
import math
import operator
import pickle
import random
import sys
from collections.abc import Iterator
from enum import Enum, EnumType
from functools import cache
from types import CodeType, FunctionType, ModuleType
from typing import Any

import llvmlite
import numba
import numpy as np
from numba.core import imputils
from numba.core.caching import NullCache
from numba.core.compiler import Compiler
from numba.core.registry import CPUDispatcher, cpu_target
from numba.core.typing import templates

_SCALARS = (type(None), type(...), bool, int, float, complex, str, bytes)
_LIBRARIES = (builtins, cmath, heapq, math, operator, random, np, np.linalg, np.random)
_NUMBAS = {"prange", "literal_unroll", "literally", "List", "Dict"}
_LARGEST_ARRAY = 10**6  # bytes. numba compiles in the address of a larger one
# With its file and lines, which an exception names.
_CODE_PARTS = (
    "code consts names varnames freevars cellvars exceptiontable argcount posonlyargcount "
    "kwonlyargcount flags filename qualname firstlineno linetable"
)


class _UnknownError(Exception):
    """What numba would make of a value can't be told from outside."""


def fingerprint(function: FunctionType, *context: Any) -> str | None:
    """Of the function, the plain values in `context`, the compiler and the CPU."""
    if is_numba_extended():
        return None
    settings = {name: repr(value) for name, value in vars(numba.config).items() if name.isupper()}
    versions = sys.version, numba.__version__, llvmlite.__version__, np.__version__
    cpu = cpu_target.target_context.codegen().magic_tuple()
    try:
        described = _Description().of_function(function), _Description().of(context)
    except (_UnknownError, AttributeError, LookupError, ValueError, RecursionError):
        return None  # the others are for names that have no value, which numba will report
    return hashlib.sha256(
        repr((described, sorted(settings.items()), versions, cpu)).encode()
    ).hexdigest()


def is_numba_extended() -> bool:
    """By others' code, which could give a library's function or method any meaning."""
    typing, lowering = templates.builtin_registry, imputils.builtin_registry
    parts = [getattr(each, "_overload_func", each) for each in typing.functions + typing.attributes]
    parts += [each[0] for each in lowering.functions + lowering.getattrs + lowering.casts]
    # numba generates some with no module. "abc" is an intrinsic's, which only its own name reaches.
    return any(_package_of(part) not in ("numba", "simbattle", "", "abc") for part in parts)


class _Description:
    """Values as nested tuples of text and bytes, which are equal only if the values are."""

    def __init__(self) -> None:
        self._functions: dict[FunctionType, int] = {}

    def of(self, value: Any) -> Any:
        kind = type(value)
        if kind in _SCALARS:
            return pickle.dumps(value)
        if kind in (tuple, frozenset):
            return kind.__name__, *map(self.of, value)
        if kind is slice:
            return "slice", self.of((value.start, value.stop, value.step))
        if kind is CodeType:
            return "code", *(self.of(getattr(value, f"co_{part}")) for part in _CODE_PARTS.split())
        if kind is CPUDispatcher:
            return self._of_helper(value)
        if isinstance(value, tuple):
            return self.of(kind), self.of(tuple(value))
        if isinstance(value, Enum):
            return self.of(kind), value.name, self.of(value.value)
        if isinstance(value, EnumType):
            named: Any = value.__members__
            members = tuple((name, each.value) for name, each in named.items())
            return "enum", repr(value.__mro__), self.of(members)
        if kind is type and issubclass(value, tuple) and value is not tuple:
            return "named", value.__name__, self.of((value._fields, value.__new__.__defaults__))
        if kind is np.ndarray or isinstance(value, np.generic):
            return _of_array(value)
        if isinstance(value, np.dtype | numba.types.Number | numba.types.Boolean):
            return kind.__name__, repr(value)
        return _library_name(value)

    def of_function(self, function: FunctionType) -> Any:
        if function in self._functions:
            return "function", self._functions[function]
        self._functions[function] = len(self._functions)
        defaults = function.__defaults__, tuple((function.__kwdefaults__ or {}).items())
        return self.of((function.__code__, defaults, tuple(_reached(function, function.__code__))))

    def _of_helper(self, helper: Any) -> Any:
        # numba's own cache may be stale, and a parallel loop needs its threads started.
        is_plain = isinstance(helper._cache, NullCache) and not helper.targetoptions.get("parallel")
        if not is_plain or helper._compiler.pipeline_class is not Compiler:
            raise _UnknownError
        options = tuple(sorted((helper.targetoptions | helper.locals).items()))
        # What was compiled already has the values that the globals had then.
        compiled = tuple(each.library.get_llvm_str() for each in helper.overloads.values())
        state = helper._can_compile, repr(helper.nopython_signatures), compiled
        return "helper", self.of_function(helper.py_func), self.of(options), state


def _reached(function: FunctionType, code: CodeType) -> Iterator[Any]:
    """The values that it loads from outside; for `module.name`, that of the name."""
    cells = dict(zip(function.__code__.co_freevars, function.__closure__ or (), strict=True))
    steps = [step for step in dis.get_instructions(code) if step.opname != "EXTENDED_ARG"]
    for place, step in enumerate(steps):
        if step.opname == "LOAD_GLOBAL":
            is_global = step.argval in function.__globals__
            value = (function.__globals__ if is_global else vars(builtins))[step.argval]
        elif step.opname == "LOAD_DEREF" and step.argval in cells:
            value = cells[step.argval].cell_contents
        else:
            continue
        for later in steps[place + 1 :]:
            if not (isinstance(value, ModuleType) and later.opname in ("LOAD_ATTR", "LOAD_METHOD")):
                break
            value = getattr(value, later.argval)
        yield value
    for inner in code.co_consts:
        if isinstance(inner, CodeType):
            yield from _reached(function, inner)


def _of_array(array: Any) -> Any:
    if array.dtype.hasobject or array.nbytes > _LARGEST_ARRAY:
        raise _UnknownError
    layout = type(array).__name__, repr(array.dtype), array.shape, array.strides
    return layout, hashlib.sha256(array.tobytes()).digest()


def _library_name(value: Any) -> str:
    """The libraries' versions then say what it does."""
    if _package_of(value) == "numba" and getattr(value, "__name__", None) in _NUMBAS:
        return f"numba.{value.__name__}"
    if id(value) not in _library_functions():
        raise _UnknownError
    return _library_functions()[id(value)][0]


@cache
def _library_functions() -> dict[int, tuple[str, Any]]:
    """By `id`, with each one itself so that no other gets that. Not what others put there."""
    packages = {"", *(library.__name__ for library in _LIBRARIES)}
    return {
        id(value): (f"{library.__name__}.{name}", value)
        for library in _LIBRARIES
        for name, value in vars(library).items()
        if callable(value) and name[0] != "_" and _package_of(value).lstrip("_") in packages
    }


def _package_of(value: Any) -> str:
    return (getattr(value, "__module__", None) or "").partition(".")[0]
