"""Textures' contents on their way in and out, as NumPy arrays and PNG files."""

import itertools
import struct

import numpy as np
import pytest
from pictures import draw, png_bytes, read_png

RANDOM = np.random.default_rng(5)
RGBA = RANDOM.integers(0, 256, (3, 5, 4), np.uint8)  # No row is a multiple of 4 pixels.


@pytest.fixture
def album(canvas):
    """A job with no shaders, textures or commands."""
    for part in canvas.shaders, canvas.textures, canvas.commands:
        part.clear()
    return canvas


def add(work, name, contents, format="rgba8unorm", **keys):
    """An output that starts as an array or as the bytes of a PNG file."""
    file = work.folder / f"{name}.{'png' if isinstance(contents, bytes) else 'npy'}"
    if isinstance(contents, bytes):
        file.write_bytes(contents)
    else:
        np.save(file, contents)
    work.textures[name] = {"format": format, "file": file.name, "role": "output"} | keys


def assert_outputs(work, expected):
    work.run("--validate")
    for name, array in expected.items():
        saved = np.load(work.folder / "out" / f"{name}.npy")
        np.testing.assert_array_equal(saved, array, err_msg=name, strict=True)


def test_each_format_is_an_array_of_its_own_type(album):
    types = {
        "r8unorm": ("uint8", 1),
        "rg8sint": ("uint8", 2),
        "rgba8unorm-srgb": ("uint8", 4),
        "bgra8unorm": ("uint8", 4),
        "r16uint": ("uint16", 1),
        "rg16sint": ("int16", 2),
        "rgba16float": ("float16", 4),
        "r32sint": ("int32", 1),
        "rg32uint": ("uint32", 2),
        "rgba32float": ("float32", 4),
        "rgb10a2unorm": ("uint32", 1),
        "rg11b10ufloat": ("uint32", 1),
        "depth16unorm": ("uint16", 1),
    }
    arrays = {name: RGBA[..., :channels].astype(dtype) for name, (dtype, channels) in types.items()}
    arrays["depth32float"] = RGBA[..., :1] / np.float32(256)
    for name, array in arrays.items():
        add(album, name, array, name, size=[5, 3])
    assert_outputs(album, arrays)

    pictures = {path.stem: read_png(path) for path in (album.folder / "out").glob("*.png")}
    assert set(pictures) == {name for name, array in arrays.items() if array.dtype == np.uint8}
    np.testing.assert_array_equal(pictures.pop("rg8sint"), RGBA[..., :3] * [1, 1, 0])
    for name, picture in pictures.items():
        np.testing.assert_array_equal(picture, arrays[name], err_msg=name)


def test_other_forms_of_an_array(album):
    add(album, "flat", RGBA[..., 0], "r8unorm")
    add(album, "fortran", np.asfortranarray(RGBA))
    add(album, "signed", RGBA.view(np.int8), "rgba8sint")
    blocks = RANDOM.integers(0, 256, (1, 2, 8), np.uint8)
    add(album, "blocks", blocks, "bc1-rgba-unorm", size=[8, 4])
    album.textures["blank"] = {"format": "r32float", "size": [3, 2], "role": "output"}
    expected = {"flat": RGBA[..., :1], "fortran": RGBA, "signed": RGBA, "blocks": blocks}
    assert_outputs(album, expected | {"blank": np.zeros((2, 3, 1), np.float32)})
    assert not (album.folder / "out" / "blocks.png").exists()


def test_a_png_gives_its_stored_values_to_as_many_channels_as_there_are(album):
    wide = RANDOM.integers(0, 2**16, (3, 5, 1), np.uint16)
    add(album, "gamma", png_bytes(RGBA, gAMA=struct.pack(">I", 100_000)))
    add(album, "red", png_bytes(RGBA), "r8unorm")
    add(album, "heights", png_bytes(wide), "r16unorm")
    assert_outputs(album, {"gamma": RGBA, "red": RGBA[..., :1], "heights": wide})


def test_every_colour_type_at_every_depth_interlaced_or_not(album):
    palette = RANDOM.integers(0, 256, (256, 4), np.uint8)
    depths = {"grey": [1, 2, 4, 8, 16], "palette": [1, 2, 4, 8]}
    channels = {"grey": 1, "palette": 1, "grey_alpha": 2, "rgb": 3, "rgba": 4}
    expected = {}
    for kind, interlaced, transparent in itertools.product(channels, [False, True], [False, True]):
        for bits in depths.get(kind, [8, 16]):
            most = 2**bits - 1
            stored = RANDOM.integers(0, most + 1, (9, 11, channels[kind]), np.min_scalar_type(most))
            rgba, chunks = np.ones((9, 11, 4)), {}
            if kind == "palette":
                chunks["PLTE"] = palette[: most + 1, :3].tobytes()
                rgba[..., :3] = palette[stored[..., 0], :3] / 255
            else:
                rgba[..., :3] = stored[..., : 3 if channels[kind] > 2 else 1] / most
            if channels[kind] % 2 == 0:
                rgba[..., 3] = stored[..., -1] / most
            elif transparent and kind == "palette":
                chunks["tRNS"] = palette[: most + 1, 3].tobytes()
                rgba[..., 3] = palette[stored[..., 0], 3] / 255
            elif transparent:
                chunks["tRNS"] = stored[0, 0].astype(">u2").tobytes()
                rgba[..., 3] = (stored != stored[0, 0]).any(axis=2)
            contents = png_bytes(stored, interlaced, bits, **chunks)
            for format, dtype in ("rgba8unorm", np.uint8), ("rgba16unorm", np.uint16):
                name = f"{kind}-{bits}-{interlaced}-{transparent}-{format}"
                add(album, name, contents, format)
                expected[name] = np.round(rgba * np.iinfo(dtype).max).astype(dtype)
    assert_outputs(album, expected)


