"""What the package says of itself, against the C++ headers and the compiled module."""

import inspect
import json
import os
import pickle
import re
import subprocess
import sys
from pathlib import Path
from typing import get_args

import halyard
import pytest
from halyard import (
    _buffer,
    _bundle,
    _core,
    _device_info,
    _error,
    _profile,
    _program,
    _render_state,
    _shader,
    _texture,
    _tuning,
)
from support import refused

ROOT = Path(__file__).parents[2]
HEADERS = re.sub(r"//.*", "", "".join(map(Path.read_text, ROOT.glob("include/halyard/*.hpp"))))
MODULES = _buffer, _bundle, _device_info, _error, _profile, _program, _render_state, _shader
LITERALS = {
    name: get_args(value)
    for module in (*MODULES, _texture, _tuning)
    for name, value in vars(module).items()
    if repr(value).startswith("typing.Literal[")
}
TABLES = {
    name: "".join(re.findall('"(.*)"', body)).split()
    for name, body in re.findall(r"constexpr auto words\((\w+)\) {(.*?)}", HEADERS, re.DOTALL)
}


@pytest.mark.parametrize("name", sorted(LITERALS.keys() - {"Usage"} | TABLES.keys()))
def test_strings_are_the_enumerators_in_order(name):
    body = re.search(rf"enum class {name} : [^{{;]*{{(.*?)}}", HEADERS, re.DOTALL)[1]
    for texts in filter(None, (LITERALS.get(name), TABLES.get(name))):
        spelled = [re.sub(r"^(\d)d", r"d\1", text).replace("-", "_") for text in texts]
        assert spelled == re.findall(r"[a-z]\w*", body)


def test_strings_are_spelled_as_the_library_spells_them():
    """The others are from a `to_string` of their own, but for Layouts and Usage."""
    shared = LITERALS.keys() - {"DeviceKind", "Dimension", "ErrorCode", "Layouts", "Usage"}
    assert {name: list(LITERALS[name]) for name in shared} == {it: TABLES[it] for it in shared}


def test_a_wrong_string_is_refused_with_the_choices(device):
    with refused("invalid_argument", "filter cannot be 'cubic'; try one of 'nearest', 'linear'"):
        device.sampler("cubic")
    with refused("invalid_argument", "intent cannot be 1;"):
        device.zeros(1, intent=1)
    with refused("invalid_argument", "layouts cannot be 'per-signature'"):
        device.compile(halyard.Graph(), layouts="per-signature")
    device.compile(halyard.Graph(), layouts="per_signature")


@pytest.mark.parametrize("struct", ["Limits", "Counters"])
def test_dicts_have_every_field(device, struct):
    body = re.search(rf"struct {struct} {{(.*?)\n}}", HEADERS, re.DOTALL)[1]
    found = device.info.limits if struct == "Limits" else device.counters
    assert sorted(found) == sorted(re.findall(r"(\w+)(?: = 0|{});", body))


def test_the_stub_is_that_of_the_module(tmp_path):
    """To bring it up to date, copy the file that this makes."""
    made = tmp_path / "_core.pyi"
    stubgen = os.environ["NANOBIND_STUBGEN"]
    subprocess.run([sys.executable, stubgen, "-q", "-m", _core.__name__, "-o", made], check=True)
    assert made.read_text() == (ROOT / "python/halyard/_core.pyi").read_text(), made


def test_all_that_is_public_is_documented():
    manual = (ROOT / "docs/guides/python.md").read_text()
    for name in halyard.__all__:
        public = getattr(halyard, name)
        assert public.__doc__ and not public.__doc__.startswith(f"{name}("), name
        for member, value in inspect.getmembers(public):
            if member[0] != "_" and (inspect.isfunction(value) or isinstance(value, property)):
                assert value.__doc__, f"{name}.{member}"
    assert set(re.findall(r"halyard\.([A-Za-z]\w+)", manual)) <= set(halyard.__all__)


def test_every_listed_device_opens():
    listed = halyard.devices()
    assert {"vulkan:0", "cpu:0"} <= {info.id for info in listed}
    for info in listed:
        assert halyard.Device(info.id).info.name == info.name
    assert "int8" not in halyard.Device(disable="int8").info.capabilities
    with refused("not_found", "abacus"):
        halyard.Device("abacus")
    with refused("unavailable", "absent.so"):
        halyard.Device("vulkan", options={"vulkan.loader": "absent.so"})


def test_errors_cross_processes():
    error = pickle.loads(pickle.dumps(halyard.Error("io", "no room")))
    assert (error.code, error.message, str(error)) == ("io", "no room", "no room [io]")


def test_the_command_is_of_the_same_version():
    shown = subprocess.check_output([sys.executable, "-m", "halyard", "--version"], text=True)
    assert halyard.__version__ in shown


def test_matrix_shapes_are_those_that_the_command_lists(device):
    listed = subprocess.check_output([sys.executable, "-m", "halyard", "devices", "--json"])
    own = next(it for it in json.loads(listed)["devices"] if it["name"] == device.info.name)
    shapes = tuple(halyard.MatrixShape(**shape) for shape in own["matrix_shapes"])
    assert shapes == device.info.matrix_shapes
    assert bool(shapes) == ("cooperative-matrix" in device.info.capabilities)
