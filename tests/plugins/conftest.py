"""Runs programs beside copies of the plugins that tests/plugins/CMakeLists.txt builds."""

import json
import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest


class Host:
    def __init__(self, folder):
        self.folder = folder
        self.binary = Path(os.environ["HALYARD_BINARY"])
        self.environment = {k: v for k, v in os.environ.items() if not k.startswith("HALYARD_")}
        self.environment["XDG_CACHE_HOME"] = str(folder / "xdg")

    def plugin(self, name, folder="plugins", build="stub"):
        path = self.folder / folder / f"libhalyard_backend_{name}.so"
        path.parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(Path(os.environ["HALYARD_STUBS"], f"{build}.so"), path)
        return path

    def search(self, *entries):
        self.environment["HALYARD_BACKEND_PATH"] = ":".join(map(str, entries))

    def call(self, *command, status=0):
        done = subprocess.run(
            command, cwd=self.folder, env=self.environment, capture_output=True, text=True
        )
        assert done.returncode == status, done.stdout[-4000:] + done.stderr
        self.loaded = [Path(path) for path in re.findall(r"^loaded (.*)$", done.stderr, re.M)]
        return done

    def devices(self, *options):
        """The devices' names and the reasons for the lack of any, by backend. A stub's device is
        named after its file."""
        listing = json.loads(self.call(self.binary, "devices", "--json", *options).stdout)
        return (
            {device["backend"]: device["name"] for device in listing["devices"]},
            {each["backend"]: each["error"]["message"] for each in listing["unavailable"]},
        )

    def refusal(self, *options, status=1):
        return self.call(self.binary, "demo", *options, status=status).stderr


@pytest.fixture
def host(tmp_path):
    return Host(tmp_path)
