"""Changes to a module once IREE has lowered it to linalg, whatever dialect it came in."""

import math
from typing import Any

from iree.compiler import ir
from iree.compiler.dialects import arith, util
from iree.compiler.dialects import math as functions

from .operations import descendants, name_of


def repair_powers(module: Any) -> None:
    """IREE takes x to the power y as exp(y * log(x)), which is NaN for x < 0 and for 0 to the 0."""
    for op in descendants(module.operation, "math.powf"):
        with ir.InsertionPoint(op), op.location:
            op.result.replace_all_uses_with(power(*op.operands))
        op.erase()


def power(x: Any, y: Any) -> Any:
    """All but the plain power folds away for a constant, even exponent."""
    is_ = arith.CmpFPredicate

    def number(value: float) -> Any:
        if not isinstance(x.type, ir.ShapedType):
            return arith.constant(x.type, value)
        element = ir.FloatAttr.get(x.type.element_type, value)
        return arith.constant(x.type, ir.DenseElementsAttr.get_splat(x.type, element))

    def is_fraction(value: Any) -> Any:
        return arith.cmpf(is_.ONE, functions.floor(value), value)

    zero, one = number(0.0), number(1.0)
    size, is_negative = functions.powf(functions.absf(x), y), arith.cmpf(is_.OLT, x, zero)
    signed = arith.select(is_fraction(arith.mulf(y, number(0.5))), arith.negf(size), size)
    of_negative = arith.select(is_fraction(y), number(math.nan), signed)
    result = arith.select(is_negative, of_negative, size)
    return arith.select(arith.cmpf(is_.OEQ, y, zero), one, result)


def prevent_fusion(module: Any) -> None:
    """Hides where each operation's result comes from, so that each gets a kernel of its own."""
    for op in descendants(module.operation, "linalg."):
        if name_of(op) in ("linalg.fill", "linalg.index"):
            continue
        for result in op.results:
            with ir.InsertionPoint.after(op), op.location:
                barrier = util.OptimizationBarrierOp([result.type], [result])
            result.replace_all_uses_except(barrier.result, barrier.operation)
