"""Arithmetic on eight numbers at once. Numba unrolls so short a loop, and then does not vectorise it."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import intrinsic, overload

from netcourse.core.arrays import Floats

LANES = 8


def add_product(total: Floats, left: Floats, right: Floats) -> None:
    """Add left × right to total. Each is a contiguous array of `LANES` numbers."""
    total += left * right


@intrinsic  # type: ignore[untyped-decorator]
def _add_vectors(_: Any, total: Any, left: Any, right: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        vector = ir.VectorType(ir.DoubleType(), LANES)
        places = [
            builder.bitcast(context.make_array(kind)(context, builder, array).data, vector.as_pointer())
            for kind, array in zip(signature.args, arguments, strict=True)
        ]
        old, first, second = (builder.load(place, align=8) for place in places)
        builder.store(builder.fadd(old, builder.fmul(first, second)), places[0], align=8)

    return (types.void(total, left, right), generate) if total == left == right == types.float64[::1] else None


@overload(add_product)  # type: ignore[untyped-decorator]
def _compiled(total: Any, left: Any, right: Any) -> Any:
    def add(total: Any, left: Any, right: Any) -> None:
        _add_vectors(total, left, right)

    return add
