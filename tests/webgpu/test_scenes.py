"""pygfx, unmodified, draws what it draws on wgpu-native."""

import re

import numpy as np
from gpu import run_client


def test_the_pictures_are_those_of_wgpu_native(tmp_path):
    run_client("scenes.py", tmp_path / "wgpu", on_halyard=False)
    done = run_client("scenes.py", tmp_path / "halyard", HALYARD_COUNTERS="1")
    expected, drawn = np.load(tmp_path / "wgpu.npz"), np.load(tmp_path / "halyard.npz")
    assert len(drawn) == 3
    for name, frames in drawn.items():
        assert len(np.unique(frames.view(np.uint32))) > 500, name
        assert (frames[0] != frames[-1]).any(), name
        np.testing.assert_allclose(frames, expected[name], rtol=0, atol=1, err_msg=name)
    assert int(re.search(r"(\d+) replayed", done.stderr)[1]) > 0
