"""C++ and CUDA kernels: packing them, and running jobs that list them."""

import json
import platform
import subprocess

import pytest

ADD_CPP = """#include <halyard/cpu_kernel.h>
#ifndef EXTRA
#define EXTRA 0
#endif
HALYARD_CPU_KERNEL void add(const HalyardCpuDispatch* d, uint64_t first, uint64_t end, void*) {
  for (uint64_t i = first; i < end; ++i) {
    ((int*)d->bindings[1].data)[i] +=
        ((int*)d->bindings[0].data)[i] * (int)d->constants[0] + *(const int*)d->push + EXTRA;
  }
}
"""
# Its helper has internal linkage, for which nvcc makes up a name.
ADD_CU = """#include <halyard/cuda_kernel.h>
namespace { __device__ __noinline__ int product(int a, int b) { return a * b; } }
extern "C" __global__ void add(halyard::cuda::Binding<int> x, int* y, int amount, int times) {
  y[blockIdx.x] += product(x[blockIdx.x], times) + amount;
}
"""
LEAVES_A_MARK = """#include <stdio.h>
__attribute__((constructor)) static void mark() { fclose(fopen("loaded", "w")); }
"""
INTERFACE = {
    "name": "add",
    "bindings": [
        {"kind": "storage_buffer", "access": "read", "binding": 0},
        {"kind": "storage_buffer", "access": "read_write", "binding": 1},
    ],
    "push_size": 4,
    "push_members": [{"name": "amount", "type": "int32", "offsets": [0]}],
    "constants": [{"name": "times", "id": 0, "type": "int32", "default_bits": 2}],
}


def pack(work, *arguments, status=0):
    """Packs add.comp with the arguments into the job's shader, and returns standard error."""
    work.shaders["add"] = "add.hyb"
    return work.call("pack", "add.comp", "-o", "add.hyb", *arguments, status=status).stderr


def on_cpu(work, *options):
    return work.result("--device", "cpu", *options).tolist()


def variants(work):
    return [
        (each["format"], each["capabilities"])
        for each in work.inspect("add.hyb")["add"]["variants"]
    ]


def test_one_bundle_runs_on_vulkan_and_the_cpu_with_no_compiler(work):
    work.write("add.cpp", ADD_CPP)
    pack(work, "add.cpp")
    work.environment["CXX"] = "absent"
    assert on_cpu(work) == work.result().tolist() == [11, 12, 13, 14]


def test_an_interface_file_stands_in_for_a_shader(work):
    work.write("add.cpp", ADD_CPP)
    work.write("add.json", json.dumps({"entry_points": [INTERFACE]}))
    work.shaders["add"] = ["add.cpp", "add.json"]
    assert on_cpu(work) == [12, 14, 16, 18]
    work.call("pack", "add.cpp", "add.json", "-o", "add.hyb", "--depfile", "add.d")
    assert "add.json" in (work.folder / "add.d").read_text()


def test_kernels_of_one_source_share_its_code(work):
    work.write("other.comp", "#version 450\nlayout(local_size_x = 1) in;\nvoid main() {}")
    work.write("both.cpp", ADD_CPP + "HALYARD_CPU_KERNEL void other() {}\nvoid helper() {}")
    pack(work, "both.cpp", "other.comp")
    assert [entry["variants"][-1]["symbol"] for entry in work.inspect("add.hyb").values()] == [
        "add",
        "other",
    ]
    assert (work.folder / "add.hyb").read_bytes().count(b"\x7fELF") == 1


@pytest.mark.skipif(platform.machine() != "x86_64", reason="its targets are x86's")
def test_a_kernel_may_have_clones_for_other_processors(work):
    clones = 'HALYARD_CPU_KERNEL __attribute__((target_clones("avx2", "default")))'
    pack(work, work.write("add.cpp", ADD_CPP.replace("HALYARD_CPU_KERNEL", clones)).name)
    assert on_cpu(work) == [11, 12, 13, 14]


def test_a_librarys_own_cuda_kernels_are_passed_over(work, nvcc):
    pack(work, work.write("add.cu", ADD_CU + "__global__ void of_a_library() {}").name)
    assert variants(work)[-1][0] == "ptx"


