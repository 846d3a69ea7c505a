"""Types that compiled code holds as a bare pointer."""

import hashlib
from typing import Any

from numba import types
from numba.core.typing.templates import AttributeTemplate
from numba.extending import infer_getattr, intrinsic, models, register_model


class PointerType(types.Type):
    """A subclass says what its attributes' types are, and lowers the reading of them."""

    def __init_subclass__(cls) -> None:
        register_model(cls)(models.OpaqueModel)

    @property
    def mangling_args(self) -> tuple[str, tuple[()]]:
        return f"Pointer{hashlib.sha256(self.key.encode()).hexdigest()[:12]}", ()

    def type_of(self, attribute: str) -> Any:
        """None if it has no such attribute."""


@infer_getattr
class _Attributes(AttributeTemplate):
    key = PointerType

    def generic_resolve(self, pointer: PointerType, name: str) -> Any:
        return pointer.type_of(name)


@intrinsic
def at_address(_typing: Any, like: Any, address: Any) -> Any:
    """What lies at the address, which has the type of `like`."""

    def emit(_context: Any, builder: Any, _signature: Any, values: Any) -> Any:
        return builder.inttoptr(values[1], values[0].type)

    return like(like, address), emit
