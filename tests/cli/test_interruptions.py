"""However the command is stopped, what it writes is whole or absent, with no temporary left.

Nothing here is timed: the kernel sends the signal as the command touches a folder.
"""

import fcntl
import json
import os
import resource
import signal
import subprocess

import numpy as np
import pytest

RUN = ["run", "job.json", "--out", "out", "--cache", "cache"]
PACK = ["pack", "add.comp", "-o", "out/add.hyb", "--depfile", "out/add.d", "--no-cache"]


def files_in(work, folder):
    return {path.name: path.read_bytes() for path in (work.folder / folder).iterdir()}


def start(work, arguments, prepare=None):
    """`prepare` runs in the new process, before the command does."""

    def in_child():
        # A shell has its background jobs ignore SIGINT, and nohup SIGHUP.
        for number in signal.SIGINT, signal.SIGHUP:
            signal.signal(number, signal.SIG_DFL)
        if prepare:
            prepare()

    return subprocess.run(
        [work.binary, *arguments],
        cwd=work.folder,
        env=work.environment,
        preexec_fn=in_child,
        close_fds=False,
        capture_output=True,
        text=True,
        timeout=120,
    )


def signal_on(event, folder, number=signal.SIGTERM):
    def prepare():
        watched = os.open(folder, os.O_RDONLY)
        os.set_inheritable(watched, True)
        fcntl.fcntl(watched, fcntl.F_SETSIG, number)
        fcntl.fcntl(watched, fcntl.F_NOTIFY, event)

    return prepare


def limit_files_to(size):
    return lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))


@pytest.fixture
def earlier(work):
    """What is in out/ before the job first runs. The pipe, which no one reads, stalls a run."""
    for name in "y.npy", "z.npy", "add.hyb", "add.d":
        work.write(f"out/{name}", "earlier")
    work.buffers["z"] = {"dtype": "int32", "data": [7], "role": "output"}
    work.write("job.json", json.dumps(work.job))
    os.mkfifo(work.folder / "pipe")
    return files_in(work, "out")


@pytest.mark.parametrize(
    ("number", "event"),
    [
        (signal.SIGINT, fcntl.DN_MODIFY),
        (signal.SIGTERM, fcntl.DN_CREATE),
        (signal.SIGHUP, fcntl.DN_MODIFY),
        (signal.SIGPIPE, fcntl.DN_MODIFY),
    ],
)
def test_while_outputs_are_written(work, earlier, number, event):
    done = start(work, [*RUN, "--report", "pipe"], signal_on(event, "out", number))
    assert done.returncode == -number
    assert files_in(work, "out") == earlier


def test_while_a_bundle_is_written(work, earlier):
    assert start(work, PACK, signal_on(fcntl.DN_MODIFY, "out")).returncode == -signal.SIGTERM
    assert files_in(work, "out") == earlier


def test_once_one_file_is_replaced_the_others_follow(work, earlier):
    assert start(work, PACK, signal_on(fcntl.DN_RENAME, "out")).returncode == -signal.SIGTERM
    found = files_in(work, "out")
    work.call(*PACK)
    assert found == files_in(work, "out") != earlier


@pytest.mark.parametrize("part", ["sources", "pipelines"])
def test_while_the_cache_is_written(work, earlier, part):
    folder = f"cache/{part}"
    (work.folder / folder).mkdir(parents=True)
    done = start(work, [*RUN, "--report", "pipe"], signal_on(fcntl.DN_CREATE, folder))
    assert done.returncode == -signal.SIGTERM
    assert files_in(work, "out") == earlier
    assert [name.rpartition(".")[2] for name in files_in(work, folder)] == ["hyc"]
    report = work.report("--cache", "cache")
    assert report["shaders"]["add"]["cached"]
    assert (report["cache_bytes_loaded"] > 0) == (part == "pipelines")


