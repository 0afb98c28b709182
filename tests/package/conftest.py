"""A stranger's machine: the system's tools, and the archive at HALYARD_ARCHIVE, moved."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
SYSTEM_PATH = "/usr/bin:/bin"


class Stranger:
    def __init__(self, home):
        self.home = home
        self.environment = {"HOME": str(home), "PATH": SYSTEM_PATH}
        shutil.copy(ROOT / "examples/first_program.cpp", home)
        shutil.copy(ROOT / "examples/shaders/square.comp", home)

    def needs(self, *tools):
        for tool in tools:
            if not shutil.which(tool, path=SYSTEM_PATH):
                (pytest.fail if os.environ.get("CI") else pytest.skip)(f"the system lacks {tool}")

    def run(self, *command, **variables):
        environment = self.environment | variables
        done = subprocess.run(
            command, cwd=self.home, env=environment, capture_output=True, text=True
        )
        assert done.returncode == 0, done.stdout[-4000:] + done.stderr[-4000:]
        return done.stdout

    def run_on_lavapipe(self, *command):
        """That driver is conda-forge's, and needs its newer libstdc++."""
        folder = self.home / "driver"
        folder.mkdir(exist_ok=True)
        for name in "libvulkan.so.1", "libstdc++.so.6", "libgcc_s.so.1":
            shutil.copy(Path(os.environ["HALYARD_ENV"], "lib", name), folder)
        drivers = os.environ["VK_ADD_DRIVER_FILES"]
        return self.run(*command, LD_LIBRARY_PATH=str(folder), VK_ADD_DRIVER_FILES=drivers)

    def build(self, project, compiler, *options):
        self.needs("cmake", "ninja", compiler)
        (self.home / "CMakeLists.txt").write_text(project)
        self.run("cmake", "-B", "build", "-G", "Ninja", *options, CXX=compiler)
        self.run("cmake", "--build", "build", "--parallel", str(os.cpu_count()))


@pytest.fixture
def stranger(tmp_path):
    return Stranger(tmp_path)


@pytest.fixture(scope="session")
def prefix(tmp_path_factory):
    folder = tmp_path_factory.mktemp("archive")
    shutil.unpack_archive(os.environ["HALYARD_ARCHIVE"], folder, filter="data")
    (unpacked,) = folder.iterdir()
    return unpacked.rename(folder / "moved here")
