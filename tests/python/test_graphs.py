"""Graphs, Programs, profiles and tuning."""

import json
import os
from types import MappingProxyType
from xml.etree import ElementTree

import halyard
import numpy as np
import pytest
from support import SCALE, refused

VALUES = np.arange(64, dtype=np.float32)


@pytest.fixture
def chain(device):
    """A graph that makes `y` four times `x`."""
    kernel, graph = device.kernel(SCALE, label="double"), halyard.Graph()
    x, y, middle = graph.slot("x", 64), graph.slot("y", 64), graph.transient("middle", 64)
    with graph.scope("both"):
        graph.dispatch(kernel, [x, middle], threads=64, label="first")
        graph.dispatch(kernel, [middle, y], threads=64)
    return graph, x, y


def test_replay_uses_new_slots(device, chain):
    graph, x, y = chain
    program, rows = device.compile(graph), device.zeros((4, 64))
    rows[0].write(VALUES)
    device.submit(program, {x: rows[0], y: rows[1]})
    device.submit(program, MappingProxyType({x: rows[1], y: rows[2]}))
    fence = device.submit(graph, {x: rows[2], y: rows[3]})
    fence.wait(timeout=60)
    assert fence.done()
    np.testing.assert_array_equal(rows.read(), np.outer([1, 4, 16, 64], VALUES))
    assert (program.counters["dispatches"], program.counters["barriers"]) == (2, 1)


def test_slots_are_checked(device, chain):
    graph, x, y = chain
    program, a, b = device.compile(graph), device.zeros(64), device.zeros(64)
    with refused("binding_mismatch", '"y"'):
        device.submit(program, {x: a})
    with refused("overlap"):
        device.submit(program, {x: a, y: a})
    with refused("binding_mismatch", "only whole"):
        device.submit(program, {x[:32]: a, y: b})
    with refused("invalid_argument"):
        device.submit(program, {x: y, y: b})
    with pytest.raises(TypeError, match="slots has to be a dict, not list"):
        device.submit(program, [(x, a), (y, b)])
    with pytest.raises(TypeError, match="not Slot to ndarray"):
        device.submit(program, {x: VALUES, y: b})
    with pytest.raises(TypeError, match="belongs to a graph"):
        a.write(x)
    graph.clear()
    graph.fill(x)
    with refused("invalid_argument"):
        device.submit(graph)


def test_explanations_give_the_reason_for_each_barrier(device, chain):
    assert str(device.explain(chain[0])).splitlines() == [
        "   0  #0 first",
        '      barrier: #1 double reads transient "middle", which #0 first wrote',
        "   1  #1 double",
    ]


def test_narrowed_bindings_share_a_level(device):
    kernel, rows = device.kernel(SCALE), device.zeros((2, 64))
    for bindings, levels in ([rows, rows], 2), ([rows.touching(row) for row in rows], 1):
        graph = halyard.Graph()
        for binding in bindings:
            graph.dispatch(kernel, [VALUES, binding], groups=1)
        assert len(device.explain(graph).levels) == levels
    for other in rows[0], device.zeros((2, 64))[1]:
        with refused("out_of_range"):
            rows[1].touching(other)


@pytest.mark.parametrize(("dtype", "value"), [("f4", 1.5), ("i1", -3), ("f2", 2), ("i8", -1)])
def test_fills_and_copies(device, dtype, value):
    buffer, graph = device.zeros(7, dtype), halyard.Graph()
    graph.fill(buffer[1:4], value)
    graph.copy(buffer[:2], buffer[5:])
    graph.copy(np.ones(1, dtype), buffer[0])
    device.submit(graph)
    assert buffer.read().tolist() == [1, value, value, value, 0, 0, value]


def test_a_fill_that_cannot_be_done_is_refused(device):
    with refused("invalid_argument", "cannot write 1 as int64"):
        halyard.Graph().fill(device.zeros(2, "i8"), 1)


