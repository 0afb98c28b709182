"""Replaying changes no result."""

import json
import re
from concurrent.futures import ThreadPoolExecutor

import pytest
from gpu import run_client

FRAMES = 250


def replayed_in(done):
    return int(re.search(r"(\d+) replayed", done.stderr)[1])


@pytest.mark.parametrize("seed", range(4))
def test_nearly_equal_frames_give_what_wgpu_native_gives(seed):
    def run(policy):
        variables = {"HALYARD_REPLAY": policy or "", "HALYARD_COUNTERS": "1"}
        return run_client("sequence.py", seed, FRAMES, on_halyard=bool(policy), **variables)

    with ThreadPoolExecutor(2) as pool:
        reference, never, automatic, always = pool.map(run, [None, "never", "auto", "always"])
    lines = reference.stdout.splitlines()
    assert len({line.split()[1] for line in lines}) > FRAMES // 10
    for done in never, automatic, always:
        assert done.stdout.splitlines() == lines
    assert "halyard" not in reference.stderr
    assert replayed_in(never) == 0
    assert FRAMES < replayed_in(automatic) < replayed_in(always)


def test_a_trace_has_the_labels_of_an_unmodified_program(tmp_path):
    trace = tmp_path / "trace.json"
    traced = run_client("sequence.py", 1, 20, HALYARD_TRACE=str(trace))
    assert traced.stdout == run_client("sequence.py", 1, 20).stdout
    names = [event.get("name") for event in json.loads(trace.read_text())["traceEvents"]]
    assert names.count("winch") >= 20
    assert {"a step", "mixing"} <= set(names)


def test_a_bad_setting_is_an_error_that_names_it():
    with pytest.raises(
        AssertionError, match=r"(?s)Traceback.*HALYARD_REPLAY is 'off', and must be"
    ):
        run_client("sequence.py", 1, 5, HALYARD_REPLAY="off")
