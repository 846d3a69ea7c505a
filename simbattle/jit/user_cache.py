"""Users' bots as machine code, kept with the kernels under their fingerprints."""

import re
from contextlib import suppress
from typing import Any, NamedTuple

import llvmlite.binding as llvm
from numba.core.caching import FunctionCache
from numba.core.registry import cpu_target
from numba.core.runtime import rtsys

from simbattle.jit.cache_files import CheckedFiles

_MOST_BOTS, _MOST_BYTES = 256, 64 << 20
# What `print`, `objmode`, a pointer and recursion need. It holds only in the process that compiled.
_OF_THIS_PROCESS = re.compile(r"NumbaEnv|numba\.dynamic\.globals|numba\.unresolved")


class MachineCode(NamedTuple):
    """A function from a view and an rng to a cell, which is in the library under this name."""

    library: Any
    name: str
    uses_globals: bool
    """Whether it draws from numba's own generators."""
    keeps_alive: Any = None

    @property
    def address(self) -> int:
        return self.library.get_pointer_to_function(self.name)


def load(key: str) -> MachineCode | None:
    with suppress(RuntimeError):  # no folder is writable
        if saved := _files().load(key):
            library, uses_globals, needs = saved
            rtsys.initialize(cpu_target.target_context)
            if all(map(llvm.address_of_symbol, needs)):  # numba adds a few only as it compiles
                _files().mark_used(key)
                library = cpu_target.target_context.codegen().unserialize_library(library)
                return MachineCode(library, _name_for(key), uses_globals)
    return None


def save(key: str, code: MachineCode) -> MachineCode:
    """Returns the code as later runs will have it."""
    library = _self_contained(code, _name_for(key))
    module = library._final_module
    if any(_OF_THIS_PROCESS.search(each.name) for each in module.global_variables):
        return code
    outside = [
        each.name for each in (*module.functions, *module.global_variables) if each.is_declaration
    ]
    needs = [name for name in outside if not name.startswith("llvm.")]
    with suppress(RuntimeError, OSError):  # no folder is writable, or the disk is full
        _files().save(key, (library.serialize_using_object_code(), code.uses_globals, needs))
        _files().keep_last_used(_MOST_BOTS, _MOST_BYTES)
    return MachineCode(library, _name_for(key), code.uses_globals)


def _self_contained(code: MachineCode, name: str) -> Any:
    """A library that shows only this name.

    numba tells functions of one name apart by a counter, which starts afresh in each process. A
    bot from the cache could otherwise be linked to another bot's helper.
    """
    module = code.library._final_module.clone()
    for each in (*module.functions, *module.global_variables):
        if not each.is_declaration:  # either kind is dropped if it is unused
            each.linkage = "linkonce_odr" if _OF_THIS_PROCESS.search(each.name) else "internal"
    entry = module.get_function(code.name)
    entry.name, entry.linkage = name, "external"
    library = code.library.codegen.create_library(name)
    library.enable_object_caching()
    library.add_llvm_module(module)
    library.finalize()
    return library


def _name_for(key: str) -> str:
    return f"bot_{key}"


def _files() -> CheckedFiles:
    return CheckedFiles(FunctionCache(load))
