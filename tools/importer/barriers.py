"""Adds the barriers that IREE leaves out between the operations that it fuses into one kernel.

IREE divides each operation among a workgroup's invocations in its own way, and passes results on
through workgroup memory or the output. So an invocation may read a mean that another is still
summing. A barrier is only valid where every invocation arrives, so this follows the control flow
that they all share, and treats any other loop or branch as one step.
"""

from dataclasses import dataclass

from .spirv import (
    BUILT_IN_DECORATION,
    OP_ACCESS_CHAIN,
    OP_CONSTANT,
    OP_CONTROL_BARRIER,
    OP_DECORATE,
    OP_FUNCTION,
    OP_LABEL,
    OP_LOAD,
    OP_RETURN,
    OP_STORE,
    OP_VARIABLE,
    PUSH_CONSTANT_CLASS,
    WORKGROUP_BUILT_INS,
    Spirv,
    instruction,
)

OP_EXT_INST, OP_TYPE_INT, OP_COMPOSITE_EXTRACT = 12, 21, 81
OP_PHI, OP_LOOP_MERGE, OP_SELECTION_MERGE, OP_BRANCH, OP_BRANCH_CONDITIONAL = (
    245,
    246,
    247,
    249,
    250,
)
OP_CONSTANTS = range(41, 47)
# Conversions, arithmetic, comparisons and bit operations, all of whose operands are values.
OP_PURE = {*range(109, 116), 124, *range(126, 142), *range(164, 201)}
WORKGROUP_SCOPE = 2
ALL_SHARED_MEMORY = 0x148  # AcquireRelease, of buffers and of workgroup memory.


@dataclass(frozen=True)
class Instruction:
    opcode: int
    operands: list[int]
    at: int


@dataclass(frozen=True)
class Access:
    variable: int
    indices: tuple[int, ...]
    writes: bool

    def races_with(self, other: "Access") -> bool:
        """The same indices are the invocation's own element."""
        is_same = self.variable == other.variable and self.indices != other.indices
        return is_same and (self.writes or other.writes)


def separate_phases(module: Spirv, variables: list[int]) -> None:
    """Puts a barrier between any two steps that may race for one of `variables`."""
    functions = list(module.find(OP_FUNCTION))
    if len(functions) > 1 or len(module.operands(OP_RETURN)) > 1:
        return  # Some invocations might not reach a barrier.
    places = Walk(module, variables).barriers
    if not places:
        return
    scope, semantics = module.new_id(), module.new_id()
    for at in sorted(places, reverse=True):
        module.words[at:at] = instruction(OP_CONTROL_BARRIER, scope, scope, semantics)
    integer = next(each[0] for each in module.operands(OP_TYPE_INT) if each[1] == 32)
    at = functions[0].start
    for constant, value in (scope, WORKGROUP_SCOPE), (semantics, ALL_SHARED_MEMORY):
        module.words[at:at] = instruction(OP_CONSTANT, integer, constant, value)


