"""`halyard pack` and `halyard inspect`."""

import json
import struct

import pytest

SIZED = """#version 450
#include "size.glsl"
layout(local_size_x = SIZE, local_size_y = DEPTH) in;
void main() {}
"""


def refusal(work, *arguments):
    return work.call("pack", *arguments, status=2).stderr


def test_bundle_runs_without_its_sources(work):
    work.write("corner.vert", "#version 450\nvoid main() { gl_Position = vec4(0); }")
    assert work.call("pack", "add.comp", "corner.vert", "-o", "new/all.hyb").stdout == ""
    (work.folder / "add.comp").unlink()
    work.shaders["add"] = "new/all.hyb"
    work.dispatch["entry"] = "add"
    assert work.result().tolist() == [11, 12, 13, 14]

    work.dispatch["entry"] = "corner"
    assert '"corner" is not a compute shader' in work.refusal()
    work.dispatch["entry"] = "ad"
    assert 'unknown entry point "ad"; did you mean "add"?' in work.refusal()
    work.dispatch.update(entry="add", bind={"source": "x"})
    assert 'the shader uses "target" (set 0, binding 1)' in work.refusal()
    work.dispatch["bind"] = ["x", {"sampler": "linear"}]
    assert 'commands[0].bind[1]: "target" (set 0, binding 1) is a storage_buffer' in work.refusal()


def test_includes_defines_and_the_depfile(work):
    work.write("sized.comp", SIZED)
    work.write("a b#$/size.glsl", "#define SIZE (2 * WIDTH)\n")
    options = ["-Ia b#$", "-D", "WIDTH=3", "-DDEPTH", "--depfile", "deps"]
    for _ in "compiled", "cached":
        work.call("pack", *options, "sized.comp", "-o", "my out.hyb")
        assert work.inspect("my out.hyb")["sized"]["group_size"] == [6, 1, 1]
        assert (work.folder / "deps").read_text().split(" \\\n  ") == [
            r"my\ out.hyb:",
            f"{work.folder}/sized.comp",
            f"{work.folder}/a\\ b\\#$$/size.glsl\n",
        ]


def test_endings_may_be_in_capitals(work):
    (work.folder / "add.comp").rename(work.folder / "ADD.COMP")
    work.call("pack", "ADD.COMP", "-o", "ADD.HYB")
    work.shaders["add"] = "ADD.HYB"
    assert work.result().tolist() == [11, 12, 13, 14]


def test_failure_leaves_the_outputs_as_they_were(work):
    old = [work.write(name, "old") for name in ("out.hyb", "out.d")]
    work.write("bad.comp", "#version 450\n\nvoid main() { x; }")
    message = refusal(work, "add.comp", "bad.comp", "-o", "out.hyb", "--depfile", "out.d")
    assert message.startswith("halyard: bad.comp:3: ")
    assert [path.read_text() for path in old] == ["old", "old"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["-o", "x.hyb"], "no sources"),
        (["add.comp"], "--output is required"),
        (["add.comp", "-o", "./add.comp"], "is an input, and would be overwritten"),
        (["add.comp", "-o", "x.hyb", "--depfile", "add.comp"], "is an input"),
        (["none.comp", "-o", "x.hyb"], "none.comp: no such file"),
        (["add.metal", "-o", "x.hyb"], "unknown language"),
        (["add.geom", "-o", "x.hyb"], "add.geom: geometry shaders are not supported"),
        (["add.TESE", "-o", "x.hyb"], "tessellation shaders are not supported"),
        (["add.rchit", "-o", "x.hyb"], "ray tracing shaders are not supported"),
        (["add.comp", "-o", "x.hyb", "-D", "1=2"], "not an identifier"),
        (["add.comp", "-o", "x.hyb", "--override", "a=1,b=2"], "expected NAME=VALUE"),
        (["add.comp", "-o", "x.cpp", "--embed", "a::"], "expected a C++ name"),
        (["-o", "x.hyb", "--payload", "add.comp", "fromat=msl"], 'did you mean "format"?'),
        (["-o", "x.hyb", "--payload", "add.comp", "msl"], "expected KEY=VALUE"),
        (["-o", "x.hyb", "--payload", "add.comp", "format=msl"], "or state its interface"),
    ],
)
def test_mistakes_are_named(work, arguments, message):
    assert message in refusal(work, *arguments)


def test_unknown_format_is_skipped_by_the_device(work):
    work.write("add.metal", "kernel void go() {}")
    payload = ["--payload", "add.metal", "format=msl,symbol=go,needs=int8,needs=apple9"]
    work.call("pack", *payload, "add.comp", "-o", "add.hyb")
    assert work.inspect("add.hyb")["add"]["variants"][0] == {
        "name": "add.metal",
        "format": "msl",
        "size": 19,
        "symbol": "go",
        "capabilities": ["int8", "apple9"],
    }
    work.shaders["add"] = "add.hyb"
    chosen = work.report()["shaders"]["add"]["entry_points"]["add"]
    assert chosen["variant"] == "default"
    assert "format msl" in chosen["reason"]


