"""The manual's snippets, taken from the pages and run."""

import json
import os
import subprocess
import sys

import pytest
from pages import printed_by, snippets

TUTORIAL = "docs/getting-started/tutorial.md"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "next_row.comp").write_text(snippets(TUTORIAL, "glsl"))
    return tmp_path


def run(*command):
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def test_the_readme_runs_a_first_kernel_in_ten_lines():
    example = snippets("README.md", "python")
    assert len(example.splitlines()) <= 10
    assert run(sys.executable, "-c", example) == printed_by(example)


def test_the_python_page(folder):
    assert "barrier: #1 scale reads" in run(
        sys.executable, "-c", snippets("docs/guides/python.md", "python")
    )
    assert json.loads((folder / "trace.json").read_text())["traceEvents"]


def test_the_tutorial_in_python():
    assert run(sys.executable, "-c", snippets(TUTORIAL, "python")) == snippets(TUTORIAL, "text")


def test_the_tutorial_in_cpp(folder):
    (folder / "CMakeLists.txt").write_text(snippets(TUTORIAL, "cmake"))
    (folder / "pascal.cpp").write_text(snippets(TUTORIAL, "cpp"))
    cmake, build = os.environ["CMAKE_COMMAND"], os.environ["HALYARD_BUILD_DIR"]
    run(cmake, "--install", build, "--prefix", folder / "prefix", "--component", "halyard")
    run(cmake, "-B", "build", f"-DCMAKE_PREFIX_PATH={folder / 'prefix'}")
    run(cmake, "--build", "build")
    assert run("build/pascal") == snippets(TUTORIAL, "text")
