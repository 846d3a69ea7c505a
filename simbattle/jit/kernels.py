"""Compiling functions with numba, and keeping them on disk safely.

numba's own cache can silently run the wrong code in two ways: a caller keeps a stale callee from
another file, and closures from one factory share an unlocked index. Here each compiled variant has
a name, and so a cache file, of its own. The name digests the argument types, the CPU and every
source file that the function's module imports.
"""

import hashlib
import logging
import re
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import cache
from pathlib import Path
from types import FunctionType
from typing import Any, TypeVar

import numba
import numpy as np
from filelock import FileLock
from numba.core.compiler_lock import global_compiler_lock
from numba.core.registry import cpu_target
from numba.core.runtime import rtsys
from numba.extending import register_jitable

from simbattle.jit.cache_files import CheckedFiles
from simbattle.jit.linking import ForLinking, compile_linked
from simbattle.waits import waiting

Function = TypeVar("Function", bound=Callable[..., Any])

_PACKAGE = Path(__file__).parents[1]
# Without reference counts, and so without allocation.
_OPTIONS: dict[str, Any] = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}
_HELPER_OPTIONS = _OPTIONS | {"pipeline_class": ForLinking}
_IMPORT = re.compile(r"^(?:from|import) simbattle([\w.]*)(?: import (\((?s:.*?)^\)|.*))?", re.M)
_array_types: dict[tuple[Any, ...], Any] = {}
_log = logging.getLogger(__name__)


def inlined(function: Function) -> Function:
    """Make a function callable from compiled code, at no cost per call."""
    return register_jitable(forceinline=True, **_HELPER_OPTIONS)(function)


def routine(function: Function) -> Function:
    """As `inlined`, for a function that is large or seldom called."""
    return register_jitable(**_HELPER_OPTIONS)(function)


class Kernel:
    """A function that Python calls, compiled on first use. It releases the GIL."""

    def __init__(
        self, function: Any, *closed_over: Any, label: str = "a part of the engine"
    ) -> None:
        self._function = function
        self._parts = (function, *closed_over)
        self._label = label
        self._variants: dict[tuple[Any, ...], Callable[..., Any]] = {}

    def __call__(self, *arguments: Any) -> Any:
        return self.compiled_for(*arguments)(*arguments)

    def compiled_for(self, *arguments: Any) -> Callable[..., Any]:
        """The machine code for arguments of these types, which it doesn't check again."""
        signature = tuple(map(_type_of, arguments))
        if signature not in self._variants:
            self._variants[signature] = self._load_or_compile(signature)
        return self._variants[signature]

    def _load_or_compile(self, signature: tuple[Any, ...]) -> Callable[..., Any]:
        if numba.config.DISABLE_JIT:
            # Imported here, so that a change of wording there recompiles nothing.
            from simbattle.errors import InputError

            raise InputError("simbattle's engine runs only when compiled; unset NUMBA_DISABLE_JIT.")
        function = self._renamed(signature)
        with suppress(RuntimeError, OSError):  # no folder is writable, or the disk is full
            cached = numba.njit(function, cache=True, nogil=True, **_OPTIONS)
            cached._cache._cache_file = CheckedFiles(cached._cache)
            if code := _load(cached, signature):
                return code
            with _compiling(self._label):
                return _compile_and_save(cached, signature)
        with _compiling(self._label):
            return compile_linked(numba.njit(function, nogil=True, **_OPTIONS), signature)

    def _renamed(self, signature: tuple[Any, ...]) -> FunctionType:
        names = [(part.__module__, part.__qualname__) for part in self._parts]
        sources = source_digest(*(part.__module__ for part in self._parts))
        target = cpu_target.target_context.codegen().magic_tuple()
        digest = hashlib.sha256(repr((names, sources, signature, target)).encode()).hexdigest()
        original = self._function
        name = f"{original.__name__}_{digest[:20]}"
        copy = FunctionType(
            original.__code__, original.__globals__, name, None, original.__closure__
        )
        copy.__qualname__ = name
        return copy


def _type_of(argument: Any) -> Any:
    """`numba.typeof` alone would add 5% to the quickest bots' time."""
    if isinstance(argument, np.ndarray):
        kind = type(argument), argument.dtype, argument.ndim, argument.flags.num
        if kind not in _array_types:
            _array_types[kind] = numba.typeof(argument)
        return _array_types[kind]
    return getattr(argument, "_numba_type_", None) or numba.typeof(argument)


def _load(cached: Any, signature: tuple[Any, ...]) -> Callable[..., Any] | None:
    """numba's own way would first import the whole compiler, which takes a third of a second."""
    with global_compiler_lock:
        rtsys.initialize(cached.targetctx)
        if saved := cached._cache._load_overload(signature, cached.targetctx):
            return saved.entry_point
    return None


def _compile_and_save(cached: Any, signature: tuple[Any, ...]) -> Callable[..., Any]:
    """One process compiles; the others wait, then load what it saved."""
    folder, name = Path(cached.stats.cache_path), cached.__name__
    lock = folder / f"{name}.lock"
    with FileLock(lock), ExitStack() as afterwards:
        # Where there is no `flock`, a file that stayed would count as held.
        afterwards.callback(_remove, lock)
        return compile_linked(cached, signature)


@contextmanager
def _compiling(label: str) -> Iterator[None]:
    with waiting(f"Compiling {label}", compiles=True):
        _announce(label)
        yield


@cache
def _announce(label: str) -> None:
    _log.info("Compiling %s (later runs reuse it)...", label)


def _remove(path: Path) -> None:
    with suppress(OSError):  # Windows removes it itself, on release
        path.unlink()


@cache
def source_digest(*modules: str) -> str:
    """A digest of these loaded modules and of all that they import from the package."""
    pending = [Path(sys.modules[module].__file__ or "") for module in modules]
    sources: dict[Path, str] = {}
    while pending:
        if (path := pending.pop()) not in sources:
            sources[path], imported = _read_module(path)
            pending.extend(imported)
    return hashlib.sha256("\0".join(sorted(sources.values())).encode()).hexdigest()


@cache
def _read_module(path: Path) -> tuple[str, list[Path]]:
    source = path.read_text(encoding="utf-8")
    places = [
        _PACKAGE.joinpath(*module.split("."), name)
        for module, names in _IMPORT.findall(source)
        for name in ["", *re.findall(r"\w+", names)]
        if module or name
    ]
    files = [file for place in places for file in (place.with_suffix(".py"), place / "__init__.py")]
    return source, [file for file in files if file.is_file()]
