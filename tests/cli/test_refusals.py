"""A mistake in a job is refused with the file, the place and the cause."""

import pytest

REMOVED = object()


def changed(original, changes):
    return {key: value for key, value in (original | changes).items() if value is not REMOVED}


def bound_to(**fields):
    return {"bind": {"source": {"buffer": "x", **fields}, "target": "y"}}


@pytest.mark.parametrize(
    ("changes", "place", "cause"),
    [
        ({"lable": "a"}, "", 'unknown key "lable"; did you mean "label"?'),
        ({"dispatch": REMOVED, "Dispatch": "add"}, "", 'did you mean "dispatch"?'),
        ({"dispatch": REMOVED}, "", "needs one of the keys"),
        ({"fill": "y"}, "", 'both "dispatch" and "fill"'),
        ({"dispatch": "ad"}, ".dispatch", 'unknown shader "ad"; did you mean "add"?'),
        ({"entry": "subtract"}, ".entry", 'the choices are "add"'),
        ({"label": 3}, ".label", "expected a string, found 3"),
        ({"groups": REMOVED}, "", 'needs "groups" or "indirect"'),
        ({"indirect": "x"}, "", "not both"),
        ({"groups": 4}, ".groups", "expected a list"),
        ({"groups": []}, ".groups", "one to three counts, found 0"),
        ({"groups": [1, 1, 1, 1]}, ".groups", "one to three counts, found 4"),
        ({"groups": [1, -1]}, ".groups[1]", "found -1"),
        ({"groups": [1.5]}, ".groups[0]", "found 1.5"),
        ({"groups": ["4"]}, ".groups[0]", 'found the string "4"'),
        ({"groups": [2**32 + 1]}, ".groups[0]", "to 4294967295, found 4294967297"),
        ({"bind": "x"}, ".bind", "expected a list or an object"),
        ({"bind": ["x"]}, ".bind", "the shader has 2 bindings"),
        ({"bind": ["x", None]}, ".bind[1]", 'uses "target"'),
        ({"bind": ["x", 1]}, ".bind[1]", "expected a buffer's name"),
        ({"bind": ["x", "yy"]}, ".bind[1]", 'unknown buffer "yy"; did you mean "y"?'),
        ({"bind": {"source": "x"}}, ".bind", 'uses "target"'),
        ({"bind": REMOVED}, "", 'uses "source"'),
        ({"bind": {"sorce": "x"}}, ".bind.sorce", 'did you mean "source"?'),
        ({"bind": {"source": "x", "items": "x"}}, ".bind.items", 'same binding as "source"'),
        (bound_to(ofset=0), ".bind.source", 'did you mean "offset"?'),
        (bound_to(offset=-4), ".bind.source.offset", "found -4"),
        (bound_to(offset=17), ".bind.source", "has 16 bytes"),
        (bound_to(size=2**32 + 4), ".bind.source", "4294967300 bytes at offset 0"),
        (bound_to(offset=8, size=2**64 - 1), ".bind.source", "reach outside"),
        (bound_to(size=2**64), ".bind.source.size", "found 18446744073709551616"),
        ({"push": REMOVED}, "", 'no value for push constant 0 ("amount")'),
        ({"push": [1, 2]}, ".push", "the shader has 1 push constant"),
        ({"push": {"amonut": 1}}, ".push.amonut", 'did you mean "amount"?'),
        ({"push": {"amount": [1, 2]}}, ".push.amount", "expected 1 value, found 2"),
        ({"push": {"amount": 0.5}}, ".push.amount", "0.5"),
        ({"push": [2**31]}, ".push[0]", "2147483648"),
        ({"constants": {"time": 2}}, ".constants.time", 'did you mean "times"?'),
        ({"constants": {"8": 2}}, ".constants.8", 'the choices are "times"'),
        ({"constants": {"times": 2, "7": 2}}, ".constants.7", 'same constant as "times"'),
        ({"constants": {"times": "2"}}, ".constants.times", "expected a number"),
        ({"subgroup_size": 3}, "", "subgroup size"),
    ],
)
def test_mistake_in_a_dispatch(work, changes, place, cause):
    work.commands.append(changed(work.dispatch, changes))
    message = work.refusal()
    assert f"job.json: commands[1]{place}: " in message
    assert cause in message


