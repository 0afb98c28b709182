"""Imported jobs give the model's results."""

import json
import subprocess
import sys

import numpy as np
import onnx
import pytest
from case import BINDINGS, Case
from conftest import ROOT, read_job
from runners import run_halyard, run_iree

COMPARE = [sys.executable, ROOT / "bench" / "models" / "compare.py"]


def accesses_of(kernel):
    listed = json.loads(subprocess.check_output(["halyard", "inspect", "--json", kernel]))
    return [binding["access"] for binding in listed["entry_points"][0]["bindings"]]


def scratch_bytes_used(file):
    """For each dispatch, those that the job says it reads, and those that it says it writes."""
    job = read_job(file)
    [size] = job["buffers"]["scratch0"]["shape"]
    for command in filter(lambda each: "dispatch" in each, job["commands"]):
        used = {"read": set(), "write": set()}
        accesses = accesses_of(file.parent / job["shaders"][command["dispatch"]])
        for bound, access in zip(command["bind"], accesses, strict=True):
            place = {"buffer": bound} if isinstance(bound, str) else bound
            part = {"offset": 0, "size": size} | place.get("touched", place)
            for kind in access.split("_") if place["buffer"] == "scratch0" else []:
                used[kind].update(range(part["offset"], part["offset"] + part["size"]))
        yield used


def test_tiny_network_matches_iree_and_onnx_runtime(tmp_path):
    pack = tmp_path / "pack.tar.xz"
    subprocess.run([*COMPARE, "tiny", "--pack", pack], check=True)
    printed = subprocess.check_output([*COMPARE, "--unpack", pack, "--repeat=2"], text=True)
    assert printed.count("| identical") == 6

    # The same again, without taking the script's word for it.
    subprocess.run(["tar", "-xf", pack, "-C", tmp_path], check=True)
    case = Case(tmp_path / "tiny")
    barriers = {}
    for bindings in BINDINGS:
        ours, report = run_halyard(case, bindings, 1, ["--device=vulkan"])
        module = case.module(bindings, "descriptors")
        theirs = run_iree(case, module, report["device"]["name"], repeat=1)
        for name, expected in case.load("expected").items():
            np.testing.assert_array_equal(ours.outputs[name], theirs.outputs[name], strict=True)
            np.testing.assert_allclose(ours.outputs[name], expected, atol=1e-5, strict=True)
        barriers[bindings] = report["stats"]["barriers"]
    assert barriers["fused"] == barriers["ranges"] < report["stats"]["dispatches"]

    # Lavapipe runs commands in order, so a touched part that is too small would not show above.
    fused, exact = (list(scratch_bytes_used(case.job(bindings))) for bindings in BINDINGS)
    assert any(used["read"] for used in exact)
    for promised, used in zip(fused, exact, strict=True):
        assert promised["read"] >= used["read"]
        assert promised["write"] == used["write"]


def test_dimensions_names_and_odd_sizes(importer):
    model = importer.onnx(
        """g (float[rows, columns] x, int64[?] picks, bool[3] mask, float[1] unused)
             => (int64[rows] best, bool[3] "not/mask", float[?, columns] picked, bool[3] mask) {
          best = ArgMax <axis = 1, keepdims = 0> (x)
          "not/mask" = Not (mask)
          picked = Gather (x, picks)
        }"""
    )
    job = importer.job(model, "--dim", "rows=3", "--dim=columns=5", "--shape", "picks=2")
    assert job["buffers"]["picks"] == {"dtype": "int32", "shape": [2], "role": "input"}
    x = np.random.default_rng(0).standard_normal((3, 5), np.float32)
    mask = np.array([True, False, True])
    results = importer.run(x=x, picks=np.array([2, -3], np.int32), mask=mask)
    np.testing.assert_array_equal(results["best"], x.argmax(1).astype(np.int32), strict=True)
    np.testing.assert_array_equal(results["not_mask"], ~mask, strict=True)
    np.testing.assert_array_equal(results["picked"], x[[2, 0]], strict=True)
    np.testing.assert_array_equal(results["mask_"], mask, strict=True)


@pytest.mark.parametrize("options", [[], ["--iree-opt-const-eval=false", "--bindings=ranges"]])
def test_mlir_with_fills_copies_and_computed_constants(importer, options):
    model = importer.mlir(
        """
        func.func @other(%x: tensor<4xi32>) -> tensor<4xi32> { return %x : tensor<4xi32> }
        func.func @f(%x: tensor<4xi32>) -> (tensor<40xi32>, tensor<4xi32>, tensor<3xi16>) {
          %c = arith.constant dense<[1, 2, 3, 4]> : tensor<4xi32>
          %squares = arith.muli %c, %c : tensor<4xi32>
          %sevens = arith.constant dense<7> : tensor<40xi32>
          %y = tensor.insert_slice %x into %sevens[1] [4] [1] : tensor<4xi32> into tensor<40xi32>
          %halves = arith.constant dense<-2> : tensor<3xi16>
          return %y, %squares, %halves : tensor<40xi32>, tensor<4xi32>, tensor<3xi16>
        }"""
    )
    importer.job(model, "--function=f", *options)
    results = importer.run(input0=np.arange(4, dtype=np.int32))
    assert results["output0"].tolist() == [7, 0, 1, 2, 3] + [7] * 35
    assert results["output1"].tolist() == [1, 4, 9, 16]
    assert results["output2"].tolist() == [-2] * 3


