"""The examples work as the docs say. The models are tiny, and made here."""

import json
import os
import sys
from pathlib import Path

import numpy as np
import pytest

EXAMPLES = Path(__file__).resolve().parents[2] / "examples"

LLAMA = {
    "model.embed_tokens.weight": (8, 32),
    **{
        f"model.layers.{layer}.{name}_proj.weight": shape
        for layer in range(3)
        for name, shape in [
            ("self_attn.q", (32, 32)),
            ("self_attn.o", (32, 32)),
            ("mlp.up", (80, 32)),
            ("mlp.down", (32, 80)),
        ]
    },
}
GPT2 = {
    "wte.weight": (8, 16),
    "h.0.attn.c_proj.weight": (16, 16),
    "h.0.mlp.c_fc.weight": (16, 64),
    "h.0.mlp.c_proj.weight": (64, 16),
}


def make_model(folder, shapes, dtype):
    """Writes random tensors as safetensors, and returns them."""
    random = np.random.default_rng(3)
    tensors = {name: random.normal(0, 0.1, shape).astype("<f4") for name, shape in shapes.items()}
    header, data = {"__metadata__": {"format": "pt"}}, b""
    for name, tensor in tensors.items():
        forms = {"F32": tensor, "F16": tensor.astype("<f2"), "BF16": tensor.view("<u2")[:, 1::2]}
        offsets = [len(data), len(data) + forms[dtype].nbytes]
        header[name] = {"dtype": dtype, "shape": tensor.shape, "data_offsets": offsets}
        data += forms[dtype].tobytes()
    text = json.dumps(header).encode()
    folder.mkdir(parents=True)
    (folder / "model.safetensors").write_bytes(len(text).to_bytes(8, "little") + text + data)
    return tensors


@pytest.fixture
def example(work):
    """Runs the script with a folder as its model hub, so that nothing reaches a network."""
    work.environment["PATH"] = f"{work.binary.parent}{os.pathsep}{os.environ['PATH']}"
    work.environment["HF_ENDPOINT"] = (work.folder / "hub").as_uri()
    script = [EXAMPLES / "quantised_projections.py", "--token", "5", "--cache", "cache"]
    return lambda *options, status=0: work.call(
        *script, *options, program=sys.executable, status=status
    )


def test_scale_job(work):
    work.call("run", EXAMPLES / "scale" / "job.json", "--out", "out", "--validate")
    assert np.load(work.folder / "out/y.npy").tolist() == [20, 40, 60, 90]


@pytest.mark.parametrize(("shapes", "dtype"), [(LLAMA, "BF16"), (LLAMA, "F16"), (GPT2, "F32")])
def test_quantised_chain_points_where_the_float_chain_does(work, example, shapes, dtype):
    embeddings, *matrices = make_model(work.folder / "my model", shapes, dtype).values()
    assert "match NumPy exactly" in example("my model", "--keep", "job", "--validate").stdout

    expected = embeddings[5]
    for matrix in matrices:
        expected = expected @ matrix if shapes is GPT2 else matrix @ expected
    found = np.load(work.folder / "job/out/activations.npy")[-expected.size :]
    assert np.corrcoef(found, expected)[0, 1] > 0.95
    assert np.abs(found).max() >= 63


def test_wrong_result_is_noticed(work, example):
    make_model(work.folder / "model", GPT2, "F32")
    np.save(work.folder / "other.npy", np.ones(16, np.int8))
    wrapper = work.folder / "bin" / "halyard"
    wrapper.parent.mkdir()
    wrapper.write_text(f'#!/bin/sh\nexec "{work.binary}" "$@" --input x=other.npy\n')
    wrapper.chmod(0o755)
    work.environment["PATH"] = str(wrapper.parent)
    assert "of h.0.attn.c_proj.weight differ" in example("model", status=1).stderr


def test_second_model_is_fetched_once_if_the_first_cannot_be_had(work, example):
    assert "no model could be downloaded" in example(status=1).stderr
    published = work.folder / "hub/openai-community/gpt2/resolve/main"
    make_model(published, GPT2, "F32")
    assert "cannot download HuggingFaceTB/SmolLM2-135M-Instruct" in example().stderr
    (published / "model.safetensors").unlink()
    assert "match NumPy exactly" in example().stdout


@pytest.mark.parametrize("kept", [0, 5, 100, -10])
def test_truncated_model_is_named(work, example, kept):
    make_model(work.folder / "model", GPT2, "F32")
    path = work.folder / "model/model.safetensors"
    path.write_bytes(path.read_bytes()[:kept])
    assert example("model", status=1).stderr.startswith("error: model/model.safetensors: ")


def test_the_cube_shows_three_lit_faces_of_tiles(work):
    work.call("run", EXAMPLES / "cube" / "job.json", "--validate", "--out", "out")
    picture = np.load(work.folder / "out" / "picture.npy").astype(int)
    assert picture[0, 0].tolist() == [51, 51, 102, 255]
    assert (work.folder / "out" / "picture.png").exists()

    def face_at(x, y):
        """Follows the ray through a pixel, and gives its colour where it meets the cube."""
        turn = np.eye(3)
        for axes, angle in ([0, 2], 0.6), ([1, 2], 0.5):
            turn[axes] = [[np.cos(angle), -np.sin(angle)], [np.sin(angle), np.cos(angle)]] @ turn[
                axes
            ]
        eye = turn.T @ [0, 0, 6]
        ray = turn.T @ [((x + 0.5) / 128 - 1) / 3, (1 - (y + 0.5) / 128) / 3, -1]
        entries = (-np.sign(ray) - eye) / ray
        axis = entries.argmax()
        tiles = np.delete(eye + entries[axis] * ray, axis) * 2 + 2
        if tiles.min() < 0 or tiles.max() > 4 or np.abs(tiles - tiles.round()).min() < 0.2:
            return None
        color = [255, 128, 26] if tiles.astype(int).sum() % 2 else [255, 255, 255]
        return axis, np.multiply(color, [0.5, 1, 0.75][axis])

    seen = set()
    for x, y in np.ndindex(32, 32):
        if face := face_at(8 * x, 8 * y):
            seen.add(face[0])
            np.testing.assert_allclose(picture[8 * y, 8 * x, :3], face[1], atol=2)
    assert len(seen) == 3


def test_overlap_job(work):
    job = EXAMPLES / "overlap" / "job.json"
    work.call("run", job, "--out", "out", "--validate", "--timeline", "lanes.svg")
    commands = json.loads(job.read_text().split("\n", 1)[1])["commands"]
    for name in "abcdef":
        value = 0
        for _ in range(sum(it["push"][0] for it in commands if it["bind"] == [name])):
            value = ((value ^ value >> 15) * 0x2C1B3C6D + 1) % 2**32
        assert np.load(work.folder / f"out/{name}.npy").tolist() == [value] * 4096
    assert "f.4" in (work.folder / "lanes.svg").read_text()
