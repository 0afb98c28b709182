"""Arrays to buffers and back."""

import array

import halyard
import numpy as np
import pytest
from support import SCALE, refused

GRID = np.arange(24, dtype=np.float32).reshape(4, 6)
RECORD = np.dtype([("a", ">i2"), ("b", "<f4", 2)])


@pytest.mark.parametrize(
    "values",
    [
        GRID,
        GRID.T,
        GRID[::-1, 1::2],
        np.asfortranarray(GRID),
        GRID.astype(">f4"),
        np.broadcast_to(np.float32(3), (2, 5)),
        np.frombuffer(b"\0" + GRID.tobytes(), np.float32, offset=1),
        np.float32(7),
    ],
)
def test_shaders_see_any_array_in_c_order(device, values):
    source, target = device.buffer(values), device.zeros(values.shape)
    device.dispatch(device.kernel(SCALE), [source, target], threads=values.size)
    np.testing.assert_array_equal(target.read(), 2 * values, strict=False)
    assert (source.shape, source.dtype) == (values.shape, np.float32)


@pytest.mark.parametrize("intent", ["device", "upload", "read_back"])
@pytest.mark.parametrize("dtype", ["?", "i1", ">u2", "f2", "i8", ">c8", "M8[s]", RECORD])
def test_every_plain_type_comes_back(device, dtype, intent):
    values = np.arange(5).astype(dtype)
    buffer = device.buffer(values, intent=intent)
    assert buffer.dtype.isnative
    assert (np.asarray(buffer) == values).all()
    buffer[1:3].write(values[3:])
    assert (buffer.read() == values[[0, 3, 4, 3, 4]]).all()


def test_other_sources_of_values(device):
    assert device.buffer(b"\1\2\0").read().tolist() == [1, 2, 0]
    assert device.buffer(array.array("h", [-1, 2])).dtype == np.int16
    assert device.buffer([[1, 2]], "u2").read().tolist() == [[1, 2]]
    assert device.buffer(np.array([0.5]), np.float16).read().tobytes() == b"\0\x38"
    assert device.empty((2, 3), "i2").nbytes == 12


@pytest.mark.parametrize("values", [[1.0], 3, np.array([None]), np.array(["a"]), "text", None])
def test_values_without_a_fixed_type_are_refused(device, values):
    with pytest.raises(TypeError):
        device.buffer(values)


@pytest.mark.parametrize(
    "index",
    [1, -1, np.int64(2), slice(1, 3), slice(-2, 99), slice(3, 1), (2, 3), (1, slice(2, None)), ...],
)
def test_parts_are_those_of_numpy(device, index):
    buffer, expected = device.buffer(GRID), GRID.copy()
    np.testing.assert_array_equal(buffer[index].read(), GRID[index], strict=True)
    buffer[index] = expected[index] = -1
    np.testing.assert_array_equal(buffer.read(), expected)


@pytest.mark.parametrize("index", [4, -5, slice(0, 4, 2), (slice(None), 1), (0, 0, 0)])
def test_parts_are_contiguous_and_inside(device, index):
    with pytest.raises(IndexError):
        device.buffer(GRID)[index]


def test_views_and_shapes_share_memory(device):
    buffer = device.buffer(GRID)
    np.testing.assert_array_equal(buffer.view("u1").read(), GRID.view("u1"), strict=True)
    np.testing.assert_array_equal(buffer.reshape(-1, 8)[1].read(), np.arange(8, 16))
    with refused("invalid_argument", "24 elements"):
        buffer.reshape(5, -1)
    with refused("invalid_argument", "rows of 24 bytes"):
        buffer.view(np.complex128)


def test_reading_into_an_array(device):
    buffer = device.buffer(GRID)
    for out in np.zeros((4, 6), "f4"), np.zeros((6, 4), ">f8").T:
        assert buffer.read(out) is out
        np.testing.assert_array_equal(out, GRID)
    with refused("invalid_argument", "(24,)"):
        buffer.read(np.zeros(24, "f4"))
    with pytest.raises(ValueError, match="read-only"):
        buffer.read(np.frombuffer(bytes(96), "f4").reshape(4, 6))


def test_bytes_are_taken_as_they_are(device):
    buffer = device.buffer(GRID.tobytes(), np.float32).reshape(4, 6)
    buffer[:2] = bytearray(GRID[2:].tobytes())
    np.testing.assert_array_equal(buffer.read(), GRID[[2, 3, 2, 3]])
    with refused("invalid_argument", "96 bytes, not 24"):
        buffer.write(bytes(24))
    with refused("invalid_argument", "3 bytes"):
        device.buffer(bytes(3), np.float32)


def test_writing_loses_nothing_silently(device):
    buffer = device.zeros(2, np.uint8)
    buffer.write([255, 1])
    with pytest.raises(OverflowError):
        buffer.write(256)
    with pytest.raises(TypeError):
        buffer.write([0.5, 1])
    with refused("invalid_argument", "(3,)"):
        buffer.write([1, 2, 3])
    assert buffer.read().tolist() == [255, 1]


def test_host_memory_is_reached_without_a_submission(device):
    source, target = device.zeros(4, intent="upload"), device.zeros(4, intent="read_back")
    kernel = device.kernel(SCALE)
    before = device.counters["submissions"]
    for value in range(3):
        source.write(value)
        device.dispatch(kernel, [source, target], groups=1)
        assert target.read().tolist() == [2 * value] * 4
    assert device.counters["submissions"] == before + 3


def test_bad_sizes_and_names(device):
    with refused("invalid_argument", "negative"):
        device.zeros((-1, -4))
    with refused("invalid_argument", "size has to be from 0"):
        device.zeros((1 << 40, 1 << 40))
    with refused("limit_exceeded", '"huge"'):
        device.empty(1 << 58, label="huge")
    with refused("invalid_argument", "'device', 'upload', 'read_back'"):
        device.zeros(1, intent="host")
    with pytest.raises(TypeError, match="shape"):
        device.zeros(1.5)
    with pytest.raises(TypeError, match="label has to be a string"):
        device.zeros(1, label=1)


def test_the_cpu_device_takes_the_same_calls():
    cpu = halyard.Device("cpu")
    buffer, graph = cpu.buffer(GRID), halyard.Graph()
    graph.copy(buffer[0], buffer[3])
    cpu.submit(graph)
    np.testing.assert_array_equal(buffer.read(), GRID[[0, 1, 2, 0]])
