"""The command's caches of compiled sources and of pipelines."""

import re
import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest

SIZED = '#version 450\n#include "size.glsl"\nlayout(local_size_x = SIZE) in;\nvoid main() {}\n'


def hits(work, *options):
    """Whether the source and the pipelines came from the cache, in a run that must be right."""
    report = work.report(*options)
    assert np.load(work.folder / "out/y.npy").tolist() == [11, 12, 13, 14]
    return report["shaders"]["add"]["cached"], report["cache_bytes_loaded"] > 0


def cached_files(folder):
    return [path for path in folder.rglob("*") if path.is_file()]


def packed_size(work, *options):
    work.call("pack", "sized.comp", "-o", "sized.hyb", *options)
    return work.inspect("sized.hyb")["sized"]["group_size"][0]


def test_second_run_is_warm_unless_the_cache_is_off(work):
    assert hits(work, "--no-cache") == (False, False)
    assert not (work.folder / "xdg/halyard").exists()
    assert hits(work) == (False, False)
    assert hits(work) == (True, True)
    assert cached_files(work.folder / "xdg/halyard")
    assert hits(work, "--no-cache") == (False, False)
    assert hits(work, "--cache", "other") == (False, False)


def test_default_is_under_home_without_xdg(work):
    del work.environment["XDG_CACHE_HOME"]
    work.environment["HOME"] = str(work.folder / "home")
    work.run()
    assert cached_files(work.folder / "home/.cache/halyard")


def flipped(data, at):
    return data[:at] + bytes([data[at] ^ 4]) + data[at + 1 :]


@pytest.mark.parametrize(
    "damage",
    [
        pytest.param(lambda data: b"", id="empty"),
        pytest.param(lambda data: data[: len(data) // 2], id="halved"),
        pytest.param(lambda data: flipped(data, 9), id="header"),
        pytest.param(lambda data: flipped(data, len(data) - 3), id="contents"),
    ],
)
def test_damaged_files_are_discarded_and_rebuilt(work, damage):
    work.run("--cache", "cache")
    for path in cached_files(work.folder / "cache"):
        path.write_bytes(damage(path.read_bytes()))
    assert hits(work, "--cache", "cache", "--validate") == (False, False)
    assert hits(work, "--cache", "cache", "--validate") == (True, True)


def test_processes_share_a_cache(work):
    work.run("--no-cache")
    with ThreadPoolExecutor(4) as pool:
        runs = pool.map(lambda out: work.call("run", "job.json", "--out", out), "abcd")
        assert not any("halyard:" in done.stderr for done in runs)
    for out in "abcd":
        assert np.load(work.folder / out / "y.npy").tolist() == [11, 12, 13, 14]
    assert hits(work) == (True, True)
    assert len(cached_files(work.folder / "xdg/halyard")) == 2


def test_unwritable_cache_is_only_a_warning(work):
    work.write("file", "")
    assert "halyard: warning: " in work.run("--cache", "file/cache").stderr
    assert hits(work, "--cache", "file/cache") == (False, False)


def test_edited_source_is_compiled_again(work):
    work.run()
    work.shader("add", (work.folder / "add.comp").read_text().replace("+ amount", "- amount"))
    assert work.result().tolist() == [-9, -8, -7, -6]


def test_includes_defines_and_folders_count(work):
    work.write("sized.comp", SIZED)
    work.write("far/size.glsl", "#include <deeper.glsl>\n")
    work.write("far/deeper.glsl", "#define SIZE N\n")
    work.write("other/size.glsl", "#define SIZE 9\n")
    options = ["-Inear", "-Ifar", "-DN=2"]
    assert packed_size(work, *options) == 2
    assert packed_size(work, "-Inear", "-Ifar", "-DN=3") == 3
    assert packed_size(work, "-Iother", "-Ifar", "-DN=2") == 9

    work.write("far/deeper.glsl", "#define SIZE 4\n")
    assert packed_size(work, *options) == 4
    work.write("near/size.glsl", "#define SIZE 5\n")
    assert packed_size(work, *options) == 5
    beside = work.write("size.glsl", "#define SIZE 6\n")
    assert packed_size(work, *options) == 6
    beside.unlink()
    assert packed_size(work, *options) == 5


def test_another_build_of_the_compiler_is_not_served_this_ones_results(work):
    if not shutil.which("ldd"):
        pytest.skip("finding the compiler's library takes ldd")
    work.run()
    listing = work.call(work.binary, program="ldd").stdout
    library = Path(re.search(r"libhalyard_compiler\S* => (.*) \(", listing)[1])
    (work.folder / library.name).write_bytes(library.read_bytes() + b"\0")
    work.environment["LD_PRELOAD"] = f"./{library.name}"
    assert hits(work) == (False, True)
    assert hits(work) == (True, True)
