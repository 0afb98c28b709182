"""Tests of examples/llm, which need its environment: `./dev test-llm` runs them."""

import os
import sys
from pathlib import Path

import halyard
import pytest

os.environ["HF_HUB_OFFLINE"] = "1"
sys.path.append(str(Path(__file__).resolve().parents[2] / "examples" / "llm"))


@pytest.fixture(scope="session")
def device():
    return halyard.Device("vulkan")
