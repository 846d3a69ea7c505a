"""Two kinds of compiled helper that `kernels.routine` can't make."""

from collections.abc import Callable
from typing import Any

import numba
from numba.extending import overload

from simbattle.jit.kernels import Function


def recursive(function: Function) -> Function:
    """A routine that may call itself."""
    return numba.njit(function, _nrt=False, error_model="numpy")


def only_with_field(field: str, otherwise: Callable[..., Any]) -> Callable[[Function], Function]:
    """A routine that is compiled only if a struct among its arguments has this field.

    If none has, `otherwise` is called in its place.
    """

    def decorate(function: Function) -> Function:
        @overload(function, jit_options={"_nrt": False}, strict=False)
        def implementation(*argument_types: Any) -> Callable[..., Any]:
            has_field = any(field in getattr(each, "fields", ()) for each in argument_types)
            return function if has_field else otherwise

        return function

    return decorate
