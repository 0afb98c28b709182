"""An array of the wrong type is converted exactly or refused, and never read as garbage."""

from pathlib import Path

import halyard
import numpy as np
import pytest
from support import SCALE, refused

WHITE = "#version 460\nlayout(location = 0) out vec4 c; void main() { c = vec4(1); }"
CORNERS = (
    "#version 460\nlayout(location = 0) in vec2 p; void main() { gl_Position = vec4(p, 0, 1); }"
)
TRIANGLE = np.float32([[-1, -1], [3, -1], [-1, 3]])


def reader(device, members, value, kind="buffer"):
    """A function that gives what a kernel makes of an array: `value`, as a float."""
    qualifier = "push_constant" if kind == "push" else "binding = 1"
    kernel = device.kernel(f"""#version 460
        layout(local_size_x = 1) in;
        struct Particle {{ vec3 position; uint id; }};
        layout(binding = 0) writeonly buffer Seen {{ float seen; }};
        layout({qualifier}) {"buffer" if kind == "buffer" else "uniform"} Given {{ {members}; }};
        void main() {{ seen = float({value}); }}""")

    def read(given):
        seen = device.zeros(1)
        if kind == "push":
            device.dispatch(kernel, [seen], groups=1, push=given)
        else:
            bound = given if kind == "uniform" else device.buffer(given)
            device.dispatch(kernel, [seen, bound], groups=1)
        return seen.read()[0]

    return read


@pytest.mark.parametrize(
    ("declared", "wanted", "given"),
    [
        *(("float", "float32", it) for it in ("f8", "i8", "i4", "u4", "f2", "i1", "?", "c16")),
        *(("int", "int32", it) for it in ("f8", "i8", "u8", "f4", "?", "M8[s]")),
        ("double", "float64", "f4"),
    ],
)
def test_a_binding_refuses_another_type_and_names_the_cast(device, declared, wanted, given):
    read = reader(device, f"{declared} x[]", "x[1]")
    with refused("binding_mismatch", f".astype(np.{wanted})"):
        read(np.ones(8, given))
    with refused("binding_mismatch", str(np.dtype(given))):
        read(np.ones(8, given))
    assert read(np.arange(8).astype(wanted)) == 1


def test_bytes_narrow_values_and_views_bind(device):
    words = reader(device, "uint x[]", "x[0]")
    assert words(np.int8([1, 1, 0, 0])) == 257
    assert words(np.uint16([2, 1])) == 65538
    assert words(np.float16([1, 0])) == 0x3C00
    assert words(np.int32([5])) == 5
    floats = reader(device, "float x[]", "x[1]")
    assert floats(np.float32([1, 2]).tobytes()) == 2
    assert floats(np.complex64([1 + 3j])) == 3

    target = device.zeros(1)
    bits = device.buffer(np.int32([0x40000000]))
    device.dispatch(device.kernel(SCALE), [bits.view(np.float32), target], groups=1)
    assert target.read() == 4


def test_a_shader_that_casts_its_words_takes_floats(device):
    read = reader(device, "uint x[]", "uintBitsToFloat(x[0])")
    assert read(np.float32([2.5])) == 2.5
    with refused("binding_mismatch", "float64"):
        read(np.float64([2.5]))


def test_a_shader_that_shifts_its_words_takes_bools_but_no_floats(device):
    read = reader(device, "uint x[]", "x[0] >> 8")
    assert read(np.array([False, True, False, False])) == 1
    with refused("binding_mismatch", "float32"):
        read(np.float32([1]))


def test_a_count_before_an_array_is_judged_by_its_value(device):
    read = reader(device, "uint n; float x[]", "n + x[0]")
    given = np.float32([4, 1.5])
    with refused("binding_mismatch", "at byte 0"):
        read(given)
    given.view(np.uint32)[0] = 4
    assert read(given) == 5.5


