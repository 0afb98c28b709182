"""examples/scene, as its user meets it."""

import signal
import subprocess
from pathlib import Path

import numpy as np
import pytest
from desktop import PATIENCE, Desktop, eventually, read_png, running

PUBLISHED = Path(__file__).parents[2] / "docs/images/scene.png"
STILL = ["halyard-scene", "--validate", "--no-ui", "--paused", "--size", "320x180"]


def is_the_scene(picture: np.ndarray) -> bool:
    """Whether tiles to the right of the panel have the published picture's mean colours."""
    ours, theirs = (
        each.reshape(9, each.shape[0] // 9, 16, each.shape[1] // 16, 3).mean(axis=(1, 3))[:, 4:]
        for each in (picture, read_png(PUBLISHED))
    )
    return np.percentile(abs(ours - theirs), 95) < 10


def test_headless_draws_the_published_picture_with_few_native_pipelines(nowhere: Desktop) -> None:
    done = nowhere.run("halyard-scene", "--headless", "--validate")
    assert done.stderr == ""
    assert "81 pipelines described, 9 compiled" in done.stdout
    # The published one is reduced to 256 colours.
    difference = abs(read_png(nowhere.folder / "scene.png") - read_png(PUBLISHED))
    assert np.percentile(difference, 99) < 24
    assert np.percentile(difference[20:490, 20:250], 99) < 24, "the panel differs"


def test_in_a_window_it_follows_a_resize_and_ends_on_escape(x11: Desktop) -> None:
    with running(STILL, env=x11.variables, stderr=subprocess.PIPE) as scene:

        def fills(width: int, height: int) -> bool:
            assert scene.poll() is None, scene.stderr.read()
            return is_the_scene(x11.screen()[:height, :width])

        window = x11.run("xdotool", "search", "--sync", "--name", "Halyard").stdout.strip()
        x11.run("xdotool", "windowmove", window, "0", "0")
        eventually(lambda: fills(320, 180))
        assert not fills(480, 270)
        x11.run("xdotool", "windowsize", window, "480", "270")
        eventually(lambda: fills(480, 270))
        x11.run("xdotool", "windowfocus", "--sync", window, "key", "Escape")
        assert scene.communicate(timeout=PATIENCE)[1] == ""
        assert scene.returncode == 0


def test_on_wayland_it_takes_the_size_that_the_compositor_gives(wayland: Desktop) -> None:
    with running([*STILL, "--fullscreen"], env=wayland.variables, stderr=subprocess.PIPE) as scene:
        eventually(lambda: scene.poll() is not None or is_the_scene(wayland.screen()))
        assert scene.poll() is None, scene.stderr.read()
        scene.send_signal(signal.SIGINT)
        assert scene.communicate(timeout=PATIENCE)[1] == ""
        assert scene.returncode == 0


@pytest.mark.parametrize(
    ("options", "status", "message"),
    [
        (["--size", "640"], 2, "--size takes WIDTHxHEIGHT"),
        (["--size", "0x9"], 2, '"0" is no number above 0'),
        (["--frames"], 2, "--frames needs a value"),
        (["--out", "a.png"], 2, "--out needs --headless or --frames"),
        (["--fast"], 2, "there is no option --fast"),
        (["--headless", "--device", "cpu"], 1, "graphics"),
        (["--headless", "--disable", "gravity"], 1, "gravity"),
        (["--headless", "--size", "99999x9"], 1, "99999"),
        ([], 1, "--headless needs none"),
    ],
)
def test_refusals(nowhere: Desktop, options: list[str], status: int, message: str) -> None:
    assert message in nowhere.run("halyard-scene", *options, status=status).stderr
