"""Turning a user's function into machine code, or into a short account of why numba can't."""

import inspect
import linecache
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numba
import numpy as np
from numba import types
from numba.core import cgutils
from numba.core.compiler_lock import global_compiler_lock
from numba.extending import intrinsic, overload, register_jitable

from simbattle.errors import InputError
from simbattle.jit import user_cache
from simbattle.jit.kernels import source_digest
from simbattle.jit.user_cache import MachineCode
from simbattle.jit.user_fingerprint import fingerprint, is_numba_extended
from simbattle.jit.user_rng import RNG
from simbattle.jit.user_scans import ExpectingToLoop, quick_argmax
from simbattle.jit.user_view import ViewType

CELL = types.UniTuple(types.int64, 2)
_LIBRARIES = (str(Path(numba.__file__).parent), str(Path(__file__).parents[1]))
_PLACE = re.compile(r'(?:File "|Raised from )(.+?)(?:", line | \()(\d+)')
_PREAMBLE = re.compile(r"Failed in \w+ mode|\s*$")


def machine_code(function: Any, options: dict[str, Any], view: ViewType) -> MachineCode:
    """It is compiled only if just the same hasn't been before."""
    with global_compiler_lock:
        key = fingerprint(function, tuple(options.items()), view.key, source_digest(__name__))
        if key and (saved := user_cache.load(key)):
            return saved
        with _checking_bounds(), quick_argmax():
            code = _compiled(function, options, view)
        # Compiling loads the extensions that are installed.
        return user_cache.save(key, code) if key and not is_numba_extended() else code


def _compiled(function: Any, options: dict[str, Any], view: ViewType) -> MachineCode:
    try:
        call = inspect.signature(function).bind(view, RNG, **options)
        call.apply_defaults()
        values = tuple(call.arguments.values())[2:]
        signature = view, RNG, *map(numba.typeof, values)
        bot = numba.njit(signature, forceinline=True, pipeline_class=ExpectingToLoop)(function)
    except Exception as error:
        raise InputError(_summary(error, function)) from error

    returned = bot.nopython_signatures[0].return_type
    is_number = isinstance(getattr(returned, "type", returned), types.Integer)
    cell_of = _numbered_cell if is_number else _paired_cell

    def shoot(view: Any, rng: Any) -> tuple[int, int]:
        answer = bot(view, rng, *values)
        if answer is None:
            raise TypeError("it returned None instead of (row, column)")
        return cell_of(answer, view.width)

    try:
        [code] = numba.njit(CELL(view, RNG))(shoot).overloads.values()
    except numba.TypingError:
        raise InputError(
            f"{function.__name__} returns {returned}; return (row, column) as whole "
            "numbers, or row × width + column."
        ) from None
    uses_globals = bool(re.search(r"numba_get_\w\w_random_state", code.library.get_llvm_str()))
    return MachineCode(code.library, code.fndesc.llvm_func_name, uses_globals, code)


@contextmanager
def _checking_bounds() -> Iterator[None]:
    """The setting, unlike the decorator's option, also reaches the functions that the bot calls."""
    before, numba.config.BOUNDSCHECK = numba.config.BOUNDSCHECK, True
    try:
        yield
    finally:
        numba.config.BOUNDSCHECK = before


@register_jitable
def _paired_cell(answer: Any, _width: int) -> tuple[int, int]:
    row, column = answer
    return _whole(row), _whole(column)


@register_jitable
def _numbered_cell(answer: Any, width: int) -> Any:
    return divmod(np.int64(answer), width)


def _whole(number: Any) -> Any:
    """In compiled code, an integer of any width as an int64."""


@overload(_whole)
def _whole_compiled(number: Any) -> Any:
    def widened(number: Any) -> Any:
        return np.int64(number)

    return widened if isinstance(number, types.Integer) else None


def _summary(error: Exception, function: Any) -> str:
    text = re.sub(r"\x1b\[[0-9;]*m", "", str(error))
    code = function.__code__
    places = [
        (str(Path(file).absolute()) if Path(file).exists() else code.co_filename, int(line))
        for file, line in _PLACE.findall(text)
        if not str(Path(file).resolve()).startswith(_LIBRARIES)
    ]
    file, line = places[0] if places else (code.co_filename, code.co_firstlineno)
    lines = [each for each in text.partition("\nFile ")[0].split("\n") if not _PREAMBLE.match(each)]
    reason = (
        " ".join(" ".join(lines[: 1 + lines[0].endswith(":")]).split()) if lines else repr(error)
    )
    reason = re.sub(r" Function\(<.*?>\) found for signature: >>>", "", reason)
    hint = (
        "\nDecorate the functions that it calls with numba.njit." if "'function'" in reason else ""
    )
    quoted = linecache.getline(file, line).strip()
    source = f"\n    {quoted}" if quoted else ""
    return f"numba can't compile line {line} of {Path(file).name}:{source}\n{reason[:300]}{hint}"


@intrinsic
def call_bot(_typing: Any, function: Any, view: Any, rng: Any) -> Any:
    """From three addresses, as numba calls its own functions: what it raises goes on to Python."""

    def emit(context: Any, builder: Any, _signature: Any, values: Any) -> Any:
        convention, pointers = context.call_conv, [types.voidptr] * 2
        shape = convention.get_function_type(CELL, pointers)
        callee = builder.inttoptr(values[0], shape.as_pointer())
        byte_pointer = cgutils.voidptr_t
        given = [builder.inttoptr(address, byte_pointer) for address in values[1:]]
        status, cell = convention.call_function(builder, callee, CELL, pointers, given)
        with cgutils.if_unlikely(builder, status.is_error):
            convention.return_status_propagate(builder, status)
        return cell

    return CELL(function, view, rng), emit