def test_a_large_define_is_not_negative(device):
    source, target = SCALE.replace("= 2;", "= float(LARGE);"), device.zeros(1)
    kernel = device.kernel(source, defines={"LARGE": 1 << 31})
    device.dispatch(kernel, [np.float32([1]), target], groups=1)
    assert target.read() == 1 << 31


def test_a_bundle_is_not_saved_over_its_source(tmp_path):
    (source := tmp_path / "scale.comp").write_text(SCALE)
    with refused("invalid_argument", "would be lost"):
        halyard.pack(source).save(tmp_path / "." / "scale.comp")
    assert source.read_text() == SCALE


def test_a_bundle_without_types_takes_anything(device):
    stored = Path(__file__).parents[1] / "compatibility/stored/shaders.hyb"
    kernel = device.kernel(stored, "scale")
    graph = halyard.Graph()
    bind = [device.zeros(4, np.float64) for _ in kernel.bindings]
    graph.dispatch(kernel, bind, groups=1, push=bytes(4))
    assert device.compile(graph).counters["dispatches"] == 1


def test_records_are_compared_member_by_member(device):
    read = reader(device, "Particle x[]", "x[1].id")
    right = np.array([(0, 7), (0, 9)], [("position", "f4", 3), ("id", "u4")])
    assert read(right) == 9
    assert read(np.zeros((2, 4), np.float32)) == 0
    with refused("binding_mismatch", "int32 at byte 0, where float32 is expected"):
        read(np.zeros(2, [("id", "i4"), ("position", "f4", 3)]))
    with refused("binding_mismatch", "20 bytes apart, where a stride of 16"):
        read(np.zeros(2, [("position", "f4", 3), ("id", "u4"), ("age", "f4")]))

    frame = reader(device, "float time; vec2 size", "size.x", "uniform")
    with refused("binding_mismatch", "at byte 4, which is expected at byte 8"):
        frame(np.zeros((), [("time", "f4"), ("size", "f4", 2), ("pad", "f4")]))
    assert frame(np.array((0, 0, (640, 480)), "f4, f4, (2,)f4")) == 640

    pair = reader(device, "float a; float b", "b", "uniform")
    with refused("binding_mismatch", "none at byte 4"):
        pair(np.zeros((), np.dtype([("a", "f4"), ("b", "f8")], align=True)))


def test_rows_of_three_do_not_pass_for_vec3(device):
    read = reader(device, "vec3 x[]", "x[1].x")
    with refused("binding_mismatch", "12 bytes apart, where a stride of 16"):
        read(np.ones((4, 3), np.float32))
    assert read(np.arange(8, dtype=np.float32).reshape(2, 4)) == 4


@pytest.mark.parametrize("kind", ["push", "uniform"])
def test_parameters_agree_in_every_member(device, kind):
    read = reader(device, "uint count; float scale", "count * scale", kind)
    record = np.array((3, 0.5), [("count", "u4"), ("scale", "f4")])
    assert read(record) == read(record[()]) == read(record.reshape(1).view(np.uint32)) == 1.5
    assert read(record.reshape(1).view(np.float32)) == read(record.reshape(1).view(np.int32)) == 1.5
    for wrong in np.array([3, 2]), np.float32([3, 0.5]), np.int32([3, 2]), np.uint32([3, 2]):
        with refused("binding_mismatch", str(wrong.dtype)):
            read(wrong)


def test_vertices_have_their_formats_type_and_width(device):
    def draw(vertices, layout="float32x2"):
        buffers = halyard.VertexLayout(layout)
        pipeline = device.render_pipeline(
            CORNERS, WHITE, vertex_buffers=buffers, targets="rgba8unorm"
        )
        target, frame = device.texture(size=(1, 1)), halyard.Graph()
        with frame.render_pass(target):
            frame.draw(pipeline, vertices=vertices, count=3)
        device.submit(frame)
        return target.read()[0, 0, 0]

    assert draw(TRIANGLE) == draw(TRIANGLE.ravel()) == draw(memoryview(TRIANGLE.tobytes())) == 255
    assert draw(np.pad(TRIANGLE, ((0, 0), (0, 1))), ["float32x2", "unorm8x4"]) == 255
    for wrong in "f8", "i4":
        with refused("binding_mismatch", ".astype(np.float32)"):
            draw(TRIANGLE.astype(wrong))
    with refused("binding_mismatch", "12 bytes apart, where a stride of 8"):
        draw(np.pad(TRIANGLE, ((0, 0), (0, 1))))


