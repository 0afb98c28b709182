"""Arrays of other libraries, by DLPack."""

import halyard
import numpy as np
import pytest

DOUBLE = """#version 460
layout(local_size_x = 6) in;
layout(binding = 0) readonly buffer X { float x[]; };
layout(binding = 1) writeonly buffer Y { float y[]; };
void main() { y[gl_LocalInvocationIndex] = 2 * x[gl_LocalInvocationIndex]; }
"""
VALUES = np.arange(6, dtype=np.float32).reshape(2, 3)


class Foreign:
    """It has nothing of NumPy's protocols. On a GPU, it gives its memory only as a host copy."""

    def __init__(self, array, on_gpu=False):
        self._array, self._on_gpu = array, on_gpu

    def __dlpack_device__(self):
        return (2, 0) if self._on_gpu else (1, 0)

    def __dlpack__(self, **options):
        assert not self._on_gpu or options["dl_device"] == (1, 0)
        return self._array.__dlpack__(**options)


@pytest.mark.parametrize("on_gpu", [False, True])
def test_a_tensor_serves_as_an_array(device, on_gpu):
    tensor = Foreign(VALUES.T, on_gpu)
    y = device.buffer(tensor)
    assert (y.dtype, y.read().tolist()) == (np.float32, VALUES.T.tolist())
    device.dispatch(device.kernel(DOUBLE), [tensor, y], groups=1)
    assert y.read().tolist() == (2 * VALUES.T).tolist()
    y.write(tensor)
    assert y.read().tolist() == VALUES.T.tolist()
    texture = device.texture(tensor)
    assert texture.read().tolist() == VALUES.T.tolist()
    texture.write(Foreign(VALUES.T + 1, on_gpu))
    assert texture.read().tolist() == (VALUES.T + 1).tolist()
    sized = device.texture(tensor, format="r32float")
    assert sized.read().tolist() == VALUES.T.tolist()


def test_its_type_is_checked(device):
    with pytest.raises(halyard.Error, match="float64"):
        device.dispatch(device.kernel(DOUBLE), [Foreign(np.zeros(6)), device.zeros(6)], groups=1)
    with pytest.raises(TypeError, match="cannot take a Foreign"):
        device.buffer(Foreign(np.zeros(2, "datetime64[s]")))


def test_buffers_and_textures_are_exported_as_copies(device):
    for it in (device.buffer(VALUES), device.texture(VALUES)):
        assert np.from_dlpack(it).tolist() == VALUES.tolist()
        with pytest.raises(BufferError, match="without a copy"):
            np.from_dlpack(it, copy=False)