def test_kernel_for_a_gpu_requires_the_subgroup_size_it_counts_on(importer):
    model = importer.onnx("g (float[4, 1024] x) => (float[4, 1024] y) { y = Softmax (x) }")
    job = importer.job(model, "--target=ampere")
    assert [command.get("subgroup_size") for command in job["commands"]] == [32]
    # IREE's own SPIR-V for this is invalid.
    [kernel] = job["shaders"].values()
    subprocess.run(["halyard", "inspect", importer.out / kernel], check=True)


def test_named_target_keeps_float16_and_int64_but_not_float64(importer):
    model = importer.onnx(
        """g (float16[3, 5] a, int64[4] b, double[4] c)
             => (float16[3, 5] x, int64[4] y, double[4] z) {
          x = Add (a, a)
          y = Add (b, b)
          z = Add (c, c)
        }"""
    )
    importer.job(model, "--target=llvmpipe")
    a, b = np.arange(15, dtype=np.float16).reshape(3, 5), np.arange(4) << 40
    results = importer.run(a=a, b=b, c=np.ones(4, np.float32))
    np.testing.assert_array_equal(results["x"], a + a, strict=True)
    np.testing.assert_array_equal(results["y"], b + b, strict=True)
    np.testing.assert_array_equal(results["z"], np.full(4, 2, np.float32), strict=True)


def test_second_import_replaces_the_first_and_nothing_else(importer):
    importer.job(importer.onnx("g (float[8] x) => (float[8] y) { y = Neg (x) }"), "--keep")
    (importer.out / "notes.txt").write_text("mine")
    importer.refusal(importer.mlir("nonsense"))
    job = importer.job(importer.onnx("g (float[4] x) => (float[4] y) { y = Abs (x) }"))
    files = {str(p.relative_to(importer.out)) for p in importer.out.rglob("*") if p.is_file()}
    assert files == {".imported", "job.json", "notes.txt", *job["shaders"].values()}

    # The SPIR-V declares no binding read-only, and Halyard has to see that for itself.
    [kernel] = job["shaders"].values()
    assert accesses_of(importer.out / kernel) == ["read", "write"]


def test_second_import_removes_neither_its_model_nor_a_file_that_the_first_did_not_write(importer):
    model = importer.onnx("g (float[8] x) => (float[8] y) { y = Neg (x) }")
    importer.job(model, "--keep")
    [kept] = (importer.out / "iree").glob("*.mlirbc")
    assert "which it reads" in importer.refusal(kept)
    mine = importer.out / "iree" / "mine.txt"
    mine.write_text("mine")
    assert "mine.txt is in the way" in importer.refusal(model)
    assert mine.exists()
    assert kept.exists()


def test_model_that_iree_cannot_optimise_is_imported_all_the_same(importer):
    model = importer.onnx(
        """g (float[50, 384] table, int64[16] picks) => (float[16, 384] y) {
          x = Gather (table, picks)
          mean = ReduceMean <axes = [1]> (x)
          centred = Sub (x, mean)
          squares = Mul (centred, centred)
          variance = ReduceMean <axes = [1]> (squares)
          y = Div (centred, variance)
        }"""
    )
    importer.job(model, "--no-check")
    assert "warning: IREE failed with --iree-opt-level=O3" in importer.warnings


@pytest.mark.parametrize("spelling", ["new/job", "link", "missing/../new/job"])
def test_import_never_replaces_the_weights_that_it_reads(importer, spelling):
    model = importer.onnx("g (float[2] x) => (float[2] y) <float[2] w = {1, 2}> { y = Add (x, w) }")
    importer.job(model, "--no-check")
    stored = onnx.load(model)
    [weight] = stored.graph.initializer
    weight.CopyFrom(onnx.numpy_helper.from_array(np.float32([1, 2]), "w"))
    [kernel] = (importer.out / "kernels").iterdir()
    kernel.unlink()
    location = str(kernel.relative_to(importer.folder))
    onnx.save(stored, model, save_as_external_data=True, location=location, size_threshold=0)
    (importer.folder / "link").symlink_to(importer.out)
    importer.out = importer.folder / spelling
    assert f"{kernel.name}, which it reads" in importer.refusal(model)


def test_replaced_files_keep_their_permissions(importer):
    model = importer.onnx("g (float[8] x) => (float[8] y) { y = Neg (x) }")
    importer.job(model, "--no-check")
    modes = {importer.out / "job.json": 0o600, importer.out / "constants": 0o700}
    for path, mode in modes.items():
        path.chmod(mode)
    importer.job(model, "--no-check")
    assert {path: path.stat().st_mode & 0o777 for path in modes} == modes