@pytest.mark.parametrize("dtype", [np.float32, None])
def test_a_slot_refuses_a_buffer_of_another_type(device, dtype):
    graph, target = halyard.Graph(), device.zeros(2)
    slot = graph.slot("x", 2, dtype)
    graph.dispatch(device.kernel(SCALE), [slot, target], groups=1)
    for work in graph, device.compile(graph):
        device.submit(work, {slot: device.buffer(np.float32([1, 2]))})
        with refused("binding_mismatch", "int32"):
            device.submit(work, {slot: device.buffer(np.int32([1, 2]))})
        assert target.read().tolist() == [2, 4]


def test_slots_and_transients_without_a_dtype_serve_any_shader(device):
    kernel = device.kernel(SCALE.replace("float", "int"))
    graph, target = halyard.Graph(), device.zeros(2, np.int32)
    slot, middle = graph.slot("x", 2), graph.transient("middle", 2)
    graph.dispatch(kernel, [slot, middle], groups=1)
    graph.copy(middle, target)
    device.submit(graph, {slot: device.buffer(np.int32([1, 2]))})
    assert target.read().tolist() == [2, 4]

    graph.copy(np.float32([1, 2]), middle)
    with refused("binding_mismatch", "float32"):
        graph.dispatch(kernel, [middle, target], groups=1)


def test_types_are_followed_through_memory_without_a_dtype(device):
    scale, integers = device.kernel(SCALE), device.buffer(np.int32([1, 2]))

    graph = halyard.Graph()
    slot = graph.slot("out", 2)
    graph.copy(np.float32([1, 2]), slot)
    with refused("binding_mismatch", "int32"):
        device.submit(graph, {slot: integers})

    graph = halyard.Graph()
    slot, middle = graph.slot("in", 2), graph.transient("middle", 2)
    graph.copy(slot, middle)
    graph.dispatch(scale, [middle, device.zeros(2)], groups=1)
    with refused("binding_mismatch", "int32"):
        device.submit(graph, {slot: integers})

    graph.dispatch(scale, [device.zeros(2), middle], groups=1)
    with refused("binding_mismatch", "float32"):
        graph.copy(middle, integers)
    graph.copy(integers[:1], middle[1:])
    with refused("binding_mismatch", "int32"):
        graph.dispatch(scale, [middle, device.zeros(2)], groups=1)


def test_parameters_are_judged_by_what_was_last_written(device):
    kernel = device.kernel("""#version 460
        layout(binding = 0) uniform U { float a; int n; };
        layout(binding = 1) buffer Y { float y; };
        void main() { y = a * n; }""")
    parameters, y = device.zeros(2), device.zeros(1)
    parameters.write([1.5, 4])
    with refused("binding_mismatch", "at byte 4"):
        device.dispatch(kernel, [parameters, y], groups=1)
    parameters.view(np.int32)[1] = 4
    device.dispatch(kernel, [parameters, y], groups=1)
    assert y.read() == 6


