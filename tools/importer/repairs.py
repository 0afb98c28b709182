"""What is changed in IREE's SPIR-V, so that it is valid and gives the same results on any GPU."""

from .spirv import BINDING_DECORATION, OP_DECORATE, OP_ENTRY_POINT, OP_VARIABLE, Spirv

VERSION_WORD, BOUND_WORD, VERSION_1_4 = 1, 3, 0x10400
OP_EXECUTION_MODE, OP_TYPE_INT, OP_TYPE_POINTER, OP_CONSTANT, OP_FUNCTION = 16, 21, 32, 43, 54
OP_LOAD, OP_STORE, OP_ACCESS_CHAIN = 61, 62, 65
OP_CONTROL_BARRIER, OP_PHI, OP_LOOP_MERGE, OP_SELECTION_MERGE = 224, 245, 246, 247
OP_LABEL, OP_BRANCH, OP_RETURN = 248, 249, 253
OP_ATOMICS = {*range(227, 243), 5614, 5615, 6035}
INPUT_CLASS, FUNCTION_CLASS, LOCAL_SIZE_MODE = 1, 7, 17
BUILT_IN_DECORATION, COHERENT_DECORATION, NO_WRAP_DECORATIONS = 11, 23, {4469, 4470}
WORKGROUP_SCOPE, ALL_OF_A_GROUPS_MEMORY = (
    2,
    0x148,
)  # AcquireRelease, of buffers and workgroup memory.
GROUP_BUILT_INS = {24, 26}  # NumWorkgroups and WorkgroupId.


def repaired_code(original: Spirv) -> bytes:
    module = Spirv(original.code())
    state_true_version(module)
    drop_redundant_invocations(module)
    # NVIDIA's driver 580 gets a sum wrong that a loop keeps in a buffer, unless that is coherent,
    # which makes the loop about ten times slower.
    bound = {each[0] for each in module.operands(OP_DECORATE) if each[1] == BINDING_DECORATION}
    for variable in accumulators(module):
        if variable in bound and not accumulate_locally(module, variable):
            at = next(module.find(OP_DECORATE)).start
            module.words[at:at] = instruction(OP_DECORATE, variable, COHERENT_DECORATION)
    if not all(is_one_element(module, variable) for variable in accumulators(module)):
        separate_phases(module)
    return module.code()


def instruction(opcode: int, *operands: int) -> list[int]:
    return [(len(operands) + 1) << 16 | opcode, *operands]


def new_id(module: Spirv) -> int:
    module.words[BOUND_WORD] += 1
    return module.words[BOUND_WORD] - 1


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
    if not built_ins <= GROUP_BUILT_INS or module.uses_subgroups() or uses_atomics(module):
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
    pointer, local_type, local = words[uses[0]], new_id(module), new_id(module)
    for at in uses:
        words[at] = local
    # From the end, so that the places still hold.
    for place in reversed(list(module.find(OP_RETURN))):
        value = new_id(module)
        write_back = instruction(OP_LOAD, element, value, local)
        words[place.start : place.start] = write_back + instruction(OP_STORE, pointer, value)
    at = labels[0].stop
    words[at:at] = instruction(OP_VARIABLE, local_type, local, FUNCTION_CLASS)
    at = functions[0].start
    words[at:at] = instruction(OP_TYPE_POINTER, local_type, FUNCTION_CLASS, element)
    return True


def separate_phases(module: Spirv) -> None:
    """Puts barriers around the outermost loops and branches of a kernel that has none.

    IREE may have one invocation zero a sum and another add to it, with nothing between them.
    """
    functions = list(module.find(OP_FUNCTION))
    if len(functions) > 1 or len(module.operands(OP_RETURN)) > 1:
        return  # Some invocations might not reach a barrier.
    if module.operands(OP_CONTROL_BARRIER):
        return
    scope, semantics = new_id(module), new_id(module)
    for at in sorted(outermost_edges(module), reverse=True):
        module.words[at:at] = instruction(OP_CONTROL_BARRIER, scope, scope, semantics)
    integer = next(each[0] for each in module.operands(OP_TYPE_INT) if each[1] == 32)
    at = functions[0].start
    for constant, value in (scope, WORKGROUP_SCOPE), (semantics, ALL_OF_A_GROUPS_MEMORY):
        module.words[at:at] = instruction(OP_CONSTANT, integer, constant, value)


def outermost_edges(module: Spirv) -> set[int]:
    """Where the blocks that every invocation runs once begin and end, less the function's ends."""
    blocks: dict[int, list[tuple[int, int]]] = {}  # By label: each instruction's opcode and place.
    for opcode, place in module.instructions():
        if opcode == OP_LABEL:
            block = blocks[module.words[place.start + 1]] = []
        elif blocks and opcode != OP_PHI:
            block.append((opcode, place.start))
    edges = set()
    first = label = next(iter(blocks))
    while True:
        # A merge instruction comes before its block's branch, and names where all meet again.
        exits = (OP_LOOP_MERGE, OP_SELECTION_MERGE, OP_BRANCH, OP_RETURN)
        opcode, at = next((each for each in blocks[label] if each[0] in exits), (OP_RETURN, 0))
        if opcode != OP_LOOP_MERGE and label != first:
            edges.add(blocks[label][0][1])
        if opcode == OP_RETURN:
            return edges
        if opcode != OP_LOOP_MERGE:
            edges.add(at)
        label = module.words[at + 1]
