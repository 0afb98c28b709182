"""Kernels and checks that several files use."""

import re
from contextlib import contextmanager

import halyard
import pytest

SCALE = """#version 460
layout(local_size_x = 8) in;
layout(constant_id = 3) const float factor = 2;
layout(binding = 0) readonly buffer Source { float source[]; };
layout(binding = 1) writeonly buffer Target { float target[]; };
void main() {
  const uint i = gl_GlobalInvocationID.x;
  if (i < target.length()) target[i] = source[i] * factor;
}
"""


@contextmanager
def refused(code, text=""):
    with pytest.raises(halyard.Error, match=re.escape(text) if text else None) as caught:
        yield
    assert caught.value.code == code
