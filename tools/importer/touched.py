"""Finds the part of each fused binding that its kernel touches.

IREE fuses bindings last of all, by widening each to its whole allocation. So the same model
compiled without that step has the same commands, and they still have their exact ranges.
"""

from .program import Binding, Dispatch, Memory, Program, Range, ranges_of
from .refusal import Refusal


def narrow_bindings(fused: Program, exact: Program) -> None:
    """Sets `touched` throughout `fused`."""
    commands, twins = fused.setup + fused.commands, exact.setup + exact.commands
    memories, their_twins = memories_of(fused), memories_of(exact)
    if outline(fused, memories) != outline(exact, their_twins):
        raise Refusal("fusing its bindings changed its commands; try --bindings ranges")
    twin_of = dict(zip(memories, their_twins, strict=True))
    for command, twin in zip(commands, twins, strict=True):
        if not isinstance(command, Dispatch) or not isinstance(twin, Dispatch):
            continue
        for binding in command.bindings:
            memory = binding.range.memory
            near = [each for each in twin.bindings if each.range.memory is twin_of[memory]]
            parts = parts_of(binding, [each for each in near if lies_in(each.range, binding.range)])
            begin, end = min(part.offset for part in parts), max(part.end for part in parts)
            binding.touched = Range(memory, begin, end - begin)


def lies_in(part: Range, whole: Range) -> bool:
    """IREE leaves a binding as it was where it cannot fuse it."""
    return whole.offset <= part.offset and part.end <= whole.end


def parts_of(fused: Binding, exact: list[Binding]) -> list[Range]:
    """The ranges that may have gone into `fused`, of a dispatch's ranges in the same allocation.

    A range that is only read joins the binding of the first range, and one that is written has a
    binding of its own.
    """
    if fused.writes and fused.reads and exact[0].writes:
        return [part.range for part in exact]
    return [part.range for part in exact if part.writes == fused.writes]


def memories_of(program: Program) -> list[Memory]:
    """In the order of their first use, which fusing keeps."""
    commands = program.setup + program.commands
    return list(dict.fromkeys(each.memory for command in commands for each in ranges_of(command)))


def outline(program: Program, memories: list[Memory]) -> list[object]:
    """All that fusing must leave as it was."""
    numbers = {memory: (number, memory.size) for number, memory in enumerate(memories)}
    return [
        (command.kernel, {numbers[each.memory] for each in ranges_of(command)})
        if isinstance(command, Dispatch)
        else [(numbers[each.memory], each.offset, each.size) for each in ranges_of(command)]
        for command in program.setup + program.commands
    ]
