"""Output files appear together, inside their folder, or not at all."""

import json
import os
import subprocess

import numpy as np
import pytest


def snapshot(work):
    return {path: path.is_file() and path.read_bytes() for path in work.folder.glob("out/**/*")}


@pytest.fixture
def earlier(work):
    """The files of a run that succeeded, after which the job changes what it would write."""
    work.run("--report", "out/report.json")
    work.dispatch["push"] = [99]
    return snapshot(work)


def test_success_replaces_files_and_leaves_no_temporaries(work, earlier):
    work.run("--report", "out/report.json")
    assert snapshot(work).keys() == earlier.keys()
    assert np.load(work.folder / "out/y.npy").tolist() == [100, 101, 102, 103]


def test_refused_job_changes_nothing(work, earlier):
    work.commands.append({"copy": "y", "to": "y"})
    work.refusal("--report", "out/report.json")
    assert snapshot(work) == earlier


@pytest.mark.parametrize(
    ("report", "cause"),
    [
        ("out", "is a folder"),
        ("new/", "is a folder"),
        ("add.comp/report.json", "Not a directory"),
        ("out/../out/y.npy", "written twice"),
    ],
)
def test_impossible_destination_changes_nothing(work, earlier, report, cause):
    message = work.refusal("--report", report)
    assert f"{report}: " in message
    assert cause in message
    assert snapshot(work) == earlier


def test_failure_to_write_the_last_file_keeps_the_others(work, earlier):
    # The name's length shows only once its folder has been made, after the job has run.
    done = work.run("--report", "reports/" + "r" * 300, status=1)
    assert "cannot be written: File name too long" in done.stderr
    assert snapshot(work) == earlier
    assert not list(work.folder.glob("reports/*"))


def test_error_from_the_validation_layer_fails_the_run_and_changes_nothing(work, earlier):
    # Halyard cannot see indirect counts, but the layer can be asked to check them on the device.
    work.environment["VK_KHRONOS_VALIDATION_GPUAV_ENABLE"] = "true"
    work.buffers["counts"] = {"dtype": "uint32", "data": [0, 2**32 - 1, 1]}
    work.commands.append({"dispatch": "add", "indirect": "counts", "bind": ["x", "y"], "push": [0]})
    message = work.run("--validate", status=1).stderr
    assert "maxComputeWorkGroupCount" in message
    assert "validation reported 1 error" in message
    assert snapshot(work) == earlier


@pytest.mark.parametrize("name", ["../escaped", "{folder}/escaped", "a\\b", "a\0b", ""])
def test_output_name_cannot_lead_elsewhere(work, name):
    work.buffers[name.format(folder=work.folder)] = work.buffers["y"]
    assert "written as NAME.npy" in work.refusal()
    assert not list(work.folder.rglob("*.npy"))


def test_other_buffers_may_have_any_name(work):
    work.buffers["layers/0"] = work.buffers.pop("x")
    work.dispatch["bind"] = ["layers/0", "y"]
    assert work.result().tolist() == [11, 12, 13, 14]


def test_report_goes_into_a_pipe_without_replacing_it(work):
    pipe = work.folder / "pipe"
    os.mkfifo(pipe)
    with os.fdopen(os.open(pipe, os.O_RDONLY | os.O_NONBLOCK)) as reader:
        work.run("--report", "pipe")
        assert json.load(reader)["stats"]["dispatches"] == 1
    assert pipe.is_fifo()


def test_without_out_nothing_is_written(work):
    (work.folder / "job.json").write_text(json.dumps(work.job))
    assert work.call("run", "job.json").stdout.startswith("ran job.json once on vulkan:")
    assert not list(work.folder.rglob("*.npy"))


@pytest.mark.parametrize("stream", ["stdout", "stderr"])
def test_a_log_that_a_standard_stream_goes_to_is_added_to(work, stream):
    work.run()
    log = work.folder / "log"
    log.write_text("earlier\n")
    with log.open("a") as file:
        command = [work.binary, "run", "job.json", "--out", "out", "--report", f"/dev/{stream}"]
        subprocess.run(command, cwd=work.folder, env=work.environment, check=True, **{stream: file})
    assert log.read_text().startswith("earlier\n")
    assert '"dispatches": 1' in log.read_text()
