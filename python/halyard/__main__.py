"""The `halyard` command, which the package carries."""

import os
import signal
import sys
from pathlib import Path


def main() -> None:
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)  # Python ignores it, and the command would too.
    os.execv(Path(__file__).parent / "bin" / "halyard", ["halyard", *sys.argv[1:]])


if __name__ == "__main__":
    main()