@pytest.mark.parametrize("shares_a_buffer", [False, True])
def test_tuning_is_not_misled_by_results_in_memory_that_is_also_read(device, shares_a_buffer):
    source = SCALE.replace("local_size_x = 8", "local_size_x_id = 0")
    both, last = device.buffer(np.ones((2, 64), np.float32)), device.zeros(64)
    middle = both[1] if shares_a_buffer else device.zeros(64)

    def prepare(values):
        graph = halyard.Graph()
        tuned = device.kernel(source, constants={0: values.get("width", 64)})
        graph.dispatch(tuned, [both[0], middle], groups=1)
        graph.copy(middle, last)
        return halyard.Trial(device.compile(graph), outputs=last)

    device.dispatch(device.kernel(SCALE), [both[0], middle], threads=64)
    tuning = device.tune(prepare, {"width": [8, 64]}, turns=1)
    assert [each.verdict for each in tuning.candidates] == ["differs", "measured"]
    assert (middle.read() == 2).all()


def test_copies_and_counts_are_checked_too(device):
    graph = halyard.Graph()
    with refused("binding_mismatch", "int32"):
        graph.copy(np.int32([1, 2]), device.zeros(2))
    with refused("binding_mismatch", "rgba8unorm"):
        graph.copy(np.ones((1, 1, 4)), device.texture(size=(1, 1)))
    with refused("binding_mismatch", "indirect counts"):
        bind = [device.zeros(1), device.zeros(1)]
        graph.dispatch(device.kernel(SCALE), bind, indirect=device.buffer(np.array([1, 1, 1])))


def test_values_that_do_not_fit_are_refused_and_nothing_is_written(device):
    texture = device.texture(np.uint8([[1, 2]]))
    numbers = device.buffer(np.int32([1, 2]))
    for attempt in (
        lambda: texture.write(np.uint16([[3, 300]])),
        lambda: texture.write(np.uint16([[300]]), origin=(1, 0)),
        lambda: device.texture(np.uint16([[300]]), format="r8unorm"),
        lambda: numbers.write(np.array([3, 1 << 40])),
        lambda: device.buffer(np.array([-1]), np.uint32),
        lambda: device.buffer([1.5], np.int32),
        lambda: device.buffer(np.array([1e6]), np.float16),
        lambda: device.buffer(np.array([(300,)], [("a", "i8")]), [("a", "u1")]),
        lambda: device.buffer(np.int32([300])).read(out=np.empty(1, np.int8)),
    ):
        with refused("invalid_argument", "does not fit"):
            attempt()
    assert texture.read().tolist() == [[1, 2]] and numbers.read().tolist() == [1, 2]

    texture.write(np.uint16([[3, 255]]))
    assert texture.read().tolist() == [[3, 255]]
    assert device.buffer([1, 2**64 - 1], np.uint64).read().tolist() == [1, 2**64 - 1]
    assert device.buffer(np.array([0.1]), np.float32).read() == np.float32(0.1)


def test_a_memoryview_of_bytes_is_taken_as_it_is(device):
    values = np.float32([1.5, 2.5])
    buffer = device.buffer(memoryview(values.tobytes()), np.float32)
    assert buffer.read().tolist() == [1.5, 2.5]
    buffer.write(memoryview(values[::-1].tobytes()))
    assert buffer.read().tolist() == [2.5, 1.5]
    buffer.write(memoryview(np.int32([3, 4])))
    assert buffer.read().tolist() == [3, 4]


@pytest.mark.parametrize("flag", [True, np.True_, np.array(True), np.int64(1)])
def test_numpy_truth_values_are_true_as_defines(device, flag):
    source = SCALE.replace("= 2;", "=\n#if FLAG\n5\n#else\n0\n#endif\n;")
    target = device.zeros(1)
    kernel = device.kernel(source, defines={"FLAG": flag})
    device.dispatch(kernel, [np.float32([1]), target], groups=1)
    assert target.read() == 5


def test_empty_arrays_do_nothing(device):
    none, target = device.buffer(np.zeros((0, 3), np.float32)), device.zeros(0)
    device.dispatch(device.kernel(SCALE), [none, target], threads=0)
    device.dispatch(device.kernel(SCALE), [np.array([]), target], groups=1)
    target.write([])
    assert none.read().shape == (0, 3) and target.read().shape == (0,)
