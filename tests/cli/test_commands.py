"""What dispatch, copy and fill do."""

import struct

import numpy as np
import pytest

HEAD = "#version 450\nlayout(local_size_x = 1) in;\n"


@pytest.mark.parametrize(
    "bind",
    [
        ["x", {"buffer": "y"}],
        {"target": "y", "source": "x"},
        {"Source": "x", "Target": "y"},
        {"items": {"buffer": "x", "offset": 0, "size": 16}, "target": "y"},
    ],
)
def test_bindings_go_by_position_or_by_any_name(work, bind):
    work.dispatch["bind"] = bind
    assert work.result().tolist() == [11, 12, 13, 14]


@pytest.mark.parametrize("bind", [["x", None, "y"], {"a": "x", "c": "y"}])
def test_unused_binding_keeps_its_place_and_may_be_empty(work, bind):
    work.shader(
        "gap",
        HEAD
        + """layout(set = 2, binding = 0) buffer C { int c[]; };
        layout(set = 0, binding = 9) buffer B { int b[]; };
        layout(set = 0, binding = 3) buffer A { int a[]; };
        void main() { c[0] = a[3]; }""",
    )
    work.commands[0] = {"dispatch": "gap", "groups": [1], "bind": bind}
    assert work.result().tolist() == [4, 0, 0, 0]


@pytest.mark.parametrize(("offset", "barriers"), [(8, 0), (4, 1)])
def test_touched_part_decides_the_hazards(work, offset, barriers):
    work.dispatch.update(
        groups=[2], bind=["x", {"buffer": "y", "touched": {"offset": 0, "size": 8}}]
    )
    work.commands.append({"fill": {"buffer": "y", "offset": offset, "size": 4}, "value": 7})
    assert work.report()["stats"]["barriers"] == barriers
    assert np.load(work.folder / "out/y.npy").tolist() == (
        [11, 7, 0, 0] if barriers else [11, 12, 7, 0]
    )


@pytest.mark.parametrize(
    ("touched", "message"),
    [
        (
            {"offset": 12, "size": 8},
            "bind[1].touched: 8 bytes at offset 12 reach outside the range",
        ),
        ({"offset": 0}, 'the key "size" is missing'),
    ],
)
def test_touched_part_lies_in_its_range(work, touched, message):
    work.dispatch["bind"] = ["x", {"buffer": "y", "touched": touched}]
    assert message in work.refusal()


def test_name_that_two_bindings_share_is_refused(work):
    work.shader(
        "twins",
        HEAD
        + """layout(binding = 0) buffer A { int data[]; } a;
        layout(binding = 1) buffer B { int data[]; } b;
        void main() { b.data[0] = a.data[0]; }""",
    )
    work.commands[0] = {"dispatch": "twins", "groups": [1], "bind": {"data": "x", "b": "y"}}
    assert 'both "a" (set 0, binding 0) and "b" (set 0, binding 1)' in work.refusal()


@pytest.mark.parametrize("as_list", [False, True])
def test_push_constants_follow_the_declared_types_and_offsets(work, as_list):
    work.shader(
        "echo",
        HEAD
        + """layout(push_constant) uniform P { int i; vec3 v; uint pair[2]; mat2 m; bool on; };
        layout(binding = 0) buffer Y { float y[]; };
        void main() { y[0] = i; y[1] = v.z; y[2] = pair[1]; y[3] = m[1][0]; y[4] = on ? 1 : 0; }""",
    )
    push = {"i": -3, "v": [0, 0, 0.5], "pair": [1, 2], "m": [[5, 6], [7, 8]], "on": True}
    work.buffers["y"] = {"dtype": "float32", "shape": [5], "role": "output"}
    work.dispatch.update(dispatch="echo", bind=["y"], groups=[1])
    work.dispatch["push"] = list(push.values()) if as_list else dict(reversed(push.items()))
    assert work.result().tolist() == [-3, 0.5, 2, 7, 1]


@pytest.mark.parametrize("key", ["times", "7"])
def test_constants_go_by_name_or_id(work, key):
    work.dispatch["constants"] = {key: -2}
    assert work.result().tolist() == [8, 6, 4, 2]


def test_equal_kernels_are_created_once(work):
    work.shaders["again"] = "add.comp"
    spellings = [{}, {"times": 1}, {"times": 3}, {"7": 3.0}]
    work.commands[:] = [
        work.dispatch | {"dispatch": shader, "constants": constants, "push": [0]}
        for shader in work.shaders
        for constants in spellings
    ]
    assert work.report()["stats"]["native_pipelines"] == 2
    assert work.result().tolist() == [16, 32, 48, 64]


@pytest.mark.parametrize(
    ("groups", "runs"), [([3], 3), ([3, 2], 6), ([3, 2, 4], 24), ([3, 0], 0), ([2.0], 2)]
)
def test_groups_have_one_to_three_dimensions(work, groups, runs):
    source = "layout(binding = 0) buffer Y { int y[]; }; void main() { atomicAdd(y[0], 1); }"
    work.shader("count", HEAD + source)
    work.commands[0] = {"dispatch": "count", "groups": groups, "bind": ["y"]}
    assert work.result()[0] == runs


