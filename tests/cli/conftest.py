"""Black-box tests of the command: they run HALYARD_BINARY, or else the `halyard` on PATH."""

import json
import os
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest
from pictures import COVER, draw, fragment

ADD = """#version 450
layout(local_size_x = 1) in;
layout(constant_id = 7) const int times = 1;
layout(push_constant) uniform Push { int amount; };
layout(binding = 0) readonly buffer Source { int items[]; } source;
layout(binding = 1) buffer Target { int target[]; };
void main() { target[gl_WorkGroupID.x] += source.items[gl_WorkGroupID.x] * times + amount; }
"""


class Workspace:
    """A folder with a job that tests change before they run it. At first it does y += x + 10."""

    def __init__(self, folder, binary):
        self.folder = folder
        self.binary = binary
        self.environment = {k: v for k, v in os.environ.items() if not k.startswith("HALYARD_")}
        self.environment["XDG_CACHE_HOME"] = str(folder / "xdg")
        self.shaders = {}
        self.buffers = {
            "x": {"dtype": "int32", "data": [1, 2, 3, 4], "role": "input"},
            "y": {"dtype": "int32", "shape": [4], "role": "output"},
        }
        self.textures = {}
        self.dispatch = {"dispatch": "add", "groups": [4], "bind": ["x", "y"], "push": [10]}
        self.commands = [self.dispatch]
        self.job = {"shaders": self.shaders, "buffers": self.buffers, "commands": self.commands}
        self.shader("add", ADD)

    def write(self, name, text):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
        return path

    def shader(self, name, source, ending="comp"):
        self.shaders[name] = self.write(f"{name}.{ending}", source).name

    def start_drawing(self):
        """Replaces the job with one that clears the 4 x 2 "picture" to blue, and paints it red."""
        self.shaders.clear()
        self.shader("cover", COVER, "vert")
        self.shader("paint", fragment("rgba"), "frag")
        self.job["textures"] = self.textures
        self.textures["picture"] = {"format": "rgba8unorm", "size": [4, 2], "role": "output"}
        self.targets = {"color": [{"texture": "picture", "clear": [0, 0, 1, 1]}]}
        self.draws = [draw()]
        self.commands[:] = [{"render": self.targets, "draws": self.draws}]

    def picture(self, *options):
        return self.result(*options, name="picture")

    def inspect(self, file):
        """The entry points of a bundle or module, by name."""
        listed = json.loads(self.call("inspect", file, "--json").stdout)
        return {entry["name"]: entry for entry in listed["entry_points"]}

    def call(self, *arguments, status=0, program=None):
        done = subprocess.run(
            [program or self.binary, *arguments],
            cwd=self.folder,
            env=self.environment,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            timeout=120,
        )
        assert done.returncode == status, done.stderr
        return done

    def run(self, *options, status=0, contents=None):
        """Runs the job as it stands, or a job file with the given bytes."""
        job = json.dumps(self.job).encode() if contents is None else contents
        (self.folder / "job.json").write_bytes(job)
        return self.call("run", "job.json", "--out", "out", *options, status=status)

    def result(self, *options, name="y", contents=None):
        """Runs the job under validation, and returns one of its outputs."""
        path = self.folder / "out" / f"{name}.npy"
        path.unlink(missing_ok=True)
        self.run("--validate", *options, contents=contents)
        return np.load(path)

    def report(self, *options):
        self.run("--report", "report.json", *options)
        return json.loads((self.folder / "report.json").read_text())

    def refusal(self, *options, contents=None):
        """The message of a run that has to fail for bad input."""
        done = self.run(*options, status=2, contents=contents)
        assert done.stdout == ""
        return done.stderr


@pytest.fixture
def work(tmp_path):
    binary = os.environ.get("HALYARD_BINARY") or shutil.which("halyard")
    assert binary, "set HALYARD_BINARY, or put halyard on PATH"
    return Workspace(tmp_path, Path(binary).resolve())


@pytest.fixture
def canvas(work):
    work.start_drawing()
    return work


@pytest.fixture
def naga(work):
    """For a test that needs WGSL. If CI is set it is never skipped, and so fails without naga."""
    command = [work.binary, "pack", work.write("probe.wgsl", ""), "-o", work.folder / "probe.hyb"]
    refusal = subprocess.run(command, capture_output=True, text=True).stderr
    (work.folder / "probe.wgsl").unlink()
    if "HALYARD_WGSL" in refusal and not os.environ.get("CI"):
        pytest.skip(refusal)


@pytest.fixture
def nvcc():
    """Likewise, for a test that compiles CUDA."""
    if not shutil.which("nvcc") and not os.environ.get("CI"):
        pytest.skip("CUDA kernels need nvcc on PATH")
