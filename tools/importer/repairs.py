"""What is changed in IREE's SPIR-V, so that it is valid and gives the same results on any GPU."""

from .barriers import separate_phases
from .kernels import Kernel
from .spirv import (
    BINDING_DECORATION,
    BUILT_IN_DECORATION,
    LOCAL_SIZE_MODE,
    OP_ACCESS_CHAIN,
    OP_CONTROL_BARRIER,
    OP_DECORATE,
    OP_ENTRY_POINT,
    OP_EXECUTION_MODE,
    OP_FUNCTION,
    OP_LABEL,
    OP_LOAD,
    OP_RETURN,
    OP_STORE,
    OP_VARIABLE,
    WORKGROUP_BUILT_INS,
    Spirv,
    instruction,
)

VERSION_WORD, VERSION_1_4 = 1, 0x10400
OP_TYPE_POINTER = 32
OP_ATOMICS = {*range(227, 243), 5614, 5615, 6035}
INPUT_CLASS, FUNCTION_CLASS = 1, 7
COHERENT_DECORATION, NO_WRAP_DECORATIONS = 23, {4469, 4470}


def repaired_code(kernel: Kernel) -> bytes:
    module = Spirv(kernel.spirv.code())
    state_true_version(module)
    drop_redundant_invocations(module)
    # NVIDIA's driver 580 gets a sum wrong that a loop keeps in a buffer, unless that is coherent,
    # which makes the loop about ten times slower.
    bound = {each[0] for each in module.operands(OP_DECORATE) if each[1] == BINDING_DECORATION}
    for variable in accumulators(module):
        if variable in bound and not accumulate_locally(module, variable):
            at = next(module.find(OP_DECORATE)).start
            module.words[at:at] = instruction(OP_DECORATE, variable, COHERENT_DECORATION)
    is_synchronised = not kernel.is_basic and module.operands(OP_CONTROL_BARRIER)
    if not is_synchronised and (shared := accumulators(module)):
        separate_phases(module, shared)
    return module.code()


def state_true_version(module: Spirv) -> None:
    """For a recent target, IREE writes version 1.4 and claims less, which is invalid.

    Such a module gets that version, whose entry points list every global variable.
    """
    words = module.words
    [place] = module.find(OP_ENTRY_POINT)
    entry, interface = words[place][1 : module.entry_words], words[place][module.entry_words :]
    classes = {each[1]: each[2] for each in module.operands(OP_VARIABLE)}
    is_recent = any(classes[each] != INPUT_CLASS for each in interface) or any(
        each[1] in NO_WRAP_DECORATIONS for each in module.operands(OP_DECORATE)
    )
    if is_recent and words[VERSION_WORD] < VERSION_1_4:
        words[VERSION_WORD] = VERSION_1_4
        variables = [variable for variable, kind in classes.items() if kind != FUNCTION_CLASS]
        words[place] = instruction(OP_ENTRY_POINT, *entry, *variables)


def drop_redundant_invocations(module: Spirv) -> None:
    """Where IREE fails to divide a group's work, each invocation does all of it, and they race."""
    decorations = module.operands(OP_DECORATE)
    built_ins = {each[2] for each in decorations if each[1] == BUILT_IN_DECORATION}
    if not built_ins <= WORKGROUP_BUILT_INS or module.uses_subgroups() or uses_atomics(module):
        return
    for place in module.find(OP_EXECUTION_MODE):
        if module.words[place][2] == LOCAL_SIZE_MODE:
            module.words[place.start + 3 : place.stop] = [1, 1, 1]


def uses_atomics(module: Spirv) -> bool:
    return any(opcode in OP_ATOMICS for opcode, _ in module.instructions())


def accumulators(module: Spirv) -> list[int]:
    """The variables that invocations share, and that it both loads and stores."""
    base = {each[1]: each[2] for each in module.operands(OP_ACCESS_CHAIN)}
    loaded = {base.get(each[2]) for each in module.operands(OP_LOAD)}
    stored = {base.get(each[0]) for each in module.operands(OP_STORE)}
    shared = [each[1] for each in module.operands(OP_VARIABLE) if each[2] != FUNCTION_CLASS]
    return [variable for variable in shared if variable in loaded & stored]


def is_one_element(module: Spirv, variable: int) -> bool:
    """Whether every pointer into it is made from the same indices."""
    chains = module.operands(OP_ACCESS_CHAIN)
    own = {each[1]: tuple(each[3:]) for each in chains if each[2] == variable}
    return len(set(own.values())) == 1 and not any(each[2] in own for each in chains)


def accumulate_locally(module: Spirv, variable: int) -> bool:
    """Keeps an invocation's one element of a buffer in a variable, and stores it at the end.

    False, with nothing changed, unless each invocation starts by storing that element, touches no
    other, and has no way to show it to another invocation.
    """
    words = module.words
    functions, labels = list(module.find(OP_FUNCTION)), list(module.find(OP_LABEL))
    chains = [each for each in module.operands(OP_ACCESS_CHAIN) if each[2] == variable]
    pointers = {each[1] for each in chains}
    loads = [place.start + 3 for place in module.find(OP_LOAD)]
    stores = [place.start + 1 for place in module.find(OP_STORE)]
    uses = sorted(at for at in loads + stores if words[at] in pointers)
    # Nothing that the first block defines can differ later, and it comes before every return.
    starts_with_store = uses[0] in stores and (len(labels) == 1 or uses[0] < labels[1].start)
    is_private = not module.operands(OP_CONTROL_BARRIER) and not uses_atomics(module)
    if not (len(functions) == 1 and starts_with_store and is_private):
        return False
    if not is_one_element(module, variable):
        return False

    [element] = [each[2] for each in module.operands(OP_TYPE_POINTER) if each[0] == chains[0][0]]
    pointer, local_type, local = words[uses[0]], module.new_id(), module.new_id()
    for at in uses:
        words[at] = local
    # From the end, so that the places still hold.
    for place in reversed(list(module.find(OP_RETURN))):
        value = module.new_id()
        write_back = instruction(OP_LOAD, element, value, local)
        words[place.start : place.start] = write_back + instruction(OP_STORE, pointer, value)
    at = labels[0].stop
    words[at:at] = instruction(OP_VARIABLE, local_type, local, FUNCTION_CLASS)
    at = functions[0].start
    words[at:at] = instruction(OP_TYPE_POINTER, local_type, FUNCTION_CLASS, element)
    return True
