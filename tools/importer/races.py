"""Finds the kernels in which invocations race where no barrier can stand.

IREE merges the branches of fused operations that have the same condition, so that one may read
another's results inside a branch that only some invocations take. And it gives an operation with
fewer dimensions than the workgroup to several invocations at once, which then all add to one sum.
"""

import itertools
from collections import Counter
from collections.abc import Iterable

from .barriers import OP_COMPOSITE_EXTRACT, OP_PHI, Walk, sources_of
from .repairs import accumulators
from .spirv import BUILT_IN_DECORATION, OP_CONSTANT, OP_DECORATE, OP_LOAD, Spirv

OP_ADD, OP_MULTIPLY = 128, 132
LOCAL_ID_BUILT_IN = 27


def has_races(module: Spirv) -> bool:
    """Whether it is only right with one invocation to a workgroup."""
    variables = accumulators(module)
    axes = {axis for axis, size in enumerate(module.workgroup_size()) if size > 1}
    if not variables or not axes:
        return False
    walk = Walk(module, variables)
    owners = Owners(module, walk)
    if not owners.ids:
        return False  # It will get a workgroup of one in any case.
    for conditions, accesses in [([], walk.shared_accesses), *walk.branches]:
        for a, b in itertools.combinations(accesses, 2):
            if a.variable != b.variable or not (a.writes or b.writes):
                continue
            if a.indices == b.indices and not axes <= owners.axes_of([*a.indices, *conditions]):
                return True
            if conditions and [*map(owners.strides, a.indices)] != [
                *map(owners.strides, b.indices)
            ]:
                return True
    return False


class Owners:
    """How values depend on an invocation's place in its workgroup."""

    def __init__(self, module: Spirv, walk: Walk) -> None:
        built_ins = (BUILT_IN_DECORATION, LOCAL_ID_BUILT_IN)
        variables = [
            each[0] for each in module.operands(OP_DECORATE) if tuple(each[1:]) == built_ins
        ]
        places = {each[1] for each in module.operands(OP_LOAD) if each[2] in variables}
        extracts = module.operands(OP_COMPOSITE_EXTRACT)
        self.ids = {each[1]: each[3] for each in extracts if each[2] in places}  # Each one's axis.
        self.constants = {each[1]: each[2] for each in module.operands(OP_CONSTANT)}
        self.definitions = {
            each.operands[1]: each
            for block in walk.blocks.values()
            for each in block
            if each.opcode == OP_PHI or sources_of(each)
        }
        self.known: dict[int, Counter[tuple[str, int]]] = {}

    def axes_of(self, values: Iterable[int]) -> set[int]:
        seen, todo = set(), list(values)
        while todo:
            if (value := todo.pop()) not in seen:
                seen.add(value)
                if each := self.definitions.get(value):
                    todo += sources_of(each) or each.operands[2::2]
        return {self.ids[value] for value in seen if value in self.ids}

    def strides(self, value: int) -> Counter[tuple[str, int]]:
        """What it grows by along each axis. Equal strides index one invocation's own part."""
        if value not in self.known:
            self.known[value] = Counter()  # In case it depends on itself.
            self.known[value] = self.find_strides(value)
        return self.known[value]

    def find_strides(self, value: int) -> Counter[tuple[str, int]]:
        if value in self.ids:
            return Counter({("axis", self.ids[value]): 1})
        if not self.axes_of([value]):
            return Counter()
        opcode, operands = self.definitions[value].opcode, self.definitions[value].operands[2:]
        if opcode == OP_PHI:  # A loop's counter. IREE lists its first value last.
            return self.strides(operands[-2])
        if opcode == OP_ADD:
            return self.strides(operands[0]) + self.strides(operands[1])
        if opcode == OP_MULTIPLY:
            for factor, other in itertools.permutations(operands):
                if factor in self.constants:
                    return Counter(
                        {k: n * self.constants[factor] for k, n in self.strides(other).items()}
                    )
        return Counter({("value", value): 1})