def test_defines_includes_and_flags_reach_the_compiler(work):
    work.write("src/add.cpp", '#include "../near.h"\n#include <far.h>\n' + ADD_CPP)
    work.write("near.h", "#define NEAR 100")
    work.write("a b,c/far.h", "#define EXTRA (NEAR + 1000 + DEFINED + FLAGGED)")
    pack(
        work,
        "src/add.cpp",
        "-I",
        "a b,c",
        "-D",
        "DEFINED=(1, 20)",
        "--cxx-flag=-DFLAGGED=300",
        "--depfile",
        "add.d",
    )
    assert on_cpu(work)[0] == 11 + 1420
    rule = (work.folder / "add.d").read_text()
    assert "near.h" in rule
    assert r"a\ b,c/far.h" in rule
    assert "halyard-folder" not in rule


def test_an_undefined_symbol_is_refused_until_its_library_is_linked(work):
    work.write("add.cpp", 'extern "C" int extra();\n#define EXTRA extra()\n' + ADD_CPP)
    assert "undefined" in pack(work, "add.cpp", status=2)
    for value in (5, 6):
        work.write("extra.cpp", f'extern "C" int extra() {{ return {value}; }}')
        pack(work, "add.cpp", "--link-flag", "extra.cpp")
        assert on_cpu(work)[0] == 11 + value


def test_the_code_can_be_unloaded(work):
    work.write("add.cpp", "HALYARD inline int& count() { static int n; return n; }\n" + ADD_CPP)
    pack(work, "add.cpp", '-DHALYARD=[[gnu::visibility("default")]]', "-DEXTRA=count()++")
    bundle = (work.folder / "add.hyb").read_bytes()
    (work.folder / "add.so").write_bytes(bundle[bundle.index(b"\x7fELF") :])
    symbols = subprocess.check_output(
        ["readelf", "-W", "--dyn-syms", work.folder / "add.so"], text=True
    )
    assert "count" in symbols
    assert "UNIQUE" not in symbols


def test_the_cache_notices_a_changed_or_shadowed_include(work):
    work.write("add.cpp", '#include "extra.h"\n' + ADD_CPP)
    work.write("far/extra.h", "#define EXTRA 100")
    work.environment["CPATH"] = "far"
    work.shaders["add"] = ["add.comp", "add.cpp"]

    def run():
        cached = work.report("--device", "cpu")["shaders"]["add"]["cached"]
        return cached, on_cpu(work)[0]

    assert run() == (False, 111)
    assert run() == (True, 111)
    work.write("far/extra.h", "#define EXTRA 200")
    assert run() == (False, 211)
    work.write("extra.h", "#define EXTRA 300")
    assert run() == (False, 311)


@pytest.mark.parametrize("name", ["-DEXTRA=1", "@list", 'a "b" $HOME,`c`\\'])
def test_a_name_is_only_a_name(work, name):
    work.write("list.cpp", "--no-such-option")
    work.write(f"{name}.cpp", ADD_CPP)
    pack(work, "--", f"{name}.cpp")
    assert on_cpu(work)[0] == 11


@pytest.mark.parametrize(
    ("source", "options", "phrases"),
    [
        ("\n\nint x = y;", [], ["k.cpp:3:", "error"]),
        ('#include "absent.h"', [], ["k.cpp:1:", "absent.h"]),
        ("void add() {}", [], ["k.cpp: it has no kernel", "HALYARD_CPU_KERNEL"]),
        (ADD_CPP.replace("add(", "ad("), [], ["'ad' has no interface", "'add'", "ad.comp"]),
        (ADD_CPP, ["--cxx-flag=--no-such-flag"], ["--no-such-flag"]),
        (ADD_CPP, ["-D", "1x"], ["'1x' is not an identifier"]),
    ],
)
def test_a_mistake_in_cpp_is_named(work, source, options, phrases):
    work.write("k.cpp", source)
    message = pack(work, "k.cpp", *options, status=2)
    assert all(phrase in message for phrase in phrases), message
    assert not (work.folder / "add.hyb").exists()


@pytest.mark.parametrize(("file", "needed"), [("add.cpp", "CXX"), ("add.cu", "nvcc on PATH")])
def test_a_missing_compiler_is_named(work, file, needed):
    work.write(file, "")
    work.environment.pop("CXX", None)
    work.environment["PATH"] = str(work.folder)
    assert needed in pack(work, file, status=1)


