"""`halyard devices` and `halyard demo`, with and without a driver."""

import json
import re

import pytest


@pytest.fixture
def devices(work):
    listed = json.loads(work.call("devices", "--json").stdout)["devices"]
    assert listed
    return listed


@pytest.fixture
def driverless(work):
    work.environment.pop("VK_ADD_DRIVER_FILES", None)
    work.environment["VK_DRIVER_FILES"] = str(work.folder / "no-driver.json")
    return work


def test_listing_meets_the_minimums_of_vulkan(devices):
    on_vulkan = [device for device in devices if device["backend"] == "vulkan"]
    assert on_vulkan
    for device in on_vulkan:
        assert device["limits"]["max_push_size"] >= 128
        assert min(device["limits"]["max_groups"]) >= 65535
        assert "subgroup-basic" in device["capabilities"]
        assert device["robustness"] in {"buffer", "range"}
        assert device["unified_memory"] or device["kind"] != "cpu"
        assert any(heap["device_local"] and heap["budget"] > 0 for heap in device["heaps"])


def test_text_says_what_json_says(work, devices):
    text = work.call("devices").stdout
    for device in devices:
        assert f"{device['backend']}:{device['index']}  {device['name']}\n" in text
        assert device["vendor"] in text
        assert {*device["capabilities"], *device["limits"]} <= set(text.split())
        assert set(device["formats"]) <= set(text.split())


def test_graphics_limits_and_formats_are_listed_where_a_device_draws(devices):
    vulkan = next(device for device in devices if device["backend"] == "vulkan")
    assert vulkan["limits"]["max_texture_size"] >= 4096
    assert vulkan["limits"]["max_color_targets"] >= 4
    usual = vulkan["formats"]["rgba8unorm"]
    assert all(usual[use] for use in ["sampled", "filterable", "storage", "target", "blendable"])
    assert {1, 4} <= set(usual["samples"])
    assert not vulkan["formats"]["r32uint"]["blendable"]
    cpu = next(device for device in devices if device["backend"] == "cpu")
    assert (cpu["formats"], cpu["limits"]["max_texture_size"]) == ({}, 0)


def test_first_device_is_the_default(work, devices):
    assert work.report()["device"].items() <= devices[0].items()


def test_required_subgroup_size_reaches_the_shader(work, devices):
    work.shader(
        "size",
        """#version 450
        #extension GL_KHR_shader_subgroup_basic : require
        layout(local_size_x = 128) in;
        layout(binding = 0) buffer Y { uint y[]; };
        void main() { atomicMax(y[0], gl_SubgroupSize); }""",
    )
    for limit in "min_subgroup_size", "max_subgroup_size":
        size = devices[0]["limits"][limit]
        work.commands[0] = {"dispatch": "size", "groups": [1], "bind": ["y"], "subgroup_size": size}
        assert work.result()[0] == size


def test_unavailable_backend_is_listed_with_its_reason(driverless):
    listing = json.loads(driverless.call("devices", "--json").stdout)
    assert [device["backend"] for device in listing["devices"]] == ["cpu"]
    (vulkan,) = listing["unavailable"]
    assert (vulkan["backend"], vulkan["error"]["code"]) == ("vulkan", "unavailable")
    assert (
        f"vulkan is unavailable: {vulkan['error']['message']}" in driverless.call("devices").stdout
    )


def test_lack_of_a_driver_is_not_bad_input(driverless):
    assert "vulkan" in driverless.run(status=1).stderr.lower()
    assert "vulkan" in driverless.call("demo", status=1).stderr.lower()


def test_demo_checks_its_results_and_replays(work, devices):
    text = work.call("demo", "--validate").stdout
    assert devices[0]["name"] in text
    assert "equal to the CPU's results" in text
    assert "GMAC/s" in text
    assert "dispatches 8, barriers 7" in text
    submissions, recordings = re.search(r"submissions (\d+), recordings (\d+)", text).groups()
    assert int(recordings) <= 2 < int(submissions)