def test_indirect_counts_may_come_from_an_earlier_command(work):
    work.buffers["counts"] = {"dtype": "uint32", "data": [9, 0, 1, 1]}
    work.commands.insert(0, {"fill": {"buffer": "counts", "offset": 4, "size": 4}, "value": 2})
    del work.dispatch["groups"]
    work.dispatch["indirect"] = {"buffer": "counts", "offset": 4}
    assert work.result().tolist() == [11, 12, 0, 0]


def test_copy_and_fill_touch_exactly_their_bytes(work):
    work.buffers["x"] = {"dtype": "uint8", "data": [1, 2, 3, 4, 5]}
    work.buffers["y"] = {"dtype": "uint8", "shape": [11], "role": "output"}
    work.commands[:] = [
        {"fill": {"buffer": "y", "offset": 1, "size": 5}, "value": 0xDDCCBBAA},
        {"copy": {"buffer": "x", "offset": 2}, "to": {"buffer": "y", "offset": 7, "size": 3}},
    ]
    assert work.result().tobytes() == bytes.fromhex("00 aabbccddaa 00 030405 00")


def test_transient_carries_values_between_commands(work):
    work.buffers["t"] = {"dtype": "int32", "shape": [4], "role": "transient"}
    work.commands.insert(0, {"fill": "t", "value": 5})
    work.dispatch["bind"] = ["t", "y"]
    assert work.result().tolist() == [15] * 4
    assert [path.name for path in (work.folder / "out").iterdir()] == ["y.npy"]


def test_uniform_block_is_bound_like_any_other(work):
    work.shader(
        "sum",
        HEAD
        + """layout(binding = 0) uniform U { ivec4 u; };
        layout(binding = 1) buffer Y { int y[]; };
        void main() { y[0] = u.x + u.w; }""",
    )
    work.commands[0] = {"dispatch": "sum", "groups": [1], "bind": {"u": "x", "y": "y"}}
    assert work.result()[0] == 5


@pytest.mark.parametrize(
    ("dtype", "data"),
    [
        ("bool", [True, False, True]),
        ("int8", [-128, 127]),
        ("uint16", [0, 65535]),
        ("int64", [-(2**63), 2**63 - 1]),
        ("uint64", [2**64 - 1]),
        ("float16", [0.1, -65504, 6e-8]),
        ("float32", [0.1, 3, -1e38]),
        ("float64", [0.1, 1e300]),
    ],
)
def test_inline_data_becomes_what_numpy_makes_of_it(work, dtype, data):
    work.buffers["y"] = {"dtype": dtype, "data": data, "shape": [1, len(data)], "role": "output"}
    work.commands.clear()
    np.testing.assert_array_equal(work.result(), np.array([data], dtype), strict=True)


@pytest.mark.parametrize("entry", ["add", "main"])
def test_entry_is_named_after_the_file_or_as_in_the_source(work, entry):
    work.dispatch["entry"] = entry
    assert work.result().tolist() == [11, 12, 13, 14]


def compile_to_spirv(work, *options):
    work.call("-V", *options, "add.comp", "-o", "add.spv", program="glslang")
    work.shaders["add"] = "add.spv"
    return work.folder / "add.spv"


def test_stripped_spirv_takes_lists_and_ids(work):
    compile_to_spirv(work, "-g0")
    work.dispatch["constants"] = {"7": 2}
    assert work.result().tolist() == [12, 14, 16, 18]
    work.dispatch["bind"] = {"source": "x", "target": "y"}
    assert "give its bindings as a list" in work.refusal()


def test_entry_chooses_among_the_entry_points_of_a_module(work):
    for name, value in ("one", 1), ("two", 2):
        source = f"layout(binding = 0) buffer Y {{ int y[]; }}; void main() {{ y[0] = {value}; }}"
        (work.folder / f"{name}.comp").write_text(HEAD + source)
        options = ["-V", "-e", name, "--source-entrypoint", "main", "-o", f"{name}.spv"]
        work.call(*options, f"{name}.comp", program="glslang")
    work.call("one.spv", "two.spv", "-o", "both.spv", program="spirv-link")
    work.shaders["both"] = "both.spv"
    work.commands[0] = {"dispatch": "both", "groups": [1], "bind": ["y"]}
    assert 'choose one with "entry": "one", "two"' in work.refusal()
    work.commands[0]["entry"] = "two"
    assert work.result()[0] == 2


def test_damaged_spirv_is_refused(work):
    path = compile_to_spirv(work)
    path.write_bytes(path.read_bytes()[:200] + struct.pack("<I", 0xFFFF0001))
    assert "job.json: shaders.add: add.spv" in work.refusal()
