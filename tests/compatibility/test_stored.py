"""A job and a bundle of the first release, which every later one has to run.

Never make the files in stored/ again: if a test here fails, the reader is at fault.
"""

import hashlib
import os
import subprocess
from pathlib import Path

import numpy as np

STORED = Path(__file__).resolve().with_name("stored")


def test_they_are_the_originals():
    everything = b"".join(file.read_bytes() for file in sorted(STORED.iterdir()))
    digest = "333aed873176a3aebb0e446bb89cf4fa5a7300854be6610abb8a498697338af2"
    assert hashlib.sha256(everything).hexdigest() == digest


def test_the_job_gives_what_it_always_has(tmp_path):
    command = [os.environ["HALYARD_BINARY"], "run", STORED / "job.json", "--out", tmp_path]
    subprocess.run([*command, "--device", "vulkan", "--validate", "--no-cache"], check=True)
    assert np.load(tmp_path / "y.npy").tolist() == [[21, 41, 61, 81], [7, 7, 1, 2]]
    # The photo is red and green above blue and white.
    picture = [[[255, 0, 0, 255], [0, 0, 0, 255]], [[0, 0, 255, 255], [0, 0, 255, 255]]]
    assert np.load(tmp_path / "picture.npy").tolist() == picture
    assert np.load(tmp_path / "texels.npy").tolist() == picture
