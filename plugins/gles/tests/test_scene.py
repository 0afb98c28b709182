"""The scene example draws the same picture through both graphics APIs."""

import os

from pictures import read_png


def test_the_scene_looks_as_it_does_on_vulkan(work):
    work.environment["HALYARD_BACKEND_PATH"] = os.environ["HALYARD_BACKEND_PATH"]
    pictures = []
    for device in ("vulkan", "gles"):
        options = ["--headless", "--no-ui", "--size", "480x270", "--frames", "2"]
        options += ["--device", device, "--out", f"{device}.png"]
        work.call(*options, program=os.environ["HALYARD_SCENE"])
        pictures.append(read_png(work.folder / f"{device}.png").astype(int))
    assert pictures[0].std() > 20
    # Drivers filter textures and round a little differently, which shows at some edges.
    difference = abs(pictures[0] - pictures[1]).max(axis=2)
    assert difference.mean() < 2
    assert (difference > 16).mean() < 0.02
