"""The options of `halyard run`, and the command line itself."""

import numpy as np
import pytest


def test_contents_carry_over_between_repeats_of_one_recording(work):
    assert work.result("--repeat", "300").tolist() == [3300, 3600, 3900, 4200]
    stats = work.report("--repeat", "010")["stats"]
    assert (stats["submissions"], stats["recordings"], stats["dispatches"]) == (10, 1, 1)


@pytest.mark.parametrize("count", ["0", "-1", "1.5", "ten", str(2**64)])
def test_repeat_takes_a_positive_whole_number(work, count):
    assert f'--repeat: expected a whole number of at least 1, found "{count}"' in work.refusal(
        f"--repeat={count}"
    )


def test_input_takes_any_layout_of_the_declared_dtype_and_size(work):
    np.save(work.folder / "other.npy", np.array([[5, 6], [7, 8]], ">i4", order="F"))
    assert work.result("--input", "x=other.npy").tolist() == [15, 16, 17, 18]


@pytest.mark.parametrize(
    ("assignment", "cause"),
    [
        ("x=floats.npy", "holds float32 [4], but the buffer is declared as int32 [4]: the dtypes"),
        ("x=long.npy", "holds int32 [5], but the buffer is declared as int32 [4]: the sizes"),
        ("x=absent.npy", "absent.npy: cannot be read"),
        ("X=long.npy", 'unknown input "X"; did you mean "x"?'),
        ("y=long.npy", 'buffers.y: its role is not "input"'),
        ("long.npy", "expected NAME=FILE.npy"),
        ("x=", "expected NAME=FILE.npy"),
    ],
)
def test_unfit_input(work, assignment, cause):
    np.save(work.folder / "floats.npy", np.zeros(4, np.float32))
    np.save(work.folder / "long.npy", np.zeros(5, np.int32))
    message = work.refusal("--input", assignment)
    assert f"--input {assignment}: " in message
    assert cause in message


def test_input_given_twice(work):
    np.save(work.folder / "a.npy", np.zeros(4, np.int32))
    assert "given twice" in work.refusal("--input", "x=a.npy", "--input", "x=a.npy")


def test_disable_comes_from_the_option_or_else_the_environment(work):
    work.buffers["z"] = work.buffers["y"]
    work.commands[:] = [work.dispatch | {"bind": ["x", target]} for target in "yyzz"]
    assert work.report()["stats"]["barriers"] == 1
    assert work.report("--disable", "planner,reorder")["stats"]["barriers"] == 2
    work.environment["HALYARD_DISABLE"] = "planner,reorder"
    assert work.report()["stats"]["barriers"] == 2
    assert work.report("--disable", "")["stats"]["barriers"] == 1


def test_unknown_name_to_disable(work):
    work.environment["HALYARD_DISABLE"] = "reorderr"
    message = work.refusal("--device", "vulkan")
    assert "HALYARD_DISABLE" in message
    assert "reorderr" in message


@pytest.mark.parametrize("name", ["metal", "vulkan:99", "vulkan:first"])
def test_device_comes_from_the_option_or_else_the_environment(work, name):
    work.environment["HALYARD_DEVICE"] = name
    message = work.refusal()
    assert "HALYARD_DEVICE" in message
    assert name in message
    assert work.report("--device", "vulkan:0")["device"]["index"] == 0


def test_report_says_which_shaders_use_packed_dot_products(work):
    work.shader(
        "dot",
        """#version 450
        #extension GL_EXT_integer_dot_product : require
        layout(binding = 0) buffer Y { int y[]; };
        void main() { y[0] = dotPacked4x8EXT(y[1], y[2]); }""",
    )
    work.commands.append({"dispatch": "dot", "groups": [1], "bind": ["y"]})
    report = work.report()
    paths = {name: shader["packed_dot"] for name, shader in report["shaders"].items()}
    assert paths == {"add": "unused", "dot": "native"}
    assert report["device"]["backend"] == "vulkan"
    counts = {"dispatches": 2, "draws": 0, "barriers": 1, "pipeline_binds": 2}
    assert counts.items() <= report["stats"].items()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([], "SUBCOMMAND"),
        (["devcies"], 'unknown command "devcies"; did you mean "devices"?'),
        (["run"], "JOB is required"),
        (["run", ""], "JOB: the path is empty"),
        (["run", "a.json", "b.json"], 'unexpected argument "b.json"'),
        (["run", "a.json", "--reprot=r.json"], 'did you mean "--report"?'),
        (["run", "a.json", "--out"], "--out"),
        (["run", "a.json", "--out", ""], "--out: the path is empty"),
    ],
)
def test_misuse(work, arguments, message):
    assert message in work.call(*arguments, status=2).stderr


def test_help_and_version(work):
    assert "--validate" in work.call("run", "--help").stdout
    assert work.call("--version").stdout.startswith("halyard 0.")


def test_time_reports_medians_and_submits_no_more_often(work):
    assert "times" not in work.report()
    report = work.report("--time", "--repeat", "3")
    assert report["stats"]["submissions"] == 3
    assert 0 < report["times"]["host_nanoseconds"] <= report["times"]["wall_nanoseconds"]
    assert np.load(work.folder / "out/y.npy").tolist() == [33, 36, 39, 42]