@pytest.mark.parametrize("mode", ["overlap", "levels", "isolated"])
def test_profiles(device, chain, mode, tmp_path):
    graph, x, y = chain
    profiler, slots = device.profiler(mode), {x: device.buffer(VALUES), y: device.zeros(64)}
    program = device.compile(graph, profiler=profiler)
    with profiler.scope("frame"):
        device.submit(program, slots)
    profile = profiler.collect()
    device.submit(graph, slots, profiler=profiler)
    profile += profiler.collect()

    assert (profile.mode, profile.notes, profile.dropped) == (mode, [], 0)
    dispatches = [zone for zone in profile.zones if zone.kind == "dispatch"]
    assert [(zone.label, zone.scope, zone.submission) for zone in dispatches] == [
        (label, "both", submission) for submission in (1, 2) for label in ("first", "double")
    ]
    rows = {row.label: row for row in profile.summary().labels}
    assert rows["first"].total == dispatches[0].duration + dispatches[2].duration
    assert (rows["frame"].count, rows["frame"].on_host) == (1, True)
    assert "double" in str(profile)

    profile.save(tmp_path / "trace.json")
    events = json.loads((tmp_path / "trace.json").read_text())["traceEvents"]
    assert sum(event.get("cat") == "dispatch" for event in events) == 4
    profile.save(tmp_path / "timeline.svg")
    assert (tmp_path / "timeline.svg").read_text() == profile._repr_svg_()
    assert "double" in "".join(ElementTree.fromstring(profile._repr_svg_()).itertext())


def test_an_empty_profile_can_be_shown(device):
    profile = device.profiler(host_zones=False).collect()
    assert profile.zones == ()
    assert ElementTree.fromstring(profile._repr_svg_()).tag.endswith("svg")


def test_profiles_add_up_and_stay_as_they_were(device):
    graph, profiler = halyard.Graph(), device.profiler("isolated", host_zones=False)
    graph.fill(device.zeros(4))
    device.submit(graph, profiler=profiler)
    total = first = profiler.collect()
    for count in range(2, 5001):
        total += first
        if count == 3:
            assert len(total.zones) == 3
    assert (len(first.zones), len(total.zones), total.dropped) == (1, 5000, 0)
    assert [(it.kind, it.count) for it in total.summary().labels] == [("fill", 5000)]


@pytest.mark.parametrize("mode", [0o600, 0o444, 0o775])
def test_a_saved_file_keeps_its_permissions(device, tmp_path, mode):
    for name, saved in (
        ("t.json", device.profiler().collect()),
        ("k.hyb", halyard.pack({"k.comp": SCALE})),
    ):
        path = tmp_path / name
        path.write_text("old")
        path.chmod(mode)
        os.utime(path, (0, 0))
        saved.save(path)
        assert path.read_bytes() != b"old"
        assert path.stat().st_mode & 0o777 == mode and path.stat().st_mtime > 0


def test_tuning_passes_over_what_is_wrong(device):
    target = device.zeros(64, label="target")

    def prepare(constants):
        graph = halyard.Graph()
        slot = graph.slot("out", 64)
        kernel = device.kernel(SCALE, constants=constants)
        graph.dispatch(kernel, [VALUES, slot], threads=64)
        return halyard.Trial(device.compile(graph), {slot: target}, outputs=target)

    tuning = device.tune(prepare, {"factor": [3, 2.001, 1e99]}, tolerance=0.01, turns=2)
    assert [it.verdict for it in tuning.candidates] == ["differs", "measured", "refused"]
    assert '"target"' in tuning.candidates[0].reason
    assert tuning.best.constants == {"factor": 2.001}
    assert tuning.baseline.constants == {} and tuning.baseline.median > 0
    assert "factor=3" in str(tuning)

    with refused("not_found", "fator"):
        device.tune(prepare, {"fator": [1]})
    with refused("invalid_argument", "4096 candidates"):
        device.tune(prepare, {"factor": range(1 << 31)})
    with pytest.raises(ZeroDivisionError):
        device.tune(lambda constants: 1 / 0, {"factor": [1]})
