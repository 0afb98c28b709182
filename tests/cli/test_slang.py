"""HLSL and Slang, from the source to its results on the device."""

import os
import shutil
import subprocess

import pytest

HEAD = """StructuredBuffer<int> x : register(t0);
RWStructuredBuffer<int> y : register(u0);
"""
MAIN = "[numthreads(4, 1, 1)] void main(uint i : SV_GroupIndex)"


@pytest.fixture(autouse=True)
def slangc():
    if not shutil.which("slangc") and not os.environ.get("CI"):
        pytest.skip("HLSL and Slang need slangc on PATH")


def use(work, body, head=""):
    work.shader("add", f"{head}\n{HEAD}{MAIN} {{ {body} }}", "hlsl")
    work.dispatch.update(groups=[1], bind={"x": "x", "y": "y"}, push=[])


def test_a_packed_dot_product_has_a_native_and_a_portable_variant(work):
    use(work, "y[i] = dot4add_i8packed(uint(x[i]) | 0xFF00, 0x0302, 100);")
    for options, variant in ([], "native-dot"), (["--disable", "packed-dot"], "portable-dot"):
        assert work.result(*options).tolist() == [99, 101, 103, 105]
        assert work.report(*options)["shaders"]["add"]["entry_points"]["add"]["variant"] == variant


def test_includes_and_defines_count_despite_the_cache(work):
    use(work, "y[i] = x[i] * FACTOR + OFFSET;", '#include "factor.hlsli"')
    work.shaders["add"] = "add.hyb"

    def first_result(offset):
        work.call("pack", "add.hlsl", "-I", "my lib", "-D", f"OFFSET={offset}", "-o", "add.hyb")
        return work.result()[0]

    work.write("my lib/factor.hlsli", "#define FACTOR 2")
    assert [first_result(0), first_result(10)] == [2, 12]
    work.write("my lib/factor.hlsli", "#define FACTOR 3")
    assert first_result(10) == 13
    work.write("factor.hlsli", "#define FACTOR 4")
    assert first_result(10) == 14


def test_a_cached_source_starts_no_process_and_still_warns(work):
    wrapper = work.write("slangc", f'#!/bin/sh\necho >>ran\nexec "{shutil.which("slangc")}" "$@"')
    wrapper.chmod(0o755)
    work.environment["HALYARD_SLANGC"] = str(wrapper)
    use(work, "y[i] = x[i] * 1.5;")
    for _ in range(2):
        assert "halyard: warning: add.hlsl:4:" in work.run().stderr
    assert (work.folder / "ran").read_text() == "\n"


def test_a_slang_module_has_imports_parameters_and_several_entry_points(work):
    work.write(
        "maths.slang", "module maths; public T twice<T : IArithmetic>(T a) { return a + a; }"
    )
    work.shader(
        "add",
        """import maths;
        [shader("compute")] [numthreads(4, 1, 1)]
        void fill(uint i : SV_GroupIndex, uniform int amount, uniform RWStructuredBuffer<int> y) {
          y[i] = amount + int(i);
          if (i == 3) printf("last %d\\n", y[i]);
        }
        [shader("compute")] [numthreads(4, 1, 1)]
        void redouble(uint i : SV_GroupIndex, uniform RWStructuredBuffer<int> z) {
          z[i] = twice(z[i]);
        }
        """,
        "slang",
    )
    common = {"dispatch": "add", "groups": [1]}
    work.commands[:] = [
        common | {"entry": "fill", "bind": {"y": "y"}, "push": {"amount": 5}},
        common | {"entry": "redouble", "bind": {"z": "y"}},
    ]
    assert work.result().tolist() == [10, 12, 14, 16]
    assert work.run().stdout.startswith("last 8\n")


def test_stages_come_from_attributes_options_or_the_files_name(work):
    corner = "float4 {}(uint i : SV_VertexID) : SV_Position {{ return float4(i, 0, 0, 1); }}\n"
    paint = '[shader("pixel")] float4 paint() : SV_Target { return 1; }'
    work.write("lit.hlsl", corner.format("corner") + paint)
    work.write("flat.vert.hlsl", corner.format("main"))

    def stages(*arguments):
        work.call("pack", *arguments, "-o", "out.hyb")
        return {name: it["stage"] for name, it in work.inspect("out.hyb").items()}

    assert stages("lit.hlsl", "flat.vert.hlsl") == {"paint": "fragment", "flat": "vertex"}
    assert stages("lit.hlsl", "--entry", "corner:vertex") == {"corner": "vertex"}
    work.write("bare.hlsl", corner.format("corner"))
    assert '[shader("vertex")]' in work.call("pack", "bare.hlsl", "-o", "b.hyb", status=2).stderr


def test_an_error_has_the_sources_own_name_and_line(work):
    use(work, "y[i] = nowhere;")
    text = (work.folder / "add.hlsl").read_text()
    (work.folder / "add.hlsl").write_bytes(text.replace("\n", "\r\n").encode("utf-16"))
    assert "shaders.add: add.hlsl:4:66: undefined identifier 'nowhere'" in work.refusal()


def test_a_missing_compiler_says_where_to_get_one(work):
    use(work, "y[i] = 1;")
    work.environment["PATH"] = str(work.folder)
    assert "put slangc on PATH" in work.run(status=1).stderr


def test_the_cache_follows_the_working_folder_and_links(work):
    def packed(folder):
        subprocess.run(
            [work.binary, "pack", "add.hlsl", "-o", "add.hyb"],
            cwd=work.folder / folder,
            env=work.environment,
            check=True,
        )
        return (work.folder / folder / "add.hyb").read_bytes()

    for folder, value in ("a", 1), ("b", 2):
        work.write(f"{folder}/add.hlsl", f'#include "link.hlsli"\n{HEAD}{MAIN} {{ y[i] = V; }}')
        work.write(f"{folder}/v.hlsli", f"#define V {value}")
        (work.folder / folder / "link.hlsli").symlink_to("v.hlsli")
    assert packed("a") != packed("b")
    (work.folder / "a/link.hlsli").unlink()
    (work.folder / "a/link.hlsli").symlink_to("../b/v.hlsli")
    assert packed("a") == packed("b")


def test_bindings_have_the_numbers_that_the_source_gives(work):
    work.write(
        "every.hlsl",
        """// There is no main() here.
        RWStructuredBuffer<int> y : register(u0);
        StructuredBuffer<int> unused : register(t0);
        StructuredBuffer<int> a, b;
        RWStructuredBuffer<int> c;
        StructuredBuffer<int> d : register(t3, space1);
        [[vk::binding(7, 2)]] StructuredBuffer<int> e : register(t4);
        [numthreads(1, 1, 1)]
        void every() { y[0] = a[0] + b[0] + c[0] + d[0] + e[0]; printf("!"); }""",
    )
    assert work.call("pack", "every.hlsl", "--entry", "every", "-o", "every.hyb").stderr == ""
    bindings = work.inspect("every.hyb")["every"]["bindings"]
    assert [(it["names"][0], it["set"], it["binding"]) for it in bindings] == [
        ("y", 0, 0),
        ("a", 0, 1),
        ("b", 0, 2),
        ("c", 0, 3),
        ("d", 1, 3),
        ("e", 2, 7),
    ]
    assert "unused" not in bindings[0]["names"]
