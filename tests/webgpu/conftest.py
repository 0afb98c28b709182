"""wgpu-py runs on Halyard in this process, under the Vulkan validation layer."""

import logging
import os

import pytest

os.environ |= {"WGPU_LIB_PATH": os.environ["HALYARD_WEBGPU_LIBRARY"], "HALYARD_VALIDATE": "1"}

from gpu import Gpu


@pytest.fixture(scope="session")
def shared_gpu():
    return Gpu()


@pytest.fixture
def gpu(shared_gpu, caplog):
    yield shared_gpu
    logged = caplog.get_records("call")
    assert [it.getMessage() for it in logged if it.levelno >= logging.WARNING] == []
