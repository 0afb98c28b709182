"""`halyard plan`, and `--layouts`."""

import json
import re

import numpy as np
from pictures import draw, fragment

STRIDE = 256


def chain_in_an_arena(work, steps=12):
    """y += x + 10, and then each block of an arena from the one before."""
    work.buffers["arena"] = {"dtype": "int32", "shape": [(steps + 1) * STRIDE // 4]}
    blocks = [{"buffer": "arena", "offset": i * STRIDE, "size": 16} for i in range(steps + 1)]
    work.commands[:] = [{"copy": "x", "to": blocks[0]}]
    work.commands += [work.dispatch | {"bind": blocks[i : i + 2]} for i in range(steps)]
    work.commands += [{"copy": blocks[-1], "to": "y", "label": "result"}]


def plan(work, *options, status=0):
    work.write("job.json", json.dumps(work.job))
    return work.call("plan", "job.json", *options, status=status)


def counts(text):
    rows = re.findall(r"^  ([a-z ]+?) +(\d+) +(\d+) +(\d+)$", text.split("Counts")[1], re.M)
    return {name.replace(" ", "_"): [int(n) for n in numbers] for name, *numbers in rows}


def test_levels_barriers_and_places_are_explained(work):
    chain_in_an_arena(work)
    text = plan(work).stdout
    assert text.count("barrier:") == 13
    assert '#2 add reads bytes 256..272 of buffer "arena", which #1 add wrote' in text
    assert re.search(r"13  #13 result\n", text)
    assert re.search(r"add +0 source +varying offset +dynamic storage +12 +0 +0 +0\n", text)
    assert re.search(r"x +recorded again\n", text)
    assert counts(text)["descriptor_sets"] == [12, 12, 1]


def test_the_counts_are_those_of_a_run_in_each_layout(work):
    chain_in_an_arena(work)
    for options in [], ["--layouts", "canonical"], ["--layouts", "per-signature"]:
        expected = counts(plan(work, *options).stdout)
        stats = work.report(*options, "--validate")["stats"]
        assert {name: stats[name] for name in expected} == {n: c[2] for n, c in expected.items()}
        assert np.load(work.folder / "out/y.npy").tolist() == [121, 122, 123, 124]
    assert "Bindings (canonical)" in plan(work, "--disable", "planner").stdout


def test_a_device_without_sets_has_levels_but_no_places(work):
    work.commands[:] = [{"fill": "x", "value": 1}, {"copy": "x", "to": "y"}]
    text = plan(work, "--device", "cpu").stdout
    assert '#1 copy reads bytes 0..16 of slot "x", which #0 fill wrote' in text
    assert "Bindings" not in text
    assert counts(text)["barriers"] == [0, 0, 0]


def test_passes_and_their_textures_are_explained(canvas):
    canvas.textures["first"] = {"format": "rgba8unorm", "size": [4, 2], "role": "transient"}
    canvas.textures["first"]["uninitialized"] = True
    sampled = fragment("texture(image, uv)", "layout(binding = 0) uniform sampler2D image;")
    canvas.shader("show", sampled, "frag")
    canvas.draws[:] = [draw(fragment="show", bind=["first"])] * 2
    canvas.commands.insert(0, {"render": {"color": [{"texture": "first"}]}, "draws": [draw()]})
    canvas.commands.append({"fill": "x", "value": 1, "label": "aside"})
    text = plan(canvas).stdout
    assert "passes 2, draws 3" in text
    assert re.search(r"0  #0 render first, #2 aside\n", text)
    assert re.search(r'#1 render picture reads \D*"first", which #0 render first wrote', text)
    assert re.search(r"cover\+show +0 image +fixed +combined texture +2 ", text)
    stats = canvas.report("--validate")["stats"]
    expected = {name: numbers[2] for name, numbers in counts(text).items()}
    # These three are estimates.
    assert stats["transient_bytes"] >= expected.pop("transient_bytes") == 4 * 2 * 4
    assert stats["transitions"] <= expected.pop("transitions") == 4
    assert stats["state_updates"] >= expected.pop("state_updates") > 0
    assert {name: stats[name] for name in expected} == expected
    assert expected["descriptor_sets"] == 1


def test_names_stay_text_in_the_graph(work):
    work.dispatch["label"] = 'a"]; evil [x="\\N &lt;\n'
    work.commands.append({"fill": "x", "value": 0})
    plan(work, "--dot", "plan.dot")
    dot = (work.folder / "plan.dot").read_text()
    assert r'c0 [label="#0 a\"]; evil [x=\"\\N &amp;lt;\\x0a"];' in dot
    assert re.search(r'c0 -> c1 \[label="slot \\"x\\"", .*style=dashed\];', dot)


def test_mistakes_are_named_and_leave_no_graph(work):
    assert "canonical" in plan(work, "--layouts", "canonicle", status=2).stderr
    work.dispatch["bind"] = [{"buffer": "x", "offset": 2, "size": 4}, "y"]
    assert "commands[0]" in plan(work, "--dot", "plan.dot", status=2).stderr
    assert not (work.folder / "plan.dot").exists()
