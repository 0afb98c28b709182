"""`halyard tune`."""

import json

import pytest

# With `step` above 1 it skips items, and `nudge` changes them a little.
HALVE = """#version 450
layout(local_size_x = 4, local_size_x_id = 0) in;
layout(constant_id = 1) const uint step = 1;
layout(constant_id = 2) const float nudge = 0.0;
layout(constant_id = 3) const bool unrolled = false;
layout(binding = 0) buffer Target { float y[]; };
layout(binding = 1) buffer Runs { float runs[]; };
void main() {
  uint i = gl_GlobalInvocationID.x * step;
  if (i >= y.length()) return;
  y[i] = (unrolled ? y[i] / 2.0 : y[i] * 0.5) + nudge + runs[i];
  runs[i] += 1.0;
}
"""


@pytest.fixture
def halve(work):
    work.shader("halve", HALVE)
    work.buffers["y"] = {"dtype": "float32", "data": list(range(1, 9)), "role": "output"}
    work.buffers["runs"] = {"dtype": "float32", "shape": [8]}
    work.commands[:] = [{"dispatch": "halve", "groups": [2], "bind": ["y", "runs"]}]
    return work


def call(work, *options, status=0):
    work.write("job.json", json.dumps(work.job))
    fixed = "--turns", "3", "--report", "tuned.json", "--validate"
    return work.call("tune", "job.json", *fixed, *options, status=status)


def tuned(work, *options):
    text = call(work, *options).stdout
    return json.loads((work.folder / "tuned.json").read_text()) | {"text": text}


def verdicts(report):
    return [candidate["verdict"] for candidate in report["candidates"]]


@pytest.mark.parametrize(("options", "clock"), [([], "device"), (["--host-clock"], "host")])
def test_the_best_is_the_fastest_of_those_that_agree(halve, options, clock):
    report = tuned(halve, "--constant", "step=2,1", "--constant", "unrolled=false,true", *options)
    assert report["clock"] == clock
    assert verdicts(report) == ["differs", "differs", "measured", "measured"]
    assert report["candidates"][1]["constants"] == {"step": 2, "unrolled": True}
    medians = [candidate["median_nanoseconds"] for candidate in report["candidates"][2:]]
    assert report["best"]["median_nanoseconds"] == min(medians) > 0
    assert 'differs: output "y": element 7 is 8, not 4' in report["text"]
    assert "\nbest: step=1 unrolled=" in report["text"]


def test_a_group_size_that_the_device_refuses_is_passed_over(halve):
    report = tuned(halve, "--constant", "0=2,16,100000")
    assert verdicts(report) == ["differs", "measured", "refused"]
    assert "commands[0]" in report["candidates"][2]["reason"]
    assert "100000" in report["candidates"][2]["reason"]
    report = tuned(halve, "--constant", "0=0,1,3,16,100000", "--scale-groups")
    assert verdicts(report) == ["refused", "measured", "measured", "measured", "refused"]


def test_a_reference_other_than_the_job_as_written_is_declared(halve):
    assert "as written was refused" not in tuned(halve, "--constant", "0=16")["text"]
    halve.commands[0]["constants"] = {"0": 100000}
    assert "as written was refused" in tuned(halve, "--constant", "0=16")["text"]


def test_a_value_replaces_the_jobs_own_however_that_is_named(halve):
    halve.commands[0]["constants"] = {"1": 2}
    assert verdicts(tuned(halve, "--constant", "step=1,2")) == ["differs", "measured"]


def test_floats_agree_within_the_tolerance(halve):
    options = "--constant", "nudge=0,.001,0.1"
    assert verdicts(tuned(halve, *options)) == ["measured", "differs", "differs"]
    report = tuned(halve, *options, "--tolerance", "1e-3")
    assert verdicts(report) == ["measured", "measured", "differs"]
    assert report["candidates"][1]["constants"] == {"nudge": 0.001}


def test_a_picture_is_an_output(canvas):
    source = """#version 450
    layout(constant_id = 0) const float red = 1.0;
    layout(location = 0) out vec4 color;
    void main() { color = vec4(red, 0, 0, 1); }"""
    canvas.shader("paint", source, "frag")
    assert verdicts(tuned(canvas, "--constant", "red=0.5,2")) == ["differs", "measured"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ([], "--constant is required"),
        (["--constant", "step"], "--constant step: expected NAME=A,B,C"),
        (["--constant", "stpe=1"], 'unknown constant "stpe"; did you mean "step"?'),
        (["--constant", "step=1,"], 'expected a number, true or false, found ""'),
        (["--constant", "step=1,1"], "1 is given twice"),
        (["--constant", "step=1,-1"], "--constant step=1,-1: "),
        (["--constant", "step=1", "--constant", "1=2"], "that constant is given twice"),
        (["--constant", "step=1", "--tolerance", "nan"], "--tolerance: expected a number"),
        (["--constant", "step=2,3"], "no candidate runs and gives the job's outputs"),
    ],
)
def test_a_bad_search_leaves_the_report_as_it_was(halve, options, message):
    report = halve.write("tuned.json", "old")
    done = call(halve, *options, status=2)
    assert message in done.stderr
    assert (done.stdout, report.read_text()) == ("", "old")


def test_a_job_without_outputs_cannot_be_checked(halve):
    halve.buffers["y"]["role"] = "fixed"
    assert '"output"' in call(halve, "--constant", "step=1", status=2).stderr
