"""A job's dtypes against its shaders', its transients' first contents, and empty buffers."""

import numpy as np
import pytest


@pytest.mark.parametrize("dtype", ["int64", "float64", "float32", "bool"])
def test_a_file_of_another_type_is_refused_with_the_cast(work, dtype):
    np.save(work.folder / "x.npy", np.ones(4, dtype))
    work.buffers["x"] = {"file": "x.npy"}
    message = work.refusal()
    assert dtype in message and ".astype(np.int32)" in message and '"view"' in message


def test_an_output_of_another_type_is_refused(work):
    work.buffers["y"]["dtype"] = "float32"
    assert "int32 is expected" in work.refusal()


def test_views_bytes_and_packed_integers_bind(work):
    work.buffers["x"] = {"dtype": "int8", "data": [1, 0, 0, 0] * 4}
    assert work.result().tolist() == [11] * 4
    work.buffers["x"] = {"dtype": "int64", "data": [1, 2]}
    work.dispatch["bind"][0] = {"buffer": "x", "view": "int32"}
    assert work.result().tolist() == [11, 10, 12, 10]


def test_copies_and_the_transients_that_they_name_are_checked(work):
    work.buffers["floats"] = {"dtype": "float32", "shape": [4], "role": "output"}
    work.commands.append({"copy": "y", "to": "floats"})
    assert "the copy's destination" in work.refusal()
    work.commands[1]["to"] = {"buffer": "floats", "view": "int32"}
    assert work.result(name="floats").view(np.int32).tolist() == [11, 12, 13, 14]

    work.buffers["between"] = {"dtype": "float32", "shape": [4], "role": "transient"}
    work.dispatch["bind"][1] = "between"
    work.commands[1] = {"copy": "between", "to": "floats"}
    assert 'buffer "between"' in work.refusal()


@pytest.mark.parametrize("dtype", ["float32", "float16"])
def test_floats_are_filled_with_numbers(work, dtype):
    work.buffers["y"]["dtype"] = dtype
    work.commands[:] = [{"fill": "y", "value": -1.5}]
    assert work.result().tolist() == [-1.5] * 4
    work.commands[0]["value"] = 1
    assert "write 1.0" in work.refusal()


def test_rows_of_vertices_have_the_inputs_width(canvas):
    source = "#version 450\nlayout(location = 0) in vec2 p; layout(location = 0) out vec2 uv;"
    canvas.shader("flat", source + "void main() { gl_Position = vec4(uv = p, 0, 1); }", "vert")
    canvas.buffers["corners"] = {"dtype": "float32", "shape": [3, 3]}
    canvas.draws[0] |= {"vertex": "flat", "vertices": ["corners"]}
    assert 'give a "stride"' in canvas.refusal()


def test_indirect_counts_are_32_bit_integers(work):
    work.buffers["counts"] = {"dtype": "int64", "data": [4, 1, 1]}
    work.dispatch["indirect"] = "counts"
    del work.dispatch["groups"]
    assert "indirect counts" in work.refusal()


def test_a_transient_starts_as_zero_and_the_plan_says_so(work):
    work.buffers["sums"] = {"dtype": "int32", "shape": [4], "role": "transient"}
    work.dispatch["bind"][1] = "sums"
    work.commands.append({"copy": "sums", "to": "y"})
    assert work.result("--repeat", "3").tolist() == [11, 12, 13, 14]
    plan = work.call("plan", "job.json").stdout
    assert '0  zero bytes 0..16 of transient "sums"' in plan
    assert '#0 add uses bytes 0..16 of transient "sums", which must be zeroed first' in plan

    work.buffers["sums"]["uninitialized"] = True
    work.run()
    assert "zero" not in work.call("plan", "job.json").stdout
    work.buffers["y"]["uninitialized"] = True
    assert "only a transient" in work.refusal()


def test_the_budget_trades_levels_for_memory(work):
    for item in range(4):
        work.buffers[f"t{item}"] = {"dtype": "uint8", "shape": [1 << 20], "role": "transient"}
        work.commands.append({"fill": f"t{item}", "value": 0})
    assert work.report()["stats"]["transient_bytes"] == 4 << 20
    assert work.report("--transient-budget", "1")["stats"]["transient_bytes"] == 2 << 20


def test_empty_buffers_and_ranges_do_nothing(work):
    np.save(work.folder / "none.npy", np.zeros((0, 3), np.int32))
    work.buffers["none"] = {"file": "none.npy", "role": "input"}
    work.buffers["nothing"] = {"dtype": "int32", "data": [], "role": "output"}
    work.commands += [
        {"copy": "none", "to": "nothing"},
        {"fill": {"buffer": "y", "offset": 16}, "value": 1},
        {"dispatch": "add", "groups": [0], "bind": ["none", "nothing"], "push": [1]},
    ]
    assert work.result().tolist() == [11, 12, 13, 14]
    assert work.result(name="nothing").shape == (0,)
