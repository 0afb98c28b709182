"""A 64-bit integer never wraps in a job that has 32 bits for it, and no index leaves its table."""

import subprocess

import numpy as np
import pytest
from importer.bounds import input_bounds
from importer.onnx_model import Sizes, load, make_static

MOST = 2**31 - 1


def test_bounds_that_do_not_fit_are_as_good_as_the_nearest_that_do(importer):
    model = importer.onnx(
        f"""g (int64[4] x) => (int64[4] a, int64[4] b, bool[4] c)
              <int64 top = {{{2**63 - 1}}}, int64 bottom = {{{-(2**40)}}}> {{
          a = Min (x, top)
          b = Clip (x, bottom, top)
          c = Greater (x, top)
        }}"""
    )
    importer.agrees(model, x=np.int64([-MOST - 1, -5, 7, MOST]))


@pytest.mark.parametrize(
    ("nodes", "message"),
    [
        ("c = Constant <value_int = 4294967296> () y = Add (x, c)", "4294967296 does not fit"),
        ("c = Constant <value_int = 4294967296> () y = Max (x, c)", 'Max (node "y") has the int64'),
        ("c = Mul (big, big) y = Mod (x, c)", "10000000000 does not fit"),
        ("c = Mul (x, big) y = Mul (c, big)", 'Mul (node "y") can give an int64 that does not fit'),
    ],
)
def test_other_values_that_do_not_fit_are_refused(importer, nodes, message):
    model = importer.onnx(f"g (int64[4] x) => (int64[4] y) <int64 big = {{100000}}> {{ {nodes} }}")
    refusal = importer.refusal(model)
    assert message in refusal
    assert "Name a --target that has 64-bit integers" in refusal


@pytest.mark.parametrize(
    ("nodes", "bounds"),
    [
        ("y = Identity (x)", (-MOST - 1, MOST)),
        ("y = Mul (x, x)", (-46340, 46340)),
        ("y = CumSum (x, zero)", (-(MOST // 4), MOST // 4)),
        ("t = Transpose (x) y = Gather (table, t)", (-3, 2)),
        ("first = Gather (x, zero) t = Gather (table, first) y = Min (x, t)", (-MOST - 1, MOST)),
    ],
)
def test_inputs_are_bounded_by_their_uses(importer, nodes, bounds):
    constants = "<int64 zero = {0}, int64[3] table = {5, 6, 7}>"
    model = importer.onnx(f"g (int64[4] x) => (int64[4] y) {constants} {{ {nodes} }}")
    static = make_static(load(model, Sizes()), importer.folder)
    assert input_bounds(static.graph, is_narrow=True) == {"x": bounds}


def test_a_run_takes_int64_and_refuses_an_index_outside_the_table(importer):
    graph = "g (int64[2] x) => (float[2] y) <float[3] t = {5, 6, 7}> { y = Gather (t, x) }"
    importer.job(importer.onnx(graph))
    assert "x: int32 [2], from -3 to 2" in importer.printed
    assert importer.run(x=np.int64([2, -3]))["y"].tolist() == [7, 5]
    for index in 3, 2**32:
        with pytest.raises(subprocess.CalledProcessError):
            importer.run(x=np.int64([0, index]))
