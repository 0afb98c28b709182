"""No output replaces an input or another output, and a replaced file keeps its permissions."""

import json
import os
import shutil
import stat
import struct

import numpy as np
import pytest
from conftest import ADD

CPP = '#include <halyard/cpu_kernel.h>\n#include "extra.h"\nHALYARD_CPU_KERNEL void add() {}\n'
COMMANDS = {
    "report": ["run", "job.json", "--report"],
    "trace": ["run", "job.json", "--trace"],
    "timeline": ["run", "job.json", "--timeline"],
    "dot": ["plan", "job.json", "--dot"],
    "tune": ["tune", "job.json", "--constant", "times=1", "--report"],
}


@pytest.fixture
def job(work):
    """Its shader has an include, and its input comes from a file."""
    work.write("extra.glsl", "// Nothing.\n")
    work.shader("add", ADD.replace("void main", '#include "extra.glsl"\nvoid main'))
    np.save(work.folder / "x.npy", np.int32([1, 2, 3, 4]))
    work.buffers["x"] = {"file": "x.npy", "role": "input"}
    return work


def files_of(work):
    paths = (path for path in work.folder.rglob("*") if "xdg" not in path.parts)
    return {path: path.is_file() and path.read_bytes() for path in paths}


def assert_refused(work, *arguments, cause="is an input"):
    work.write("job.json", json.dumps(work.job))
    before = files_of(work)
    assert cause in work.call(*arguments, status=2).stderr
    assert files_of(work) == before


@pytest.mark.parametrize("command", COMMANDS)
@pytest.mark.parametrize("name", ["job.json", "x.npy", "add.comp", "extra.glsl"])
def test_no_option_replaces_an_input(job, command, name):
    assert_refused(job, *COMMANDS[command], name)


@pytest.mark.parametrize(
    "spelling", ["./x.npy", "soft", "hard", "here/x.npy", "deep/../../x.npy", "new/../soft"]
)
def test_any_path_to_an_input_is_refused(job, spelling):
    (job.folder / "a/b").mkdir(parents=True)
    (job.folder / "soft").symlink_to("x.npy")
    (job.folder / "hard").hardlink_to(job.folder / "x.npy")
    (job.folder / "here").symlink_to(".")
    (job.folder / "deep").symlink_to("a/b")
    assert_refused(job, *COMMANDS["report"], spelling)


def test_an_include_is_protected_when_its_shader_comes_from_the_cache(job):
    job.run()
    assert_refused(job, *COMMANDS["report"], "extra.glsl")


def test_out_replaces_neither_first_contents_nor_what_stands_in_for_them(job):
    shutil.copy(job.folder / "x.npy", job.folder / "y.npy")
    assert_refused(job, "run", "job.json", "--input", "x=y.npy", "--out", ".")
    assert_refused(job, "run", "job.json", "--input", "x=y.npy", "--report", "x.npy")
    job.buffers["y"] = {"file": "y.npy", "role": "output"}
    assert_refused(job, "run", "job.json", "--out", ".")


def test_a_picture_is_not_replaced_by_what_is_drawn_over_it(canvas):
    canvas.run()
    canvas.textures["picture"]["file"] = "out/picture.png"
    assert_refused(canvas, "run", "job.json", "--out", "out")


def test_bundles_interface_files_and_plugins_are_inputs(job):
    job.call("pack", "add.comp", "-o", "add.hyb")
    job.write("add.json", job.call("inspect", "add.hyb", "--json").stdout)
    job.write("add.cpp", CPP)
    job.write("extra.h", "// Nothing.\n")
    plugin = job.write("libhalyard_backend_none.so", "not loaded").name
    assert_refused(job, *COMMANDS["report"], plugin, "--plugin", plugin)
    job.shaders["add"] = "add.hyb"
    assert_refused(job, *COMMANDS["report"], "add.hyb")
    job.shaders["add"] = ["add.json", "add.cpp"]
    for name in "add.json", "add.cpp", "extra.h":
        assert_refused(job, *COMMANDS["report"], name, "--device", "cpu")


def test_pack_replaces_no_source(job):
    job.call("pack", "add.comp", "-o", "add.hyb")
    assert_refused(job, "pack", "add.comp", "-o", "extra.glsl")
    assert_refused(job, "pack", "add.comp", "-o", "new.hyb", "--depfile", "extra.glsl")
    assert_refused(job, "pack", "add.comp", "--payload", "x.npy", "format=x", "-o", "x.npy")
    assert_refused(job, "pack", "add.hyb", "-o", "add.hyb")
    assert_refused(job, "pack", "add.hyb", "--embed", "shaders", "-o", "add.hyb")


def test_pack_adds_to_a_bundle_in_place_only_if_nothing_is_lost(job):
    job.call("pack", "add.comp", "-o", "all.hyb")
    arguments = "pack", "all.hyb", job.write("other.comp", ADD).name, "-o", "all.hyb"
    assert_refused(job, *arguments, "--no-timed-variants")
    job.call(*arguments)
    assert job.inspect("all.hyb").keys() == {"add", "other"}


def test_the_demo_does_not_replace_its_shaders(work):
    work.call("pack", "add.comp", "-o", "matvec_int8.hyb")
    assert_refused(work, "demo", "--shaders", "matvec_int8.hyb", "--write-job", ".")


def test_two_outputs_cannot_share_a_file(job):
    job.write("old", "old")
    (job.folder / "hard").hardlink_to(job.folder / "old")
    (job.folder / "dangling").symlink_to("new")
    for first, second in ("old", "hard"), ("new", "dangling"):
        assert_refused(job, *COMMANDS["report"], first, "--trace", second, cause="written twice")
    assert_refused(job, *COMMANDS["report"], "new", "--out", "new", cause="folder of another")
    assert_refused(job, *COMMANDS["report"], "a", "--trace", "a/b", cause="folder of another")


def test_a_link_to_a_new_file_is_followed(job):
    (job.folder / "link").symlink_to("reports/new.json")
    job.run("--report", "link")
    assert (job.folder / "link").is_symlink()
    assert "stats" in json.loads((job.folder / "reports/new.json").read_text())


@pytest.mark.parametrize("mode", [0o600, 0o444, 0o775])
def test_a_replaced_file_keeps_its_mode(job, mode):
    paths = [job.write(name, "old") for name in ("out/y.npy", "trace.json", "add.hyb")]
    for path in paths:
        path.chmod(mode)
    job.run("--trace", "trace.json", "--report", "new.json")
    job.call("pack", "add.comp", "-o", "add.hyb")
    for path in paths:
        assert path.read_bytes() != b"old"
        assert stat.S_IMODE(path.stat().st_mode) == mode
    assert (job.folder / "new.json").stat().st_mode == (job.folder / "job.json").stat().st_mode


def test_a_replaced_file_keeps_its_access_control_list(job):
    # The owner, user 12345, the group, the mask and others, as in Linux's posix_acl_xattr.h.
    entries = (1, 6, -1), (2, 4, 12345), (4, 0, -1), (16, 4, -1), (32, 0, -1)
    acl = struct.pack("<I", 2) + b"".join(struct.pack("<HHi", *entry) for entry in entries)
    path = job.write("report.json", "old")
    try:
        os.setxattr(path, "system.posix_acl_access", acl)
    except OSError as error:
        pytest.skip(f"the file system has no access control lists: {error}")
    job.run("--report", "report.json")
    assert os.getxattr(path, "system.posix_acl_access") == acl
