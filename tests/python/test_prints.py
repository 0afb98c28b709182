"""debugPrintfEXT."""

import halyard
import numpy as np
import pytest

HEAD = """#version 460
#extension GL_EXT_debug_printf : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
"""
COUNT = f"""{HEAD}layout(local_size_x = 64) in;
layout(binding = 0) buffer Seen {{ uint seen[]; }};
void main() {{ seen[0] = 1; debugPrintfEXT("id %u", gl_GlobalInvocationID.x); }}"""


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        ('"plain, 100%%\\n"', "plain, 100%"),
        ('"%d %u %04x %d", -3, 4000000000u, 255, true', "-3 4000000000 00ff 1"),
        ('"%.2f %e %g", 1.5, 0.25lf, float16_t(3)', "1.50 2.500000e-01 3"),
        ('"(%1.1v3f) %v2i", vec3(1, 2, 3), ivec2(-1, 1)', "(1.0, 2.0, 3.0) -1, 1"),
        ('"%lu %ld %d", 1ul << 40, -(1l << 40), int8_t(-5)', f"{2**40} {-(2**40)} -5"),
        ('"%ul %ul", 5ul, 6u', "5 6l"),
        ('"%d %s %n %f", 2.5, 7, 8', "2.5 7 8 %f"),
    ],
)
def test_arguments_are_formatted(device, capfd, arguments, expected):
    kernel = device.kernel(f"{HEAD}void main() {{ debugPrintfEXT({arguments}); }}")
    device.dispatch(kernel, groups=1).wait()
    assert capfd.readouterr() == (expected + "\n", "")


@pytest.mark.parametrize("profiled", [False, True])
def test_every_invocation_of_every_replay_prints_once(device, capfd, profiled):
    graph, seen = halyard.Graph(), device.zeros(1, np.uint32)
    graph.dispatch(device.kernel(COUNT), [seen], groups=3)
    program = device.compile(graph, profiler=device.profiler() if profiled else None)
    for _ in range(5):
        device.submit(program)
    assert seen.read().item() == 1
    printed = capfd.readouterr()
    assert sorted(printed.out.splitlines()) == sorted(5 * [f"id {i}" for i in range(192)])
    assert printed.err == ""


def test_a_fragment_shader_prints(device, capfd):
    pipeline = device.render_pipeline(
        "#version 460\nvoid main() { gl_Position = vec4(0, 0, 0, 1); gl_PointSize = 1; }",
        f"""{HEAD}layout(location = 0) out vec4 color;
        void main() {{ color = vec4(1); debugPrintfEXT("%.1v2f", gl_FragCoord.xy); }}""",
        targets="rgba8unorm",
        topology="point-list",
    )
    graph = halyard.Graph()
    with graph.render_pass(device.texture(size=(1, 1))):
        graph.draw(pipeline, count=1)
    device.submit(graph).wait()
    assert capfd.readouterr() == ("0.5, 0.5\n", "")


def test_prints_that_are_lost_are_reported(capfd):
    device = halyard.Device("vulkan")
    device.dispatch(device.kernel(COUNT), [device.zeros(1, np.uint32)], groups=4096).wait()
    printed = capfd.readouterr()
    assert 200_000 < len(set(printed.out.splitlines())) < 64 * 4096
    assert "any more are lost" in printed.err

    halyard.Device("vulkan", disable="buffer-address").kernel(COUNT)
    assert "prints nothing on this device" in capfd.readouterr().err


def test_a_wait_with_a_timeout_delivers_despite_later_work(device, capfd):
    kernel, seen = device.kernel(COUNT), device.zeros(1, np.uint32)
    first = device.dispatch(kernel, [seen], groups=1)
    device.dispatch(kernel, [seen], groups=200)
    first.wait(timeout=60)
    early = capfd.readouterr().out.splitlines()
    assert sorted(early[:64]) == sorted(f"id {i}" for i in range(64))
    device.wait()
    assert len(early) + len(capfd.readouterr().out.splitlines()) == 201 * 64
