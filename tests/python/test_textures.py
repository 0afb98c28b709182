"""Arrays to textures and back."""

import halyard
import numpy as np
import pytest
from support import refused

PICTURE = np.arange(96, dtype=np.uint8).reshape(4, 6, 4)


@pytest.mark.parametrize(
    ("values", "dimension", "format", "size"),
    [
        (PICTURE, "2d", "rgba8unorm", (6, 4, 1)),
        (PICTURE[::-1, :, 1::2].astype(">f2"), "2d", "rg16float", (6, 4, 1)),
        (PICTURE[..., 0].T.astype("i4"), "2d", "r32sint", (4, 6, 1)),
        (PICTURE[0], "1d", "rgba8unorm", (6, 1, 1)),
        (PICTURE.astype("f4"), "3d", "r32float", (4, 6, 4)),
        (PICTURE.swapaxes(0, 1), "cube", "r8unorm", (4, 4, 6)),
    ],
)
def test_the_format_and_size_follow_from_the_array(device, values, dimension, format, size):
    texture = device.texture(values, dimension=dimension)
    assert (texture.format, texture.size) == (format, size)
    np.testing.assert_array_equal(texture, values)


@pytest.mark.parametrize(
    ("format", "shape", "dtype"),
    [
        ("bgra8unorm-srgb", (4, 8, 4), "u1"),
        ("rg16snorm", (4, 8, 2), "i2"),
        ("rgb10a2unorm", (4, 8), "u4"),
        ("rg11b10ufloat", (4, 8), "u4"),
        ("depth16unorm", (4, 8), "u2"),
        ("bc1-rgba-unorm", (1, 2, 8), "u1"),
    ],
)
def test_named_formats(device, format, shape, dtype):
    values = np.arange(np.prod(shape), dtype=dtype).reshape(shape)
    texture = device.texture(values, format=format)
    assert texture.size == (8, 4, 1)
    np.testing.assert_array_equal(texture.read(), values, strict=True)


def test_mips_layers_and_boxes(device):
    texture = device.texture(size=(8, 4, 3), format="r8uint", dimension="2d-array", mips=None)
    assert texture.mips == 4
    texture.mip(1).layer(-1).write([[5, 6]], origin=(2, 1))
    texture.layer(slice(1, 3)).mip(1).layer(0).write(9)
    expected = np.zeros((3, 2, 4), np.uint8)
    expected[1], expected[2, 1, 2:] = 9, (5, 6)
    np.testing.assert_array_equal(texture.mip(1).read(), expected, strict=True)
    assert not texture.read().any()
    with pytest.raises(IndexError, match="no mip 4"):
        texture.mip(4)


def test_copies(device):
    first, second = device.texture(size=(6, 4)), device.texture(size=(6, 4))
    corner, graph = device.zeros((2, 3, 4), np.uint8), halyard.Graph()
    graph.copy(PICTURE, first)
    graph.copy(first, second, source_origin=(1, 0), to_origin=(3, 2), size=(3, 2))
    graph.copy(second, corner, source_origin=(3, 2))
    device.submit(graph)
    np.testing.assert_array_equal(corner, PICTURE[:2, 1:4])


def test_kernels_sample_and_store(device):
    kernel = device.kernel("""#version 460
        layout(local_size_x = 1) in;
        layout(binding = 0) uniform sampler2D sources[2];
        layout(binding = 1, r32f) uniform writeonly image2D target;
        void main() {
          const float a = texture(sources[0], vec2(0.5)).r, b = texture(sources[1], vec2(1.25)).r;
          imageStore(target, ivec2(0), vec4(a + 100 * b));
        }
    """)
    source = device.texture(np.array([[2, 4]], np.float16))
    target = device.texture(size=(1, 1), format="r32float", usage="storage")
    samplers = device.sampler("linear"), device.sampler(address="repeat")
    device.dispatch(kernel, [[(source, sampler) for sampler in samplers], target], groups=1)
    assert target.read().item() == 203


def sampled(device, texture, sampler, u):
    kernel = device.kernel("""#version 460
        layout(local_size_x = 1) in;
        layout(binding = 0) uniform sampler2D source;
        layout(binding = 1) writeonly buffer Seen { vec4 seen; };
        layout(push_constant) uniform Push { float u; };
        void main() { seen = texture(source, vec2(u, 0.5)); }
    """)
    seen = device.zeros(4)
    device.dispatch(kernel, [(texture, sampler), seen], groups=1, push={"u": u})
    return seen.read()


def test_a_view_is_sampled_in_its_own_format(device):
    grey = np.full((1, 1, 4), 188, np.uint8)
    view = device.texture(grey, view_format="rgba8unorm-srgb").as_format("rgba8unorm-srgb").mip(0)
    assert sampled(device, view, device.sampler(), 0.5)[0] == pytest.approx(0.503, abs=0.004)
    np.testing.assert_array_equal(view.read(), grey)
    with refused("invalid_argument", "view_format"):
        device.texture(grey).as_format("rgba8unorm-srgb").read()


def test_samplers_have_a_border_and_a_bias(device):
    black = device.texture(size=(2, 2), mips=2)
    black.mip(1).write(np.full((1, 1, 4), 51, np.uint8))
    border = device.sampler(address="clamp-to-border", border_color="opaque-white")
    assert sampled(device, black, border, 2).tolist() == [1, 1, 1, 1]
    assert sampled(device, black, device.sampler(lod_bias=1), 0.5) == pytest.approx([0.2] * 4)


def test_mipmaps_are_the_means_of_the_level_above(device):
    values = np.arange(16, dtype=np.float16).reshape(4, 4)
    texture, graph = device.texture(values, mips=None), halyard.Graph()
    graph.generate_mipmaps(texture)
    device.submit(graph)
    np.testing.assert_array_equal(texture.mip(1), values.reshape(2, 2, 2, 2).mean(axis=(1, 3)))
    assert texture.mip(2).read().item() == values.mean()


def test_blocks_that_are_not_square_have_their_own_rows():
    graph = halyard.Graph()
    blocks = graph.transient_texture("blocks", (16, 15), "astc-8x5-unorm")
    assert blocks._layout.array()[0] == (3, 2, 16)


def test_mistakes_name_their_cause(device):
    with refused("invalid_argument", "1, 2 or 4 channels"):
        device.texture(PICTURE[..., :3])
    with refused("invalid_argument", "no format holds float64"):
        device.texture(np.zeros((2, 2)))
    with refused("invalid_argument", "try one of 'rgba8unorm-srgb'"):
        device.texture(size=(1, 1), format="rgba8unorm_srgb")
    with refused("invalid_argument", "do not fit the shape (4, 6, 2)"):
        device.texture(PICTURE, format="rg8unorm")
    with refused("out_of_range"):
        device.texture(PICTURE).write(PICTURE, origin=(1, 0))
    with pytest.raises(TypeError, match="float32"):
        device.texture(PICTURE.astype("f4") / 255, format="rgba8unorm")