def test_layers_come_first_in_an_array_and_are_stacked_in_a_png(album):
    layers = np.stack([RGBA, RGBA[::-1]])
    add(album, "array", layers, size=[5, 3, 2], dimension="2d-array")
    add(album, "volume", png_bytes(layers.reshape(6, 5, 4)), size=[5, 3, 2], dimension="3d")
    assert_outputs(album, {"array": layers, "volume": layers})
    np.testing.assert_array_equal(read_png(album.folder / "out/array.png"), layers.reshape(6, 5, 4))


def test_red_comes_first_in_files_and_the_formats_order_holds_in_buffers(canvas):
    canvas.textures["picture"]["format"] = "bgra8unorm"
    canvas.buffers["y"] = {"dtype": "uint8", "shape": [2, 4, 4], "role": "output"}
    canvas.commands.append({"copy": "picture", "to": "y"})
    assert canvas.picture()[0, 0].tolist() == [255, 0, 0, 255]
    assert np.load(canvas.folder / "out/y.npy")[0, 0].tolist() == [0, 0, 255, 255]


def test_copies_pass_through_every_role(album):
    album.buffers["x"] = {"dtype": "uint8", "data": RGBA.ravel().tolist()}
    roles = ["fixed", "transient", "input", "output"]
    for source, role in zip(["x", *roles], roles, strict=False):
        album.textures[role] = {"format": "rgba8unorm", "size": [5, 3], "role": role}
        album.commands.append({"copy": source, "to": role})
    assert_outputs(album, {"output": RGBA})


def test_an_input_is_replaced_by_either_kind_of_file(album):
    add(album, "photo", RGBA, role="input")
    album.textures["picture"] = {"format": "rgba8unorm", "size": [5, 3], "role": "output"}
    album.commands.append({"copy": "photo", "to": "picture"})
    (album.folder / "other.png").write_bytes(png_bytes(RGBA[::-1]))
    np.save(album.folder / "other.npy", 255 - RGBA)
    np.testing.assert_array_equal(album.picture("--input", "photo=other.png"), RGBA[::-1])
    np.testing.assert_array_equal(album.picture("--input", "photo=other.npy"), 255 - RGBA)

    np.save(album.folder / "other.npy", RGBA[:2])
    message = album.refusal("--input", "photo=other.npy")
    assert "job.json: textures.photo: other.npy holds uint8 [2, 5, 4]" in message
    assert 'did you mean "photo"?' in album.refusal("--input", "phot=other.png")


@pytest.mark.parametrize(
    ("contents", "keys", "cause"),
    [
        (RGBA, {"size": [3, 5]}, "takes uint8 [5, 3, 4] (height, width, channels)"),
        (
            RGBA[..., :3],
            {},
            "holds uint8 [3, 5, 3], but this rgba8unorm texture takes uint8 [3, 5, 4]",
        ),
        (RGBA / 255, {}, "holds float64"),
        (RGBA.ravel(), {}, "a texture takes (height, width, channels)"),
        (RGBA[:0], {}, "holds uint8 [0, 5, 4]"),
        (png_bytes(RGBA), {"size": [5, 4]}, "is 5 x 3 pixels, but the texture takes 5 x 4"),
        (png_bytes(RGBA), {"format": "rgba32float"}, "give a .npy file of float32 [3, 5, 4]"),
        (png_bytes(RGBA)[:20], {}, "photo.png: is a damaged PNG file: it is cut short"),
        (png_bytes(RGBA)[:-30], {}, "photo.png: is a damaged PNG file: it is cut short"),
        (png_bytes(RGBA)[:-14] + bytes(2) + png_bytes(RGBA)[-12:], {}, "CRC error"),
        (b"\xff\xd8\xff\xe0", {}, "photo.png: is neither a PNG file nor a .npy file"),
        (b"", {}, "is neither"),
        (RGBA, {"file": "none.png"}, "none.png: cannot be read"),
        (RGBA, {"role": "transient"}, "a transient has no first contents"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_file_that_does_not_suit(album, contents, keys, cause):
    add(album, "photo", contents, **keys)
    message = album.refusal()
    assert "job.json: textures.photo: " in message
    assert cause in message


def test_a_failed_run_leaves_both_files_of_a_picture(canvas):
    canvas.run()
    before = {path: path.read_bytes() for path in (canvas.folder / "out").iterdir()}
    assert {path.name for path in before} == {"picture.npy", "picture.png", "y.npy"}
    canvas.draws[0] = draw((0, 1, 0, 1))
    canvas.run("--report", "/dev/full", status=1)
    canvas.draws.append(draw(count=-1))
    canvas.refusal()
    assert {path: path.read_bytes() for path in (canvas.folder / "out").iterdir()} == before