def test_what_inspect_prints_serves_as_an_interface(work):
    work.shader(
        "tile",
        """#version 450
        layout(local_size_x_id = 3) in;
        layout(push_constant) uniform Push { vec2 at; };
        layout(set = 2, binding = 1) uniform U { float u; };
        shared float tile[gl_WorkGroupSize.x];
        void main() { tile[0] = u + at.x; }""",
    )
    work.call("pack", "add.comp", "tile.comp", "-o", "both.hyb")
    work.write("both.json", work.call("inspect", "both.hyb", "--json").stdout)
    work.write("code.bin", "code")
    settings = "format=acme,interface=both.json"
    assert "choose one" in refusal(work, "--payload", "code.bin", settings, "-o", "alone.hyb")
    for name, entry in work.inspect("both.hyb").items():
        work.call("pack", "--payload", "code.bin", f"{settings},entry={name}", "-o", "alone.hyb")
        no_code = {"variants": [], "timed_variants": []}
        assert work.inspect("alone.hyb")[name] | no_code == entry | no_code

    work.shaders["add"] = "alone.hyb"
    work.dispatch.update(bind=[{"buffer": "x", "view": "float32"}], push=[[0, 0]])
    assert "acme" in work.refusal()


def test_interface_mistakes_are_placed(work):
    binding = {"kind": "storage_buffer", "access": "wirte", "binding": 0}
    work.write("i.json", json.dumps({"entry_points": [{"name": "a", "bindings": [binding]}]}))
    message = refusal(work, "--payload", "add.comp", "format=x,interface=i.json", "-o", "x.hyb")
    assert 'i.json: entry_points[0].bindings[0].access: unknown access "wirte"' in message


def test_inspect_for_people(work):
    work.call("pack", "add.comp", "-o", "add.hyb")
    lines = [" ".join(line.split()) for line in work.call("inspect", "add.hyb").stdout.splitlines()]
    assert lines[:-2] == [
        "add (compute)",
        "group size 1, 1, 1",
        "binding 0.0 source, items, Source: storage_buffer, read, of int32",
        "binding 0.1 target, Target: storage_buffer, read_write, of int32",
        "push amount: int32 at 0",
        "constant 7 times: int32 = 1",
    ]
    assert lines[-2].startswith("variant default: spirv, ")
    assert lines[-1].startswith("timed variant default: spirv, ")


@pytest.mark.parametrize("order", "<>")
def test_inspect_takes_spirv_of_either_byte_order_as_it_is(work, order):
    work.call("pack", "add.comp", "--no-timed-variants", "-o", "add.hyb")
    packed = work.inspect("add.hyb")["add"]
    bundle = (work.folder / "add.hyb").read_bytes()
    count = packed["variants"][0]["size"] // 4
    words = struct.unpack_from(f"<{count}I", bundle, bundle.index(b"\x03\x02\x23\x07"))
    module = work.folder / "add.bin"
    module.write_bytes(struct.pack(f"{order}{count}I", *words))
    assert work.inspect("add.bin") == {"main": packed | {"name": "main"}}

    module.write_bytes(module.read_bytes()[:-4])
    assert "add.bin: invalid SPIR-V" in work.call("inspect", "add.bin", status=2).stderr
    assert "neither a bundle nor SPIR-V" in work.call("inspect", "add.comp", status=2).stderr


@pytest.mark.parametrize(
    ("options", "path", "variant"),
    [([], "native", "native-dot"), (["--disable", "packed-dot"], "polyfill", "portable-dot")],
)
def test_report_gives_the_dot_product_path_and_why(work, options, path, variant):
    work.shader(
        "dot",
        """#version 450
        #extension GL_EXT_integer_dot_product : require
        layout(binding = 0) buffer Y { int y[]; };
        void main() { y[0] = dotPacked4x8EXT(y[1], y[2]); }""",
    )
    work.commands.append({"dispatch": "dot", "groups": [1], "bind": ["y"]})
    device = json.loads(work.call("devices", "--json").stdout)["devices"][0]
    if path == "native" and "packed-dot" not in device["capabilities"]:
        pytest.skip("the device lacks packed-dot")

    shaders = work.report(*options)["shaders"]
    assert shaders["add"]["packed_dot"] == "unused"
    assert shaders["dot"]["packed_dot"] == path
    assert shaders["dot"]["packed_dot_accelerated"] == (
        path == "native" and "packed-dot-accelerated" in device["capabilities"]
    )
    chosen = shaders["dot"]["entry_points"]["dot"]
    assert chosen["variant"] == variant
    assert ("needs packed-dot" in chosen["reason"]) == (path == "polyfill")


def test_timed_variants_can_be_left_out(work):
    def timed(*arguments):
        work.call("pack", *arguments, "--cache", "cache", "-o", "new.hyb")
        (work.folder / "new.hyb").replace(work.folder / "add.hyb")
        return [each["name"] for each in work.inspect("add.hyb")["add"]["timed_variants"]]

    assert timed("add.comp", "--no-timed-variants") == []
    assert timed("add.comp") == ["default"]
    assert timed("add.hyb") == ["default"]
    assert timed("add.hyb", "--no-timed-variants") == []
