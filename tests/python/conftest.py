"""Tests of the `halyard` module. The device is validated, and an error from that is a failure."""

import os

import halyard
import pytest


@pytest.fixture(scope="session", autouse=True)
def private_cache(tmp_path_factory):
    os.environ["XDG_CACHE_HOME"] = str(tmp_path_factory.mktemp("cache"))


@pytest.fixture(scope="session")
def shared_device(private_cache):
    return halyard.Device("vulkan", validate=True)


@pytest.fixture
def device(shared_device, capfd):
    yield shared_device
    shared_device.wait()
    assert "halyard: error" not in capfd.readouterr().err