def test_while_a_compiler_runs(work, earlier):
    # It leaves a temporary of its own, and would outlast the test if it were not stopped too.
    script = """#!/bin/sh
    case "$*" in *--version*|*-dumpmachine*) exit;; esac
    touch "$TMPDIR/its-own" && kill -TERM $PPID && exec sleep 200"""
    work.write("compiler", script).chmod(0o755)
    work.write("add.cpp", "")
    (work.folder / "tmp").mkdir()
    work.environment.update(CXX=str(work.folder / "compiler"), TMPDIR=str(work.folder / "tmp"))
    assert start(work, [*PACK, "add.cpp"]).returncode == -signal.SIGTERM
    assert files_in(work, "out") == earlier
    assert not files_in(work, "tmp")


def test_a_compiler_has_its_own_tmpdir_and_may_leave_a_server_running(work):
    # The server ends only when the test closes the pipe, after the command has.
    script = """#!/bin/sh
    case "$*" in *--version*|*-dumpmachine*) exit;; esac
    exec 3<pipe
    cat <&3 >/dev/null 2>&1 &
    tr '\\0' '\\n' </proc/$$/environ | grep ^TMPDIR= >&2
    exit 1"""
    work.write("compiler", script).chmod(0o755)
    work.write("add.cpp", "")
    work.environment.update(CXX=str(work.folder / "compiler"), TMPDIR=str(work.folder))
    os.mkfifo(work.folder / "pipe")
    with (work.folder / "pipe").open("r+b", buffering=0):
        done = start(work, [*PACK, "add.cpp"])
    assert done.returncode == 2
    assert done.stderr.count("TMPDIR=") == 1
    assert f"TMPDIR={work.folder}/halyard-" in done.stderr


def test_an_ignored_signal_stays_ignored(work, earlier):
    def prepare():
        signal.signal(signal.SIGHUP, signal.SIG_IGN)
        signal_on(fcntl.DN_CREATE, "out", signal.SIGHUP)()

    assert start(work, RUN, prepare).returncode == 0
    assert np.load(work.folder / "out/y.npy").tolist() == [11, 12, 13, 14]


def test_a_compiler_inherits_an_ignored_signal(work):
    script = """#!/bin/sh
    case "$*" in *--version*|*-dumpmachine*) exit;; esac
    kill -HUP $$
    echo "outlived the hangup" >&2
    exit 1"""
    work.write("compiler", script).chmod(0o755)
    work.write("add.cpp", "")
    work.environment.update(CXX=str(work.folder / "compiler"))
    done = start(work, [*PACK, "add.cpp"], lambda: signal.signal(signal.SIGHUP, signal.SIG_IGN))
    assert "outlived the hangup" in done.stderr


def test_no_room_for_the_last_output(work, earlier):
    work.buffers["z"] = {"dtype": "uint8", "shape": [2 << 20], "role": "output"}
    work.commands.clear()
    work.write("job.json", json.dumps(work.job))
    # Lavapipe's memory is a file too, which the limit would cut short.
    done = start(work, [*RUN, "--device", "cpu"], limit_files_to(1 << 20))
    assert done.returncode == 1
    assert "out/z.npy: cannot be written: File too large" in done.stderr
    assert files_in(work, "out") == earlier


def test_no_room_for_a_bundle_or_its_cache(work, earlier):
    done = start(work, [*PACK[:-1], "--cache", "cache"], limit_files_to(1000))
    assert done.returncode == 1
    assert "warning: the cache in cache/sources cannot be written" in done.stderr
    assert "out/add.hyb: cannot be written: File too large" in done.stderr
    assert files_in(work, "out") == earlier
    assert not files_in(work, "cache/sources")


def test_no_room_for_a_compilers_input(work, earlier):
    work.write("k.cpp", "// " + "long " * 1000)
    (work.folder / "tmp").mkdir()
    work.environment["TMPDIR"] = str(work.folder / "tmp")
    done = start(work, [*PACK, "k.cpp"], limit_files_to(1000))
    assert done.returncode == 1
    assert "cannot be written (see TMPDIR): File too large" in done.stderr
    assert not files_in(work, "tmp")