@pytest.mark.parametrize(
    ("command", "start", "cause"),
    [
        ({"copy": "x"}, ": ", 'the key "to" is missing'),
        ({"copy": "x", "to": "y", "value": 1}, ": ", 'unknown key "value"'),
        ({"fill": "y", "value": -1}, ".value: ", "found -1"),
        ({"fill": "y", "value": 2**32}, ".value: ", "found 4294967296"),
        (["fill"], ": ", "expected an object, found a list"),
        # The library finds these, and its numbering of commands has to agree with the job's.
        ({"copy": "x", "to": {"buffer": "y", "size": 8}, "label": "half"}, ' (copy "half")', "16"),
        ({"copy": "y", "to": "y"}, " (copy", "overlap"),
    ],
)
def test_mistake_in_a_transfer(work, command, start, cause):
    work.commands += [work.dispatch | {"groups": [0]}, command]
    message = work.refusal()
    assert f"job.json: commands[2]{start}" in message
    assert cause in message


@pytest.mark.parametrize(
    ("changes", "cause"),
    [(bound_to(offset=1), "align"), ({"groups": [1, 2**32 - 1]}, "max_groups")],
)
def test_limit_of_the_device(work, changes, cause):
    work.commands.append(work.dispatch | changes | {"label": "late"})
    message = work.refusal()
    assert 'job.json: commands[1] (dispatch "late"): ' in message
    assert cause in message


@pytest.mark.parametrize(
    ("buffer", "place", "cause"),
    [
        ({}, "", 'needs "file", or "dtype" with'),
        ({"dtype": "int8"}, "", 'needs "file", or "dtype" with'),
        ({"data": [1]}, "", 'needs "file", or "dtype" with'),
        ({"file": "a.npy", "dtype": "int8", "data": [1]}, "", "not both"),
        ({"file": "absent.npy"}, "", "absent.npy: cannot be read: No such file"),
        ({"file": "."}, "", "cannot be read"),
        ({"file": ""}, ".file", "expected a file's path"),
        ({"dtype": "float", "shape": [1]}, ".dtype", 'did you mean "float32"?'),
        ({"dtype": "int8", "shape": [1], "role": "ouput"}, ".role", 'did you mean "output"?'),
        ({"dtype": "int8", "data": [1], "role": "transient"}, "", "no first contents"),
        ({"dtype": "int8", "shape": [2, -1]}, ".shape[1]", "found -1"),
        ({"dtype": "int8", "shape": [2.5]}, ".shape[0]", "found 2.5"),
        ({"dtype": "int8", "shape": [1] * 65}, "", "65 dimensions"),
        ({"dtype": "int32", "shape": [2**62 + 1]}, "", "overflows"),
        ({"dtype": "int8", "shape": [2**32, 2**32]}, "", "overflows"),
        ({"dtype": "int8", "shape": [2**60]}, "", str(2**60)),
        ({"dtype": "int8", "shape": [3], "data": [1, 2]}, "", "2 values, but int8 [3] takes 3"),
        ({"dtype": "int8", "data": [1, 128]}, ".data[1]", "128"),
        ({"dtype": "uint32", "data": [-1]}, ".data[0]", "-1"),
        ({"dtype": "int64", "data": [-(2**63) - 1]}, ".data[0]", "-9223372036854775809"),
        ({"dtype": "int32", "data": [1.25]}, ".data[0]", "1.25"),
        ({"dtype": "float16", "data": [70000]}, ".data[0]", "70000"),
        ({"dtype": "float32", "data": [1e39]}, ".data[0]", "float32"),
        ({"dtype": "bool", "data": [2]}, ".data[0]", "2"),
        ({"dtype": "int8", "data": [[1], [2]]}, ".data[0]", "expected a number, found a list"),
        ({"dtype": "complex64", "data": [1]}, ".data", "only come from a file"),
    ],
)
def test_mistake_in_a_buffer(work, buffer, place, cause):
    work.buffers["layer.0"] = buffer
    message = work.refusal()
    assert f'job.json: buffers["layer.0"]{place}: ' in message
    assert cause in message


def test_unknown_section(work):
    work.job["comands"] = work.job.pop("commands")
    assert work.refusal() == 'halyard: job.json: unknown key "comands"; did you mean "commands"?\n'


def test_shader_error_has_its_own_file_and_line(work):
    work.shader("add", "#version 450\nvoid main() {\n  undeclared = 1;\n}\n")
    message = work.refusal()
    assert "job.json: shaders.add: " in message
    assert "add.comp:3" in message
    assert "undeclared" in message


@pytest.mark.parametrize("file", ["absent.comp", "absent.hyb", "junk.hyb", "junk.spv", "junk.txt"])
def test_unusable_shader_file(work, file):
    if file.startswith("junk"):
        (work.folder / file).write_text("this is no shader at all")
    work.shaders["add"] = file
    message = work.refusal()
    assert "job.json: shaders.add: " in message
    assert file in message
