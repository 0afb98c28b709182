"""Arrays come back as NumPy reads them, however they were stored."""

import io

import numpy as np
import pytest

DTYPES = ["?", "i1", "u1", "i2", "u2", "i4", "u4", "i8", "u8", "f2", "f4", "f8", "c8", "c16", "g"]


def encode(array, version=None):
    stream = io.BytesIO()
    np.lib.format.write_array(stream, array, version)
    return stream.getvalue()


def with_header(text, elements=bytes(4)):
    return b"\x93NUMPY\1\0" + len(text).to_bytes(2, "little") + text.encode() + elements


def make_outputs(work, files):
    work.commands.clear()
    for name, contents in files.items():
        (work.folder / f"{name}.npy").write_bytes(contents)
        work.buffers[name] = {"file": f"{name}.npy", "role": "output"}


@pytest.mark.parametrize("version", [(1, 0), (2, 0), (3, 0)])
@pytest.mark.parametrize("order", "CF")
@pytest.mark.parametrize("byte_order", "<>")
def test_every_dtype_in_every_layout(work, version, order, byte_order):
    values = np.random.default_rng(0).integers(0, 100, (2, 3, 1, 5))
    arrays = {}
    for dtype in map(np.dtype, DTYPES):
        source = {"b": values % 2, "c": values + 0.5j}.get(dtype.kind, values)
        arrays[dtype.name] = source.astype(dtype.newbyteorder(byte_order), order=order)
    make_outputs(work, {name: encode(array, version) for name, array in arrays.items()})
    work.run()
    for name, array in arrays.items():
        found = np.load(work.folder / "out" / f"{name}.npy")
        np.testing.assert_array_equal(found, array.astype(name), strict=True)


@pytest.mark.parametrize("shape", [(), (1,), (1,) * 64])
def test_shape_is_kept(work, shape):
    make_outputs(work, {"y": encode(np.full(shape, 7, np.int16))})
    np.testing.assert_array_equal(work.result(), np.full(shape, 7, np.int16), strict=True)


def test_header_from_another_writer(work):
    header = '{"shape":(2L,1L),"fortran_order":False,"descr":"=u2"}'
    make_outputs(work, {"y": with_header(header, b"\1\0\2\0")})
    assert work.result().tolist() == [[1], [2]]


def test_declared_shape_reshapes_a_file(work):
    make_outputs(work, {"y": encode(np.arange(4))})
    work.buffers["y"]["shape"] = [2, 2]
    assert work.result().tolist() == [[0, 1], [2, 3]]
    work.buffers["y"]["dtype"] = "float64"
    assert "y.npy holds int64 [4], but the buffer is declared as float64 [2, 2]" in work.refusal()


def header_with_shape(shape):
    return with_header(f"{{'descr': '<i4', 'fortran_order': False, 'shape': {shape}}}")


@pytest.mark.parametrize(
    ("contents", "cause"),
    [
        (b"1,2,3\n", "is not a .npy file"),
        (b"PK\3\4 an archive", ".npz archive"),
        (b"\x93NUMPY\4\0", "version 4"),
        (b"\x93NUMPY\2\0\xff\xff\xff\xff{", "cut short"),
        (encode(np.array(["text"])), '"<U4" is neither a number nor bool'),
        (encode(np.array([None])), '"|O" is neither a number nor bool'),
        (encode(np.zeros(1, "i4,f4")), "structured dtype"),
        (encode(np.zeros(2)) + b"more", "has 20 bytes after its header, but float64 [2] takes 16"),
        (header_with_shape("(-1,)"), "expected the length of a dimension"),
        (header_with_shape((2**62 + 1,)), "overflows"),
        (header_with_shape((2**40,)), "has 4 bytes after its header"),
        (with_header("{'descr': '<i4', 'shape': (1,)}"), '"fortran_order" is missing'),
        (with_header("{'descr': '<i4"), "expected a string"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_unusable_file(work, contents, cause):
    make_outputs(work, {"y": contents})
    message = work.refusal()
    assert "job.json: buffers.y: " in message
    assert cause in message


def test_file_cut_at_any_length_is_refused(work):
    whole = encode(np.arange(3, dtype=np.int16))
    for length in range(len(whole)):
        make_outputs(work, {"y": whole[:length]})
        assert "y.npy: " in work.refusal()
