"""Sources, bundles, constants and the arguments of a dispatch."""

import resource

import halyard
import numpy as np
import pytest
from support import SCALE, refused

ONES = np.ones(4, np.float32)
PUSH = """#version 460
layout(local_size_x = 1) in;
layout(push_constant) uniform Push { int count; vec3 shift; mat2 turn; };
layout(binding = 0) buffer Unused { float unused[]; };
layout(binding = 1) buffer Out { vec4 values[]; } result;
void main() { result.values[0] = vec4(turn * vec2(1, 0), shift.z, count); }
"""


def scaled(device, kernel):
    target = device.zeros(4)
    device.dispatch(kernel, [ONES, target], groups=1)
    return target.read()[0]


def test_every_kind_of_source(device, tmp_path):
    file = tmp_path / "é scale.comp"
    file.write_text(SCALE)
    bundle = halyard.pack(file)
    bundle.save(tmp_path / "scale.hyb")
    assert bundle.entry_points == [halyard.EntryPoint("é scale", "compute")]
    for source in SCALE, file, str(file), tmp_path / "scale.hyb", halyard.Bundle(bytes(bundle)):
        assert scaled(device, device.kernel(source)) == 2


def test_a_save_that_fails_keeps_the_old_file(tmp_path):
    bundle, file = halyard.pack({"scale.comp": SCALE}), tmp_path / "scale.hyb"
    file.write_bytes(b"old")
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (100, limits[1]))
    try:
        with refused("io", "scale.hyb: File too large"):
            bundle.save(file)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert list(tmp_path.iterdir()) == [file]
    assert file.read_bytes() == b"old"


def test_an_entry_point_is_chosen_by_name(device):
    bundle = halyard.pack({"two.comp": SCALE, "five.comp": SCALE.replace("= 2", "= 5")})
    assert scaled(device, device.kernel(bundle, "five", build="deferred")) == 5
    with refused("not_found", "six"):
        device.kernel(bundle, "six")


@pytest.mark.parametrize("constants", [{"factor": 3}, {3: 3.0}, {"factor": np.float16(3)}])
def test_specialisation_constants(device, constants):
    assert scaled(device, device.kernel(SCALE, constants=constants)) == 3


def test_defines_and_includes(device, tmp_path):
    (tmp_path / "more.glsl").write_text("const float more = ON ? MORE : 0;\n")
    source = SCALE.replace("void main", "#include <more.glsl>\nvoid main").replace(
        "* factor", "* more"
    )
    for more in 1.5, 4:
        defines = {"MORE": more, "ON": "true"}
        assert scaled(device, device.kernel(source, defines=defines, include_dirs=tmp_path)) == more


def test_a_kernel_describes_itself(device):
    kernel = device.kernel(SCALE, label="double")
    assert (kernel.label, kernel.group_size, kernel.variant) == ("double", (8, 1, 1), "default")
    assert kernel.bindings[1] == halyard.Binding(("target", "Target"), "storage_buffer", "write")


def test_push_constants_and_bindings_by_name(device):
    kernel, result = device.kernel(PUSH), device.zeros(4)
    push = {"count": -7, "shift": (1, 2, 3), "turn": np.array([[10, 20], [30, 40]])}
    device.dispatch(kernel, {"result": result}, groups=1, push=push)
    assert result.read().tolist() == [10, 20, 3, -7]

    block = np.arange(12, dtype=np.float32)
    device.dispatch(kernel, [None, result], groups=1, push=block)
    assert result.read().tolist() == [8, 9, 6, 0]

    for change, code, text in [
        ({"count": 0.5}, "invalid_argument", '"count": 0.5 does not fit'),
        ({"count": 1 << 70}, "invalid_argument", "does not fit"),
        ({"shift": 1}, "binding_mismatch", '"shift": expected 3 values, found 1'),
        (
            {"other": 1},
            "binding_mismatch",
            "count, shift, turn; it is given: count, shift, turn, other",
        ),
    ]:
        with refused(code, text):
            device.dispatch(kernel, [None, result], groups=1, push=push | change)
    with refused("binding_mismatch", "count, shift, turn; it is given: none"):
        device.dispatch(kernel, [None, result], groups=1)
    with pytest.raises(TypeError, match="the member 'count' has to be a number, not str"):
        device.dispatch(kernel, [None, result], groups=1, push=push | {"count": "7"})
    with refused("binding_mismatch", "no binding called 'reslt'"):
        device.dispatch(kernel, {"reslt": result}, groups=1, push=push)
    with refused("binding_mismatch", "two names"):
        device.dispatch(kernel, {"result": result, "Out": result}, groups=1, push=push)


