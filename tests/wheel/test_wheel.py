"""Builds a wheel from a git URL, and runs it in a fresh virtual environment outside the checkout.

To save compiling Halyard again, the wheel takes it from the install at HALYARD_PREFIX, unless
--whole is given.
"""

import os
import re
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import numpy as np
import pytest

ROOT = Path(__file__).parents[2]
sys.path.append(str(ROOT / "tests/python"))
from pages import printed_by, snippets  # noqa: E402

SYSTEM = r"(linux-vdso|ld-linux.*|lib(c|m|dl|rt|pthread|gcc_s|stdc\+\+))\.so.*"


def run(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def wheel(tmp_path_factory, pytestconfig):
    """Of the files in the working tree."""
    folder = tmp_path_factory.mktemp("wheel")
    git = ["git", f"--git-dir={folder}/halyard.git", f"--work-tree={ROOT}"]
    run("git", "init", "--bare", folder / "halyard.git")
    run(*git, "add", "--all", cwd=ROOT)
    run(*git, "-c", "user.name=test", "-c", "user.email=", "commit", "--no-gpg-sign", "-m", "All")
    prefixes, options = os.environ["HALYARD_ENV"], []
    if not pytestconfig.getoption("whole"):
        prefixes = f"{os.environ['HALYARD_PREFIX']}:{prefixes}"
        options = ["-C", "cmake.source-dir=python"]
    run(
        *(sys.executable, "-m", "pip", "wheel", "--no-deps", "--no-cache-dir", "-w", folder),
        *(*options, f"git+file://{folder}/halyard.git"),
        env=os.environ | {"CMAKE_PREFIX_PATH": prefixes},
    )
    (wheel,) = folder.glob("halyard_gpu-*-cp312-abi3-*.whl")
    return wheel


@pytest.fixture(scope="module")
def installed(wheel, tmp_path_factory):
    """Runs a command as a stranger would, with nothing of the checkout's but its Vulkan driver."""
    home = tmp_path_factory.mktemp("home")
    run(sys.executable, "-m", "venv", "--without-pip", home / "venv")
    run(
        *(sys.executable, "-m", "pip", "--python", home / "venv/bin/python", "install"),
        *("--no-compile", wheel, f"numpy=={np.__version__}"),
        *("-r", ROOT / "environments/wgpu.txt"),
        env=os.environ | {"PYTHONPATH": ""},
    )
    (home / "loader").mkdir()
    shutil.copy(Path(os.environ["HALYARD_ENV"], "lib/libvulkan.so.1"), home / "loader")
    environment = {
        "HOME": str(home),
        "PATH": f"{home}/venv/bin:/usr/bin:/bin",
        "LD_LIBRARY_PATH": str(home / "loader"),
        "VK_ADD_DRIVER_FILES": os.environ["VK_ADD_DRIVER_FILES"],
    }
    return lambda *command: run(*command, env=environment, cwd=home)


def test_it_runs_the_readme(installed):
    example = snippets("README.md", "python")
    assert installed("python", "-c", example) == printed_by(example)


def test_one_line_puts_wgpu_py_on_it(installed):
    program = """import halyard; halyard.use_in_wgpu()
import wgpu.backends.wgpu_native as native, wgpu.utils
device = wgpu.utils.get_default_device()
buffer = device.create_buffer_with_data(data=b"moor", usage="COPY_SRC")
print(bytes(device.queue.read_buffer(buffer)).decode(), native.lib_path)"""
    assert re.fullmatch(
        r"moor .*/halyard/lib/libhalyard_webgpu.so\n", installed("python", "-c", program)
    )


def test_it_says_when_that_line_comes_too_late(installed):
    program = """import wgpu.backends.wgpu_native, halyard
try: halyard.use_in_wgpu()
except RuntimeError as error: print(error)"""
    assert "before importing pygfx" in installed("python", "-c", program)


def test_the_command_compiles_with_the_shipped_headers(installed, tmp_path):
    (tmp_path / "dots.comp").write_text(snippets("docs/guides/packed-arithmetic.md", "glsl"))
    installed("halyard", "pack", tmp_path / "dots.comp", "-o", "dots.hyb")
    assert "native-dot" in installed("halyard", "inspect", "dots.hyb")


def test_it_needs_only_the_system_runtimes(installed):
    package = Path(installed("python", "-c", "import halyard; print(*halyard.__path__)").strip())
    assert package.parent.name == "site-packages"
    for binary in (
        package / "_core.abi3.so",
        package / "bin/halyard",
        package / "lib/libhalyard_webgpu.so",
    ):
        for name, path in re.findall(r"(\S+) => (\S+)", installed("ldd", binary)):
            places = ("/lib", "/usr/lib") if re.fullmatch(SYSTEM, name) else str(package)
            assert path.startswith(places), name


def test_it_is_typed_and_holds_no_development_files(wheel):
    names = set(zipfile.ZipFile(wheel).namelist())
    assert {"halyard/py.typed", "halyard/_core.pyi"} <= names
    assert not [name for name in names if name.endswith((".h", ".hpp", ".cpp", ".cmake", ".a"))]
