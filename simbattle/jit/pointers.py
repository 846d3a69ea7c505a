"""Types that compiled code holds as a bare pointer."""

from typing import Any

from numba.extending import intrinsic


@intrinsic
def at_address(_typing: Any, like: Any, address: Any) -> Any:
    """What lies at the address, which has the type of `like`."""

    def emit(_context: Any, builder: Any, _signature: Any, values: Any) -> Any:
        return builder.inttoptr(values[1], values[0].type)

    return like(like, address), emit