class Walk:
    """Finds `barriers`, the words before which one is needed."""

    def __init__(self, module: Spirv, variables: list[int]) -> None:
        self.variables = variables
        self.barriers: set[int] = set()
        self.shared_accesses: set[Access] = set()  # Those that every invocation makes.
        # The conditions and the accesses in each loop or branch that only some invocations run.
        self.branches: list[tuple[list[int], set[Access]]] = []
        self.blocks: dict[int, list[Instruction]] = {}
        self.sources: dict[int, list[int]] = {}  # Of each value that depends on nothing else.
        self.chains = {each[1]: each[2:] for each in module.operands(OP_ACCESS_CHAIN)}
        for opcode, place in module.instructions():
            each = Instruction(opcode, module.words[place][1:], place.start)
            if opcode == OP_LABEL:
                block = self.blocks[each.operands[0]] = []
            elif self.blocks:
                block.append(each)
            if (sources := sources_of(each)) is not None:
                self.sources[each.operands[1]] = sources
        for target, decoration, *values in module.operands(OP_DECORATE):
            if decoration == BUILT_IN_DECORATION and values[0] in WORKGROUP_BUILT_INS:
                self.sources[target] = []
        self.follow(next(iter(self.blocks)), None, set())

    def follow(self, label: int | None, end: int | None, pending: set[Access]) -> set[Access]:
        """Walks blocks that all invocations run together, up to `end`.

        `pending` and the result are the accesses since the last barrier, before and after.
        """
        while label is not None and label != end:
            block = self.blocks[label]
            if loop := first(block, OP_LOOP_MERGE):
                pending, label = self.loop(label, pending), loop.operands[0]
                continue
            pending = self.straight(block, pending)
            if selection := first(block, OP_SELECTION_MERGE):
                pending, label = self.selection(label, selection, pending), selection.operands[0]
            elif branch := first(block, OP_BRANCH):
                label = branch.operands[0]
            else:
                label = None
        return pending

    def straight(self, block: list[Instruction], pending: set[Access]) -> set[Access]:
        for each in block:
            if each.opcode == OP_CONTROL_BARRIER:
                pending = set()
            elif accesses := self.accesses_of([each]):
                self.shared_accesses |= accesses
                pending = self.synchronise(each.at, accesses, pending) | accesses
        return pending

    def loop(self, header: int, pending: set[Access]) -> set[Access]:
        block = self.blocks[header]
        after, branch = block[-2].operands[0], block[-1]
        inside = self.instructions_within(header, after)
        accesses = self.accesses_of(inside)
        entry = next(b[-1].at for b in self.blocks.values() if header in targets_of(b[-1]))
        # Synchronising first keeps the barrier out of the loop, unless its iterations need one.
        pending = self.synchronise(entry, accesses, pending)
        counters = {
            each.operands[1]: each.operands[2::2] for each in block if each.opcode == OP_PHI
        }
        if after not in branch.operands[1:3] or not self.is_uniform(branch, counters):
            return pending | self.diverge(inside)
        self.sources |= counters
        [body] = set(branch.operands[1:3]) - {after}
        pending = self.straight(block, pending)
        for _ in range(2):  # The second iteration meets what the first has left.
            pending = self.straight(block, self.follow(body, header, pending))
        return pending

    def selection(self, header: int, merge: Instruction, pending: set[Access]) -> set[Access]:
        after, branch = merge.operands[0], self.blocks[header][-1]
        if self.is_uniform(branch, {}):
            return set().union(*(self.follow(arm, after, pending) for arm in branch.operands[1:3]))
        accesses = self.diverge(
            self.instructions_within(header, after)[len(self.blocks[header]) - 1 :]
        )
        return self.synchronise(merge.at, accesses, pending) | accesses

    def diverge(self, inside: list[Instruction]) -> set[Access]:
        conditions = [each.operands[0] for each in inside if each.opcode == OP_BRANCH_CONDITIONAL]
        self.branches.append((conditions, self.accesses_of(inside)))
        return self.branches[-1][1]

    def synchronise(self, at: int, accesses: set[Access], pending: set[Access]) -> set[Access]:
        """Adds a barrier if `accesses` need one, and returns what is then still pending."""
        if at in self.barriers or any(new.races_with(old) for new in accesses for old in pending):
            self.barriers.add(at)
            return set()
        return pending

    def is_uniform(self, branch: Instruction, counters: dict[int, list[int]]) -> bool:
        """Whether all invocations take it the same way."""
        if branch.opcode != OP_BRANCH_CONDITIONAL:
            return False
        seen, todo = set(), branch.operands[:1]
        while todo:
            if (value := todo.pop()) not in seen:
                seen.add(value)
                if (sources := counters.get(value, self.sources.get(value))) is None:
                    return False
                todo += sources
        return True

    def instructions_within(self, header: int, after: int) -> list[Instruction]:
        """Those of a loop or a selection, its header's first."""
        seen, todo, found = {after}, [header], []
        while todo:
            if (label := todo.pop()) not in seen:
                seen.add(label)
                found += self.blocks[label]
                todo += targets_of(self.blocks[label][-1])
        return found

    def accesses_of(self, instructions: list[Instruction]) -> set[Access]:
        accesses = set()
        for each in instructions:
            if each.opcode in (OP_LOAD, OP_STORE):
                writes = each.opcode == OP_STORE
                path = [each.operands[0 if writes else 2]]
                while path[0] in self.chains:
                    path[:1] = self.chains[path[0]]
                if path[0] in self.variables:
                    accesses.add(Access(path[0], tuple(path[1:]), writes))
        return accesses


def first(block: list[Instruction], opcode: int) -> Instruction | None:
    return next((each for each in block if each.opcode == opcode), None)


def targets_of(branch: Instruction) -> list[int]:
    if branch.opcode == OP_BRANCH_CONDITIONAL:
        return branch.operands[1:3]
    return branch.operands if branch.opcode == OP_BRANCH else []


def sources_of(each: Instruction) -> list[int] | None:
    """The values that its result is a function of, or None if it may depend on the invocation."""
    if each.opcode in OP_CONSTANTS:
        return []
    if each.opcode == OP_VARIABLE:
        return [] if each.operands[2] == PUSH_CONSTANT_CLASS else None
    if each.opcode in (OP_LOAD, OP_COMPOSITE_EXTRACT):
        return each.operands[2:3]
    if each.opcode == OP_EXT_INST:
        return each.operands[4:]
    return each.operands[2:] if each.opcode in OP_PURE or each.opcode == OP_ACCESS_CHAIN else None
