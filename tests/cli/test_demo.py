"""The demo, by itself and as a job that one bundle runs on every backend."""

import os
import shutil
from pathlib import Path

import numpy as np

SHADERS = Path(__file__).parents[2] / "examples" / "shaders"


def test_the_demo_runs_on_the_cpu_with_no_compiler_or_driver(work):
    work.environment.update(PATH="", CXX="absent", VK_DRIVER_FILES="absent", VK_ADD_DRIVER_FILES="")
    assert "equal to the CPU's results" in work.call("demo", "--device", "cpu").stdout


def test_one_bundle_gives_numpy_s_results_on_vulkan_and_the_cpu(work):
    endings = (
        ["comp", "cpp", "cu"] if shutil.which("nvcc") or os.environ.get("CI") else ["comp", "cpp"]
    )
    sources = [SHADERS / f"matvec_int8.{ending}" for ending in endings]
    highway = os.environ.get("HIGHWAY_INCLUDE", "/usr/include")
    work.call("pack", *sources, "-I", highway, "-o", "all.hyb")
    variants = work.inspect("all.hyb")["matvec_int8"]["variants"]
    assert len({variant["format"] for variant in variants}) == len(endings)
    assert b"libhwy" not in (work.folder / "all.hyb").read_bytes()

    work.call("demo", "--shaders", "all.hyb", "--write-job", "demo")
    job = work.folder / "demo"
    y = np.load(job / "x.npy").astype(np.int32)
    for layer in range(8):
        y = np.clip(np.load(job / f"w{layer}.npy").astype(np.int32) @ y >> 11, -127, 127)
    assert len(set(y)) > 200
    np.testing.assert_array_equal(np.load(job / "expected.npy"), y)
    for device in ("vulkan", "cpu"):
        work.call("run", "demo/job.json", "--device", device, "--out", device)
        np.testing.assert_array_equal(np.load(work.folder / device / "y.npy"), y)
    assert "equal" in work.call("demo", "--shaders", "all.hyb", "--device", "cpu").stdout


def test_a_bundle_without_the_demo_s_kernel_is_refused(work):
    work.call("pack", "add.comp", "-o", "add.hyb")
    message = work.call("demo", "--shaders", "add.hyb", "--device", "cpu", status=2).stderr
    assert 'no entry point "matvec_int8"; it has add' in message