@pytest.mark.parametrize(
    ("size", "written"), [({"groups": 2}, 16), ({"threads": 17}, 24), ({"threads": (0, 1)}, 0)]
)
def test_the_size_of_a_dispatch(device, size, written):
    target = device.zeros(32)
    device.dispatch(device.kernel(SCALE), [np.ones(32, "f4"), target], **size)
    assert np.count_nonzero(target.read()) == written


def test_indirect_counts(device):
    target, counts = device.zeros(32), device.buffer([3, 1, 1], np.uint32)
    device.dispatch(device.kernel(SCALE), [np.ones(32, "f4"), target], indirect=counts)
    assert np.count_nonzero(target.read()) == 24


def test_buffer_addresses(device):
    kernel = device.kernel("""#version 460
        #extension GL_EXT_buffer_reference : require
        layout(local_size_x = 1) in;
        layout(buffer_reference) buffer Cell { int value; };
        layout(push_constant) uniform Push { Cell cell; };
        void main() { cell.value = 9; }
    """)
    cells = device.zeros(8, np.int32)
    device.dispatch(kernel, groups=1, push={"cell": cells[4].address}, touches={cells: "write"})
    assert cells.read().tolist() == [0, 0, 0, 0, 9, 0, 0, 0]


def test_mistakes_name_their_cause(device, tmp_path):
    with refused("invalid_shader", "kernel.comp:7"):
        device.kernel(SCALE.replace("const uint i", "const unit i"))
    with refused("not_found", "absent.comp"):
        device.kernel(tmp_path / "absent.comp")
    with refused("not_found", "absent.hyb"):
        halyard.Bundle(tmp_path / "absent.hyb")
    with refused("invalid_bundle"):
        halyard.Bundle(b"nonsense")
    with refused("not_found", "fator"):
        device.kernel(SCALE, constants={"fator": 1})
    with pytest.raises(TypeError, match="factor has to be a number, not str"):
        device.kernel(SCALE, constants={"factor": "1"})
    with pytest.raises(TypeError, match="text needs a file name"):
        halyard.pack(SCALE)
    with pytest.raises(TypeError, match="defines has to be a dict, not list"):
        device.kernel(SCALE, defines=["A"])
    with refused("invalid_argument", "no defines"):
        device.kernel(halyard.pack({"a.comp": SCALE}), defines={"A": 1})

    kernel, buffer = device.kernel(SCALE), device.zeros(4)
    with pytest.raises(TypeError, match="exactly one of groups"):
        device.dispatch(kernel, [buffer, buffer])
    with pytest.raises(TypeError, match="a binding cannot be a list"):
        device.dispatch(kernel, [[1.0], buffer], groups=1)
    with refused("invalid_argument", "groups has to be from 0 to 4294967295"):
        device.dispatch(kernel, [ONES, buffer], groups=1 << 32)
    with refused("binding_mismatch"):
        device.dispatch(kernel, [buffer], groups=1)


def test_the_cache_is_where_it_is_asked_to_be(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "user"))
    for cache, folders in (False, []), (tmp_path / "own", ["own"]), (True, ["own", "user"]):
        halyard.pack({"a.comp": SCALE}, cache=cache)
        assert sorted(path.name for path in tmp_path.iterdir()) == folders
    assert (tmp_path / "own/sources").is_dir() and (tmp_path / "user/halyard/sources").is_dir()
