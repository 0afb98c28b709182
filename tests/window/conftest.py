"""Window systems for `./dev test-window`. Each test gets servers of its own, with no TCP port."""

import os
import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path

import pytest
from desktop import Desktop, eventually, running


def require(found: object, what: str) -> None:
    if not found:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"this test needs {what}")


def driver_file(name: str) -> str:
    """Conda-forge's lavapipe has present fences and no Wayland. Debian's has Wayland."""
    if name == "conda":
        return f"{os.environ['HALYARD_ENV']}/share/vulkan/icd.d/lvp_icd.x86_64.json"
    file = Path(os.environ["HALYARD_ENV"]).with_name("system-lavapipe") / "icd.json"
    require(file.exists(), "the system's lavapipe, which ./dev unpacks where there is apt-get")
    return str(file)


@pytest.fixture
def nowhere(request: pytest.FixtureRequest) -> Iterator[Desktop]:
    """No window system. Its parameter, if it has one, chooses the driver."""
    unwanted = ("HALYARD_D", "DISPLAY", "WAYLAND_", "XDG_SESSION_TYPE", "VK_ADD_DRIVER_FILES")
    variables = {key: text for key, text in os.environ.items() if not key.startswith(unwanted)}
    variables["VK_DRIVER_FILES"] = driver_file(getattr(request, "param", "conda"))
    # Not under pytest's own folder, which is too deep for the path of a socket.
    with tempfile.TemporaryDirectory() as folder:
        yield Desktop(Path(folder), variables | {"XDG_RUNTIME_DIR": folder})


@pytest.fixture
def x11(nowhere: Desktop) -> Iterator[Desktop]:
    require(shutil.which("Xvfb") and shutil.which("xdotool"), "Xvfb and xdotool")
    # It picks a free display, and prints the number once it is ready.
    command = ["Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-noreset", "-fbdir", nowhere.folder]
    with running([*command, "-screen", "0", "640x480x24"], stdout=subprocess.PIPE) as server:
        number = server.stdout.readline().strip()
        assert number, "Xvfb did not start"
        nowhere.variables["DISPLAY"] = f":{number}"
        yield nowhere


@pytest.fixture
def wayland(nowhere: Desktop) -> Iterator[Desktop]:
    """A compositor with a screen of 480 by 270."""
    require(shutil.which("weston"), "Weston")
    nowhere.variables["VK_DRIVER_FILES"] = driver_file("system")
    command = ["weston", "--backend=headless-backend.so", "--use-pixman"]
    command += ["--no-config", "--debug", "--socket=display", "--width=480", "--height=270"]
    with running(command, env=nowhere.variables):
        eventually((nowhere.folder / "display").exists)
        nowhere.variables["WAYLAND_DISPLAY"] = "display"
        yield nowhere
