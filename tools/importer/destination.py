"""Makes a job's folder appear whole, or not at all."""

import contextlib
import shutil
import tempfile
from collections.abc import Collection, Iterator
from pathlib import Path

from .job import CONSTANTS, FIRST_LINE, JOB_FILE, KERNELS
from .refusal import Refusal
from .source import KEPT

# Lists the files that an import wrote, which are all that the next may remove.
MANIFEST = ".imported"
PARTS = (KERNELS, CONSTANTS, KEPT, MANIFEST, JOB_FILE)


@contextlib.contextmanager
def replacing(folder: Path, inputs: Collection[Path]) -> Iterator[Path]:
    """Gives an empty folder, whose contents move to `folder` if all goes well.

    They replace those of an earlier import, and whatever else is there stays. None may replace one
    of the `inputs`.
    """
    folder = folder.resolve()  # Until it is made, "new/../job" would seem to be empty.
    check_replaceable(folder, inputs)
    nearest = next(each for each in (folder, *folder.parents) if each.exists())
    with tempfile.TemporaryDirectory(prefix=".import-", dir=nearest) as scratch:
        new, old = Path(scratch, "new"), Path(scratch, "old")
        new.mkdir()
        old.mkdir()
        yield new
        (new / MANIFEST).write_text("\n".join(files_of_parts(new)), encoding="utf-8")
        check_replaceable(folder, inputs)  # Minutes may have passed.
        for path in new.rglob("*"):
            if (earlier := folder / path.relative_to(new)).exists():
                shutil.copymode(earlier, path)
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


def files_of_parts(folder: Path) -> list[str]:
    paths = (path for part in PARTS for path in (folder / part, *(folder / part).rglob("*")))
    return [str(path.relative_to(folder)) for path in paths if path.is_file() or path.is_symlink()]


def check_replaceable(folder: Path, inputs: Collection[Path]) -> None:
    for each in (folder, *folder.parents):
        if each.exists() and not each.is_dir():
            raise Refusal(f"-o: {each} is not a folder")
    ours = set()
    if (folder / MANIFEST).is_file():
        listed = (folder / MANIFEST).read_text(encoding="utf-8", errors="replace")
        ours = {MANIFEST, *listed.splitlines()}
    job = folder / JOB_FILE
    if job.is_file() and not job.read_bytes().startswith(FIRST_LINE.encode()):
        ours.discard(JOB_FILE)
    for name in files_of_parts(folder):
        for each in inputs:
            if each.exists() and (folder / name).exists() and each.samefile(folder / name):
                raise Refusal(f"-o: the import would replace {each}, which it reads")
        if name not in ours:
            raise Refusal(f"-o: {folder / name} is in the way, and is not from an earlier import")
