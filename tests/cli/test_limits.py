"""Input that is past a limit, or is no file, is refused by name and in little memory."""

import json
import os
import struct
import subprocess
import zlib

import numpy as np
import pytest
from pictures import png_bytes

MIB = 1 << 20
# Each case would take more than this, or never end. It leaves room for a sanitizer and a driver.
MEMORY_CAP = 512 * MIB


def refusal(work, *arguments, cap=MEMORY_CAP):
    """Of the job as it stands, or of other arguments."""
    if not arguments:
        work.write("job.json", json.dumps(work.job))
    with subprocess.Popen(
        [work.binary, *(arguments or ["run", "job.json"])],
        cwd=work.folder,
        env=work.environment,
        stderr=subprocess.PIPE,
        text=True,
    ) as process:
        message = process.stderr.read()
        _, status, usage = os.wait4(process.pid, 0)
    assert os.waitstatus_to_exitcode(status) == 2, message
    assert usage.ru_maxrss * 1024 < cap
    return message


def sparse(work, name, size, start=b""):
    (work.folder / name).write_bytes(start)
    os.truncate(work.folder / name, size)


@pytest.mark.parametrize(
    ("name", "arguments", "mebibytes"),
    [
        ("big.json", ["run"], 64),
        ("big.json", ["pack", "-o", "k.hyb"], 64),
        ("big.comp", ["pack", "-o", "k.hyb"], 64),
        ("big.wgsl", ["pack", "-o", "k.hyb"], 64),
        ("big.cpp", ["pack", "-o", "k.hyb"], 64),
        ("big.spv", ["pack", "-o", "k.hyb"], 1024),
        ("big.hyb", ["inspect"], 1024),
    ],
)
def test_size_of_a_file(work, name, arguments, mebibytes):
    sparse(work, name, mebibytes * MIB + 1)
    assert f"{name}: is over the limit of {mebibytes} MiB" in refusal(work, *arguments, name)


@pytest.mark.parametrize("kind", ["pipe", "device", "folder"])
def test_only_a_regular_file_is_read(work, kind):
    make = {"pipe": os.mkfifo, "device": lambda path: path.symlink_to("/dev/zero")}
    for name in "odd", "odd.comp":
        make.get(kind, os.mkdir)(work.folder / name)
    cause = ": cannot be read: Is a " + ("directory" if kind == "folder" else "pipe or device")
    work.write("includes.comp", '#version 450\n#include "odd"\n')
    assert "odd" + cause in refusal(work, "run", "odd")
    assert "odd" + cause in refusal(work, "inspect", "odd")
    assert "odd" + cause in refusal(work, "pack", "includes.comp", "-o", "k.hyb")
    work.shaders["add"] = "odd.comp"
    assert "odd.comp" + cause in refusal(work)
    work.job["textures"] = {"photo": {"format": "r8unorm", "file": "odd"}}
    assert "odd" + cause in refusal(work)
    work.buffers["x"] = {"file": "odd"}
    assert "odd" + cause in refusal(work)


def numbered(count, value):
    return "{" + ",".join(f'"{index}":{value}' for index in range(count)) + "}"


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: "[" * 65, "nested over 64 deep"),
        (lambda: "[" + "0," * 2**22 + "0]", "over the limit of 4194304 values"),
        (lambda: "\n" * 2**24 + "x", "over the limit of 8388608 line ends and tabs"),
        (lambda: f'{{"commands": ["{"a" * 4097}"]}}', "commands[0]: the string is over the limit"),
        (lambda: f'{{"{"a" * 4097}": 0}}', "a key is over the limit of 4096 bytes"),
        (
            lambda: json.dumps({"commands": [{}, {"draws": [0] * (2**18 - 1)}]}),
            "262145 commands and draws are over the limit of 262144",
        ),
        (
            lambda: f'{{"commands": [], "buffers": {numbered(2**18 + 1, 0)}}}',
            "262145 buffers and textures are over the limit of 262144",
        ),
        (
            lambda: f'{{"commands": [], "shaders": {numbered(2**14 + 1, 0)}}}',
            "16385 shaders are over the limit of 16384",
        ),
    ],
    ids=["depth", "values", "lines", "string", "key", "commands", "buffers", "shaders"],
)
def test_counts_in_a_job(work, make, cause):
    work.write("job.json", make())
    assert cause in refusal(work, "run", "job.json")


def test_push_constants_that_an_interface_claims(work):
    work.write("add.json", json.dumps({"entry_points": [{"name": "add", "push_size": 2**31}]}))
    work.shaders["add"] = "add.json"
    work.commands[:] = [{"dispatch": "add", "groups": [1]}]
    assert "2147483648 bytes of push constants, and the limit is 65536" in refusal(work)


def test_push_constants_of_all_commands_together(work):
    work.write("add.json", json.dumps({"entry_points": [{"name": "add", "push_size": 2**16}]}))
    work.shaders["add"] = "add.json"
    work.commands[:] = [{"dispatch": "add", "groups": [1]}] * 2**15
    message = refusal(work, cap=MEMORY_CAP + 512 * MIB)
    assert "bindings and push constants are over the limit of 512 MiB" in message


def test_length_of_an_arrays_header(work):
    sparse(work, "x.npy", 2**31, b"\x93NUMPY\2\0" + struct.pack("<I", 2**30))
    work.buffers["x"] = {"file": "x.npy"}
    assert "x.npy: has a header over the limit of 64 KiB" in refusal(work)


def test_an_array_too_large_for_the_device_is_not_read(work):
    size = 2**40
    with (work.folder / "x.npy").open("wb") as file:
        header = {"descr": "|u1", "fortran_order": False, "shape": (size,)}
        np.lib.format.write_array_header_1_0(file, header)
        file.truncate(file.tell() + size)
    work.buffers["large"] = {"file": "x.npy"}
    message = refusal(work)
    assert "buffers.large: " in message
    assert "max_buffer_size" in message


@pytest.mark.parametrize(
    ("side", "cause"),
    [(2**31 - 1, "over the limit of 1073741824 in all"), (16384, "too short for 16384 x 16384")],
)
def test_size_that_a_png_claims(work, side, cause):
    contents = bytearray(png_bytes(np.zeros((1, 1, 4), np.uint8)))
    struct.pack_into(">2I", contents, 16, side, side)
    struct.pack_into(">I", contents, 29, zlib.crc32(contents[12:29]))
    (work.folder / "photo.png").write_bytes(contents)
    work.job["textures"] = {"photo": {"format": "rgba8unorm", "file": "photo.png"}}
    assert cause in refusal(work)


@pytest.mark.parametrize(
    ("depth", "times", "padding", "cause"),
    [
        (65, 1, 0, "includes nest too deeply"),
        (40, 2, 0, "over the limit of 16384 files or 64 MiB in all"),
        (10, 2, 4 * MIB, "over the limit of 16384 files or 64 MiB in all"),
    ],
)
def test_includes_that_multiply(work, depth, times, padding, cause):
    work.write("add.comp", '#version 450\n#include "1.glsl"\nvoid main() {}\n')
    for level in range(1, depth):
        work.write(f"{level}.glsl", f'#include "{level + 1}.glsl"\n' * times)
    work.write(f"{depth}.glsl", "//" + " " * padding + "\n")
    assert cause in refusal(work)
