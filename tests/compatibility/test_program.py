"""The program in program/, written for the first release, still gives its results."""

import os
import subprocess
from pathlib import Path

STORED = Path(__file__).resolve().with_name("stored")


def test_it_passes(tmp_path):
    command = [os.environ["HALYARD_PROGRAM"], STORED, tmp_path]
    done = subprocess.run(command, capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (0, "compatible\n"), done.stderr
