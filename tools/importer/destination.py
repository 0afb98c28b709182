"""Makes a job's folder appear whole, or not at all."""

import contextlib
import tempfile
from collections.abc import Iterator
from pathlib import Path

from .job import CONSTANTS, FIRST_LINE, JOB_FILE, KERNELS
from .pipeline import KEPT
from .refusal import Refusal

PARTS = (KERNELS, CONSTANTS, KEPT, JOB_FILE)


@contextlib.contextmanager
def replacing(folder: Path) -> Iterator[Path]:
    """Gives an empty folder, whose contents move to `folder` if all goes well.

    They replace those of an earlier import, and whatever else is there stays.
    """
    check_replaceable(folder)
    nearest = next(each for each in (folder, *folder.absolute().parents) if each.exists())
    with tempfile.TemporaryDirectory(prefix=".import-", dir=nearest) as scratch:
        new, old = Path(scratch, "new"), Path(scratch, "old")
        new.mkdir()
        old.mkdir()
        yield new
        folder.mkdir(parents=True, exist_ok=True)
        # The job file goes first and comes last, so it never stands beside another's parts.
        moves = [(folder / part, old / part) for part in reversed(PARTS)]
        moves += [(new / part, folder / part) for part in PARTS]
        with contextlib.ExitStack() as undo:
            for source, target in moves:
                if source.exists():
                    source.rename(target)
                    undo.callback(target.rename, source)
            undo.pop_all()


def check_replaceable(folder: Path) -> None:
    for each in (folder, *folder.parents):
        if each.exists() and not each.is_dir():
            raise Refusal(f"-o: {each} is not a folder")
    job = folder / JOB_FILE
    if job.is_file() and job.read_bytes().startswith(FIRST_LINE.encode()):
        return
    for part in PARTS:
        if (folder / part).exists():
            raise Refusal(f"-o: {folder / part} is in the way, and is not from an earlier import")
