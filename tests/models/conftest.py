"""Tests of the importer, which need its environment: `./dev test-import` runs them."""

import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import onnx
import onnx.parser
import onnxruntime
import pytest

ROOT = Path(__file__).resolve().parents[2]
sys.path += [str(ROOT / "tools"), str(ROOT / "bench" / "models")]

import import_model  # noqa: E402


def read_job(file):
    return json.loads(file.read_text().partition("\n")[2])


class Importer:
    """Runs the command in this process, which saves loading its libraries for each test."""

    def __init__(self, folder, capsys):
        self.folder = folder
        self.out = folder / "new" / "job"
        self.capsys = capsys

    def onnx(self, graph):
        """Saves a model that is written in ONNX's textual syntax."""
        header = '<ir_version: 8, opset_import: ["": 17, "com.microsoft": 1]>'
        onnx.save(onnx.parser.parse_model(header + graph), self.folder / "model.onnx")
        return self.folder / "model.onnx"

    def mlir(self, text):
        (self.folder / "model.mlir").write_text(text)
        return self.folder / "model.mlir"

    def job(self, model, *options):
        status = import_model.main([str(model), "-o", str(self.out), *options])
        self.printed, self.warnings = self.capsys.readouterr()
        assert status == 0, self.warnings
        return read_job(self.out / "job.json")

    def refusal(self, model, *options):
        """The message of an import that has to fail for bad input, and change no file."""
        before = self.files()
        assert import_model.main([str(model), "-o", str(self.out), *options]) == 2
        assert self.files() == before
        return self.capsys.readouterr().err

    def agrees(self, model, *options, **inputs):
        """Compares with ONNX Runtime here, without taking the importer's word for it."""
        job = self.job(model, "--no-check", *options)
        settings = onnxruntime.SessionOptions()
        settings.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
        session, random = onnxruntime.InferenceSession(model, settings), np.random.default_rng(0)
        inputs = {
            x.name: random.standard_normal(x.shape, "f4") for x in session.get_inputs()
        } | inputs
        results = self.run(**inputs)
        for output, expected in zip(session.get_outputs(), session.run(None, inputs), strict=True):
            got = results[output.name]
            np.testing.assert_allclose(got, expected, rtol=1e-5, atol=1e-4, err_msg=output.name)
        return job

    def files(self):
        return {path: path.is_file() and path.read_bytes() for path in self.folder.rglob("*")}

    def run(self, **inputs):
        """Runs the job twice, and returns its outputs."""
        results = self.folder / "results"
        command = ["halyard", "run", self.out / "job.json", "--out", results, "--repeat=2"]
        for name, array in inputs.items():
            np.save(self.folder / f"{name}.npy", array)
            command += ["--input", f"{name}={self.folder / name}.npy"]
        if '"touched"' not in (self.out / "job.json").read_text():  # The layer knows none of those.
            command.append("--validate")
        subprocess.run([*command, "--device=vulkan"], check=True, timeout=300)
        return {file.stem: np.load(file) for file in results.iterdir()}


@pytest.fixture(autouse=True)
def cache_folder(tmp_path_factory, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.getbasetemp() / "cache"))


@pytest.fixture
def importer(tmp_path, capsys):
    return Importer(tmp_path, capsys)
