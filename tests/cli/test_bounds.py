"""Inputs of integers are held to the job's bounds, and converted exactly."""

import numpy as np
import pytest


@pytest.mark.parametrize(
    ("dtype", "values"),
    [("int64", [-5, 0, 7, 300]), ("int8", [-5, -1, 0, 7]), ("uint8", [0, 1, 128, 255])],
)
def test_any_integers_within_the_bounds_are_taken(work, dtype, values):
    work.job["bounds"] = {"x": [-5, 300]}
    np.save(work.folder / "x.npy", np.array(values, dtype))
    assert work.result("--input", "x=x.npy").tolist() == [value + 10 for value in values]


@pytest.mark.parametrize(
    ("dtype", "value"), [("int32", 301), ("int32", -6), ("int64", 2**32), ("uint64", 2**64 - 1)]
)
def test_a_value_outside_them_is_refused(work, dtype, value):
    work.job["bounds"] = {"x": [-5, 300]}
    np.save(work.folder / "x.npy", np.array([0, 0, value, 0], dtype))
    message = f"x.npy: element 2 is {value}, and the job takes only -5 to 300"
    assert message in work.refusal("--input", "x=x.npy")


@pytest.mark.parametrize(
    ("array", "message"), [(np.zeros(4, "f4"), "dtypes differ"), (np.zeros(2, "i8"), "int64 [2]")]
)
def test_other_arrays_are_still_refused(work, array, message):
    work.job["bounds"] = {"x": [0, 1]}
    np.save(work.folder / "x.npy", array)
    assert message in work.refusal("--input", "x=x.npy")


@pytest.mark.parametrize(
    ("bounds", "message"),
    [
        ({"y": [0, 1]}, "only a buffer of integers"),
        ({"z": [0, 1]}, "only a buffer of integers"),
        ({"x": [1, 0]}, "expected [least, greatest]"),
        ({"x": [1]}, "expected [least, greatest]"),
        ({"x": [0, 2**31]}, "bounds.x[1]"),
    ],
)
def test_bad_bounds_are_refused(work, bounds, message):
    work.job["bounds"] = bounds
    assert message in work.refusal()
