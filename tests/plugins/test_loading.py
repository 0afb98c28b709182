"""Which plugins are loaded and when, and what is said of those that cannot be."""

import os
import shutil

import pytest

# Names that make stub.c misbehave, and what the reason has to say.
FAULTS = {
    "future": "version 42 of the backend ABI, and this library has version 1",
    "tableless": "no table for version 1",
    "nameless": "no name",
    "impostor": 'holds the backend "vulkan"',
    "short": "lacks a function",
    "driverless": "no such driver",
    "rambling": "x" * 511,
    "empty": "no device",
    "strideless": "no stride",
    "anonymous": "name is null",
    "holey": "capabilities",
    "formless": "shader_formats",
    "unkind": "kind",
    "rugged": "robustness",
    "greedy": "plan_parts",
    "setless": "create_layout",
    "stiff": "rebind",
    "askew": "storage_alignment",
    "unaligned": "uniform_alignment",
}


@pytest.fixture
def driverless(host):
    host.environment.pop("VK_ADD_DRIVER_FILES", None)
    host.environment["VK_DRIVER_FILES"] = str(host.folder / "no-driver.json")
    return host


def test_a_faulty_plugin_gets_a_reason_and_stops_no_other(driverless):
    host = driverless
    expected = FAULTS | {
        "entryless": "does not export halyard_backend",
        "unresolved": "stub_missing_function",
        "text": "cannot be loaded",
        "folder": "cannot be read",
        "pipe": "cannot be read",
        "dangling": "No such file",
    }
    files = {name: host.plugin(name) for name in expected}
    host.plugin("entryless", build="no_entry_point")
    host.plugin("unresolved", build="unresolved")
    files["text"].write_text("not a library\n" * 100)
    makers = {"folder": os.mkdir, "pipe": os.mkfifo, "dangling": lambda at: at.symlink_to("gone")}
    for name, make in makers.items():
        files[name].unlink()
        make(files[name])
    host.search(host.plugin("working").parent)

    devices, reasons = host.devices()
    assert set(devices) == {"working", "cpu"}
    text = host.call(host.binary, "devices").stdout
    for name, cause in expected.items():
        assert reasons[name].startswith(str(files[name]))
        assert cause in reasons[name]
        assert f"{name} is unavailable: {reasons[name]}\n" in text
        assert reasons[name] in host.refusal("--device", name)
    assert "working was chosen" in host.refusal()


def test_a_plugin_cut_at_any_length_works_or_gets_a_reason(driverless):
    whole = driverless.plugin("whole")
    contents = whole.read_bytes()
    lengths = range(0, len(contents), 97)
    for length in lengths:
        driverless.plugin(f"cut{length}").write_bytes(contents[:length])
    driverless.search(whole.parent)
    devices, reasons = driverless.devices()
    assert all(f"cut{length}" in devices | reasons for length in lengths)
    assert "cut short" in reasons["cut4850"]


def test_the_first_of_a_name_counts_and_the_rest_are_never_loaded(driverless):
    host = driverless
    given, first, second = (host.plugin("twin", folder) for folder in ("given", "b", "a"))
    usurper = host.plugin("cpu", "a")
    host.search(first, second.parent, first.parent)
    devices, reasons = host.devices()
    assert (devices["twin"], host.loaded) == (str(first), [first])
    assert str(first) in reasons[str(second)]
    assert str(first) not in reasons, "a file that is found twice does not hide itself"
    assert "comes from the program" in reasons[str(usurper)]

    devices, _ = host.devices("--plugin", given.relative_to(host.folder), "--plugin", usurper)
    assert (devices["twin"], devices["cpu"]) == (str(given), str(usurper))


@pytest.mark.parametrize("path", ["", ":", ".", "plugins", "libhalyard_backend_local.so", "/none:"])
def test_nothing_comes_from_the_working_directory(driverless, path):
    for folder in ".", "plugins", "halyard":
        driverless.plugin("local", folder)
    driverless.search(path)
    _, reasons = driverless.devices()
    assert driverless.loaded == []
    if entry := path.strip(":"):
        assert "HALYARD_BACKEND_PATH" in reasons[entry]
        assert reasons[entry] in driverless.refusal("--device", "local", status=2)


def test_a_bare_file_name_means_that_file_and_not_a_library_search(driverless):
    meant = driverless.plugin("twin", ".")
    driverless.environment["LD_LIBRARY_PATH"] = str(driverless.plugin("twin").parent)
    driverless.devices("--plugin", meant.name)
    assert driverless.loaded == [meant]


def test_a_file_given_by_path_must_exist_and_be_named_as_a_plugin(host):
    misnamed = host.plugin("good").rename(host.folder / "good.so")
    assert "libhalyard_backend_NAME.so" in host.refusal("--plugin", misnamed, status=2)
    assert "absent.so" in host.refusal("--plugin", "absent.so", status=2)


def test_a_privileged_program_ignores_the_variable(driverless):
    host = driverless
    host.search(host.plugin("outsider").parent)
    host.binary = shutil.copy(host.binary, host.folder / "halyard")
    assert "outsider" in host.devices()[0]

    groups = [65534] if os.geteuid() == 0 else set(os.getgroups()) - {os.getegid()}
    try:
        os.chown(host.binary, -1, min(groups))
    except (OSError, ValueError):
        pytest.skip("there is no second group for a set-group-ID program")
    host.binary.chmod(0o2710)
    # The dynamic loader ignores this variable too.
    if "AT_SECURE" in host.call("env", "LD_SHOW_AUXV=1", host.binary, "--version").stdout:
        pytest.skip("set-group-ID has no effect here")
    assert "outsider" not in host.devices()[0]


def test_a_named_device_loads_only_its_own_plugin(host):
    wanted, other = host.plugin("wanted"), host.plugin("other")
    host.search(wanted.parent)
    assert "wanted was chosen" in host.refusal("--device", "wanted:0")
    assert host.loaded == [wanted]
    for built_in in "cpu", "vulkan":
        assert "no device" in host.refusal("--device", f"{built_in}:9", "--plugin", other, status=2)
        assert host.loaded == []


def test_the_search_for_the_default_ends_at_a_discrete_gpu(driverless):
    files = [driverless.plugin(name) for name in ("slow", "hosted", "fast", "unneeded")]
    driverless.search(*files)
    assert "fast was chosen" in driverless.refusal()
    assert driverless.loaded == files[:3]
    assert list(driverless.devices()[0]) == ["fast", "unneeded", "slow", "hosted", "cpu"]


def test_a_device_that_runs_host_code_is_opened_only_by_name(driverless):
    driverless.search(driverless.plugin("hosted"))
    message = driverless.refusal()
    assert "hosted:0: its kernels are native code" in message
    assert "only by name" in message
    assert "hosted was chosen" in driverless.refusal("--device", "hosted")