def test_native_code_is_compiled_and_run_only_for_the_cpu_by_name(work):
    work.write("add.cpp", LEAVES_A_MARK + ADD_CPP)
    work.write("add.cu", "not CUDA")
    pack(work, "add.cpp")
    work.inspect("add.hyb")
    work.run()
    work.write("my cxx", "#!/bin/sh\ntouch compiled\nexit 1").chmod(0o755)
    work.environment["CXX"] = "./my cxx"
    work.shaders["add"] = ["add.comp", "add.cpp", "add.cu"]
    work.run()
    work.run("--device", "vulkan")
    with_drivers = dict(work.environment)
    work.environment.update(VK_DRIVER_FILES="absent", VK_ADD_DRIVER_FILES="")
    for shader in (work.shaders["add"], "add.hyb"):
        work.shaders["add"] = shader
        work.run(status=1)
    assert not (work.folder / "compiled").exists()
    assert not (work.folder / "loaded").exists()

    work.environment = with_drivers | {"HALYARD_DEVICE": "cpu"}
    work.run()
    assert (work.folder / "loaded").exists()
    work.shaders["add"] = ["add.comp", "add.cpp", "add.cu"]
    work.run(status=1)
    assert (work.folder / "compiled").exists()


def test_a_bundle_with_no_code_for_the_device_says_what_is_needed(work):
    work.write("add.ptx", ".version 7.0\n.target sm_75\n.entry add() { ret; }")
    pack(work, "add.ptx")
    message = work.refusal("--device", "cpu")
    for phrase in ("no code for the cpu backend", "it has spirv, ptx", "takes elf-", "(.cpp)"):
        assert phrase in message


@pytest.mark.parametrize(
    ("shader", "phrase"),
    [
        ([], "shaders.add: the list is empty"),
        ("add.cpp", "state no interface"),
        (["add.comp", "ad.cu"], "ad.cu: no such file"),
        (["add.comp", 3], "shaders.add[1]"),
    ],
)
def test_a_wrong_list_is_refused_on_any_device(work, shader, phrase):
    work.write("add.cpp", ADD_CPP)
    work.shaders["add"] = shader
    assert phrase in work.refusal()


def test_the_report_has_the_format_and_the_workers(work):
    work.write("add.cpp", ADD_CPP)
    work.shaders["add"] = ["add.comp", "add.cpp"]
    report = work.report("--device", "cpu", "--repeat", "5")
    assert report["shaders"]["add"]["entry_points"]["add"]["format"].startswith("elf-")
    assert report["shaders"]["add"]["packed_dot"] == "unknown"
    assert sum(worker["groups"] for worker in report["workers"]) == 5 * 4
    assert report["stats"]["rebinds"] == 0
    assert report["stats"]["recording_nanoseconds"] > 0
    assert work.report()["workers"] == []


def test_equal_input_gives_equal_bytes(work, nvcc):
    folder = "$(touch expanded),`touch expanded`"
    work.write(f"{folder}/file.h", "[[maybe_unused]] static const char* file = __FILE__;")
    work.write(f"{folder}/add.cpp", '#include "file.h"\n#define EXTRA file[first]\n' + ADD_CPP)
    work.write(f"{folder}/{folder}.cu", '#include "file.h"\n' + ADD_CU)
    bundles = []
    for _ in range(2):
        pack(
            work,
            f"{folder}/add.cpp",
            f"{folder}/{folder}.cu",
            "-I",
            folder,
            "--no-cache",
            "--cuda-arch",
            "compute_80,sm_90",
        )
        bundles.append((work.folder / "add.hyb").read_bytes())
    assert bundles[0] == bundles[1]
    assert variants(work)[2:] == [("cubin", ["sm_90"]), ("ptx", ["compute_80"])]
    assert not (work.folder / "expanded").exists()


@pytest.mark.parametrize("target", ["sm_90a", "sm_100"])  # They have different headers.
def test_a_ready_made_cubin_is_read(work, nvcc, target):
    work.write("a.cu", 'extern "C" __global__ void add(int* x, int* y, int amount, int times) {}')
    subprocess.run(["nvcc", "-cubin", f"-arch={target}", "a.cu"], cwd=work.folder, check=True)
    pack(work, "a.cubin")
    assert variants(work)[-1] == ("cubin", [target])
    work.write(
        "add.comp",
        (work.folder / "add.comp").read_text().replace("int amount;", "int amount, more;"),
    )
    assert "4 bytes in parameter 3, which is for the push" in pack(work, "a.cubin", status=2)


@pytest.mark.parametrize(
    ("source", "options", "phrase"),
    [
        ("__global__ void add() {}", [], 'declare it extern "C"'),
        ("\nint x = y;", [], "k.cu(2)"),
        (ADD_CU, ["--cuda-arch", "90"], "'90' is no CUDA architecture"),
    ],
)
def test_a_mistake_in_cuda_is_named(work, nvcc, source, options, phrase):
    work.write("k.cu", source)
    assert phrase in pack(work, "k.cu", *options, status=2)
