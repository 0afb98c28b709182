"""Every import is run beside ONNX Runtime. Faults are put into the compiler here, to see that."""

import re

import numpy as np
import pytest
from importer import source
from importer.onnx_model import Sizes, load, make_static
from importer.operations import descendants
from importer.reference import Reference
from importer.samples import samples_for

GRAPH = "g (float[5] x) => (float[5] y) { a = Abs (x) b = Sub (a, x) y = Neg (b) }"


def swap_subtractions(module):
    for op in descendants(module.operation, "arith.subf"):
        op.operands[0], op.operands[1] = op.operands[1], op.operands[0]


def reference_of(importer, graph):
    model = load(importer.onnx(graph), Sizes())
    static = make_static(model, importer.folder)
    return Reference(model, static, samples_for(static.graph, {}, {}))


def test_a_job_that_stays_wrong_is_refused_by_node_and_the_last_import_stays(importer, monkeypatch):
    importer.job(importer.onnx(GRAPH))
    assert re.search(r"checked on vulkan:\d+ \(.+\): the outputs agree", importer.printed)
    monkeypatch.setattr(source, "repair_powers", swap_subtractions)
    message = importer.refusal(importer.onnx(GRAPH))
    assert '"y" is wrong in' in message
    assert 'The first node to go wrong is Sub (node "b") on float[5], float[5]' in message


def test_safer_settings_are_tried_until_the_job_is_right(importer, monkeypatch):
    def unfuse_and_mend(module, unfuse=source.prevent_fusion):
        swap_subtractions(module)
        unfuse(module)

    monkeypatch.setattr(source, "repair_powers", swap_subtractions)
    monkeypatch.setattr(source, "prevent_fusion", unfuse_and_mend)
    assert len(importer.job(importer.onnx(GRAPH))["shaders"]) == 3
    assert "gave wrong results with fusing operators" in importer.warnings
    assert importer.run(x=np.float32([-2, -1, 0, 1, 2]))["y"].tolist() == [-4, -2, 0, 0, 0]


@pytest.mark.parametrize(
    ("variable", "value", "reason"),
    [
        ("PATH", "/nowhere", "there is no halyard command"),
        ("VK_DRIVER_FILES", "/nowhere", "there is no Vulkan device"),
        ("HALYARD_DISABLE", "int64", "cannot run the job: .* needs int64"),
    ],
)
def test_an_import_that_cannot_be_checked_says_why(importer, monkeypatch, variable, value, reason):
    monkeypatch.setenv(variable, value)
    importer.job(
        importer.onnx("g (int64[4] x) => (int64[4] y) { y = Neg (x) }"), "--target=llvmpipe"
    )
    assert re.search(f"not checked: .*{reason}", importer.printed)
    assert "checked on" not in importer.printed


def test_inputs_that_cannot_be_guessed_are_asked_for(importer):
    model = importer.onnx(
        """g (int32[2] x) => (float[2] y) <float[2] t = {5, 6}, int32 first = {1000}> {
          i = Sub (x, first)
          y = Gather (t, i)
        }"""
    )
    assert "--sample INPUT=FILE.npy" in importer.refusal(model)
    np.save(importer.folder / "x.npy", [1001, 1000])
    importer.job(model, f"--sample=x={importer.folder / 'x.npy'}")
    assert "checked on" in importer.printed


def test_seeded_inputs_are_ones_that_the_model_takes(importer):
    reference = reference_of(
        importer,
        """g (float[3] t, int64[40] ids, int64[40] keep, float[40] p) => (float[40] y)
             <float one = {1}> {
          e = Gather (t, ids)
          k = Cast <to = 1> (keep)
          m = Sub (one, k)
          l = Log (p)
          r = Relu (l)
          y = Sum (e, m, r)
        }""",
    )
    assert len(reference.trials) == 2
    for trial in reference.trials:
        assert len(set(trial.inputs["ids"] % 3)) == 3
        assert set(trial.inputs["keep"]) == {0, 1}
        assert trial.inputs["p"].min() > 0


@pytest.mark.parametrize(
    ("got", "expected", "wrong"),
    [
        ([1.00001, 1e-6, -2], [1.0, 0, -2], 0),
        ([1.002, 1e-3, -2], [1.0, 0, -2], 2),
        ([1e-6, 2.1e-6], [1e-6, 2e-6], 1),
        ([-1e30] * 9 + [1.1, 2], [-1e30] * 9 + [1, 2], 1),
        ([np.nan, 5, np.inf, 3e38], [1, np.nan, np.inf, np.inf], 2),
        ([2**60, 7], [2**60 + 1, 7], 1),
    ],
)
def test_tolerance(importer, got, expected, wrong):
    assert reference_of(importer, GRAPH).deviation(np.array(got), np.array(expected)).count == wrong


def test_rounding_is_not_taken_for_a_fault(importer):
    model = importer.onnx(
        """g (float[3, 999] x) => (float[3, 1] mean, float[3, 999] steps) <float many = {20000}> {
          centre = ReduceMean <axes = [1]> (x)
          centred = Sub (x, centre)
          large = Mul (centred, many)
          mean = ReduceMean <axes = [1]> (large)
          steps = Floor (large)
        }"""
    )
    importer.job(model)
    assert not importer.warnings
    assert "checked on" in importer.printed
    assert 'not checked: "mean"' in importer.printed
