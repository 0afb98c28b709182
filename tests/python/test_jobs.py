"""Jobs, called with arrays and buffers, and recorded among other commands."""

import json
from pathlib import Path

import halyard
import numpy as np
import pytest
from support import SCALE, refused

LOOK_UP = """@group(0) @binding(0) var<storage> ids: array<i32>;
@group(0) @binding(1) var<storage> table: array<f32>;
@group(0) @binding(2) var<storage> gain: f32;
@group(0) @binding(3) var<storage, read_write> y: array<f32>;
@compute @workgroup_size(6) fn main(@builtin(local_invocation_index) i: u32) {
  y[i] += gain * table[ids[i]];
}"""
IDS = np.arange(6).reshape(2, 3) % 4
EXPECTED = np.float32([[10, 20, 30], [40, 10, 20]])


@pytest.fixture
def job(device, tmp_path):
    (tmp_path / "look_up.wgsl").write_text(LOOK_UP)
    described = {
        "shaders": {"look_up": "look_up.wgsl"},
        "buffers": {
            "ids": {"dtype": "int32", "shape": [2, 3], "role": "input"},
            "table": {"dtype": "float32", "data": [10, 20, 30, 40]},
            "gain": {"dtype": "float32", "data": [1], "role": "input"},
            "y": {"dtype": "float32", "shape": [2, 3], "role": "output"},
        },
        "bounds": {"ids": [0, 3]},
        "commands": [{"dispatch": "look_up", "groups": [1], "bind": ["ids", "table", "gain", "y"]}],
    }
    (tmp_path / "job.json").write_text(json.dumps(described))
    return device.load_job(tmp_path)


def test_each_call_with_arrays_starts_anew(job):
    assert [*job.inputs, *job.outputs] == ["ids", "gain", "y"]
    assert (job.inputs["ids"].shape, job.inputs["ids"].bounds) == ((2, 3), (0, 3))
    first = job(ids=IDS)["y"]
    assert np.array_equal(job({"ids": IDS.ravel()}, gain=2)["y"], 2 * EXPECTED)
    assert np.array_equal(job(ids=np.asfortranarray(IDS))["y"], EXPECTED)
    assert np.array_equal(first, EXPECTED)


def test_buffers_serve_as_inputs_and_outputs(device, job):
    ids, y = device.buffer(IDS, np.int32), device.buffer(np.ones((2, 3), np.float32))
    assert job(ids=ids, y=y)["y"] is y
    assert np.array_equal(y.read(), EXPECTED)
    assert np.array_equal(job(ids=ids, gain=[3])["y"], 3 * EXPECTED)


def test_a_job_is_recorded_among_other_commands(device, job):
    graph, result = halyard.Graph(), device.zeros(6)
    middle = graph.transient("middle", 6)
    job.record(graph, ids=graph.slot("ids", (2, 3), np.int32), y=middle)
    graph.dispatch(device.kernel(SCALE, label="scale"), [middle, result], threads=6)
    assert device.explain(graph).levels[-1].commands == ("#2 scale",)
    program = device.compile(graph)
    for _ in range(2):
        device.submit(program, {"ids": device.buffer(IDS, np.int32)})
        assert np.array_equal(result.read(), 2 * EXPECTED.ravel())


def test_wrong_arguments_are_refused(device, job):
    with refused("binding_mismatch", 'the input "ids" is not given'):
        job()
    with refused("not_found", "has no 'idz'"):
        job(idz=IDS)
    with refused("binding_mismatch", "has the shape (2, 3), not (3, 2)"):
        job(ids=IDS.T)
    with refused("invalid_argument", "'ids' holds 4, and the job takes only 0 to 3"):
        job(ids=IDS + 1)
    with refused("binding_mismatch", "the job's 'ids'"):
        job(ids=device.zeros((2, 3)))
    with pytest.raises(TypeError, match="'ids': cannot write float64 as int32"):
        job(ids=IDS / 2)
    shared = device.zeros(6)
    with refused("overlap"):
        job(ids=IDS, gain=shared[:1], y=shared)
    with refused("overlap", "shares memory with 'gain'"):
        job.record(halyard.Graph(), ids=device.buffer(IDS, np.int32), gain=shared[:1], y=shared)


def test_a_mistake_in_the_file_is_placed(device, tmp_path):
    (tmp_path / "job.json").write_text('{"commands": [{"dispatch": "nothing"}]}')
    with refused("invalid_argument", "commands[0].dispatch"):
        device.load_job(tmp_path / "job.json")


def test_a_job_that_draws_gives_its_picture_each_time(device):
    cube = device.load_job(Path(__file__).parents[2] / "examples/cube")
    picture = cube()["picture"]
    assert picture.shape == cube.outputs["picture"].shape and picture.std() > 20
    target = device.texture(size=picture.shape[1::-1])
    cube(picture=target)
    assert np.array_equal(target.read(), picture)


def test_red_comes_first_whatever_the_format(device, tmp_path):
    texture = {"format": "bgra8unorm", "size": [1, 1]}
    described = {
        "textures": {
            "given": texture | {"role": "input"},
            "copied": texture | {"role": "output"},
            "red": texture | {"role": "output"},
        },
        "commands": [
            {"copy": "given", "to": "copied"},
            {"render": {"color": [{"texture": "red", "clear": [1, 0, 0, 1]}]}, "draws": []},
        ],
    }
    (tmp_path / "job.json").write_text(json.dumps(described))
    results = device.load_job(tmp_path)(given=np.uint8([[[1, 2, 3, 4]]]))
    assert results["red"].ravel().tolist() == [255, 0, 0, 255]
    assert results["copied"].ravel().tolist() == [1, 2, 3, 4]
