"""Compiles shader sources into bundles."""

import os
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from numbers import Integral, Real
from pathlib import Path
from typing import Any, Literal, TypeGuard

import numpy as np

from . import _core
from ._arguments import listed, pairs
from ._error import Diagnostic, Error
from ._files import File, read_whole, write_whole

Defines = Mapping[str, str | float | None]
Constants = Mapping[Any, float]
"""Values of specialisation constants and WGSL overrides, by name or id."""
Stage = Literal["compute", "vertex", "fragment", "task", "mesh"]

_ENDINGS = {"compute": "comp", "vertex": "vert", "fragment": "frag", "task": "task", "mesh": "mesh"}


@dataclass(frozen=True)
class EntryPoint:
    """The name and stage of one shader in a `Bundle`."""

    name: str
    stage: Stage


class Bundle:
    """Precompiled shaders with their reflection data. A bundle works with any device."""

    def __init__(self, source: File | bytes) -> None:
        """Opens a `.hyb` file, given its path or contents. Use `pack` to compile sources."""
        if isinstance(source, str | os.PathLike):
            source = read_whole(source)
        self._bytes = memoryview(source).tobytes()
        self._native = _core.open_bundle(self._bytes)
        self._sources: list[Path] = []
        self._warnings: tuple[Diagnostic, ...] = ()

    @property
    def entry_points(self) -> list[EntryPoint]:
        """The shaders in the bundle."""
        found = self._native.entry_points()
        return [EntryPoint(entry["name"], entry["stage"]) for entry in found]

    @property
    def warnings(self) -> tuple[Diagnostic, ...]:
        """What the compilers warned of, if `pack` made the bundle."""
        return self._warnings

    def save(self, path: File) -> None:
        """Writes a `.hyb` file. Refuses to overwrite one of the bundle's own source files."""
        if Path(path).exists() and any(it.exists() and it.samefile(path) for it in self._sources):
            raise Error("invalid_argument", f"{path} is a source of the bundle, and would be lost")
        write_whole(path, self._bytes)

    def __bytes__(self) -> bytes:
        return self._bytes

    def __repr__(self) -> str:
        return f"<halyard.Bundle of {[entry.name for entry in self.entry_points]}>"


Source = File | Bundle
"""Shader text (a `str` that has a line break or ends in `}`), a file's path, or a `Bundle`."""


def cache_root(cache: bool | File) -> bool | bytes:
    return cache if isinstance(cache, bool) else os.fsencode(Path(cache).absolute())


def native_constants(constants: Constants | None) -> list[tuple[Any, float]]:
    """An id may be written as text, as in WebGPU."""
    return [
        (int(key) if isinstance(key, str) and key.isdecimal() else key, value)
        for key, value in pairs(constants, "constants")
    ]


def is_text(source: object) -> TypeGuard[str]:
    return isinstance(source, str) and ("\n" in source or source.rstrip().endswith("}"))


def _ending_of(text: str, stage: Stage) -> str:
    """Only GLSL has a version, only WGSL has `fn`, and only HLSL and Slang have the rest."""
    if not text.lstrip().startswith("#version"):
        code = re.sub(r"//[^\n]*|/\*.*?\*/", " ", text, flags=re.DOTALL)
        if not re.search(r"#\s*version", code):
            if re.search(r"\bfn\s+\w+\s*\(", code):
                return ".wgsl"
            if re.search(r"\[\s*(numthreads|shader)\s*\(|:\s*SV_\w", code):
                return ".slang"
    return f".{_ENDINGS[stage]}"


def _spelled(define: object) -> str:
    if isinstance(define, np.ndarray) and define.ndim == 0:
        define = define[()]
    if isinstance(define, bool | np.bool):
        return str(int(define))
    if isinstance(define, Integral) and 1 << 31 <= int(define) < 1 << 32:
        return f"{define}u"  # GLSL would take it for a negative int.
    if define is None or isinstance(define, str | Real):
        return "" if define is None else str(define)
    raise TypeError(f"a define is text, a number or None, not {type(define).__name__}")


def pack(
    sources: File | Sequence[File] | Mapping[str, str | bytes],
    *,
    defines: Defines | None = None,
    include_dirs: File | Sequence[File] = (),
    constants: Constants | None = None,
    cache: bool | File = True,
) -> Bundle:
    """Compiles shaders into a `Bundle`.

    `sources` is one or more paths, or a dict from file names to contents. The extension selects the
    language: `.comp`, `.vert`, `.frag`, `.wgsl`, `.hlsl`, `.slang`, `.spv`, `.cpp`, `.cu` and so
    on. An entry point called `main` is renamed after its file. `defines` and `include_dirs` go to
    the preprocessor. `constants` fixes WGSL's overrides. `cache` is a folder for compiled code,
    True for the user's cache folder, or False for none.
    """
    files: list[tuple[bytes, str | bytes | None]]
    if isinstance(sources, Mapping):
        files = [(os.fsencode(name), contents) for name, contents in sources.items()]
    elif any(map(is_text, listed(sources))):
        raise TypeError('text needs a file name for its stage, as in pack({"blur.comp": text})')
    else:
        files = [(os.fsencode(file), None) for file in listed(sources)]
    bundle = _compile(files, Options(defines, include_dirs, constants, cache_root(cache)))
    read = (Path(os.fsdecode(name)) for name, contents in files if contents is None)
    bundle._sources = [path.absolute() for path in read if path.suffix != ".hyb"]
    return bundle


@dataclass(frozen=True)
class Options:
    """How to compile. `robust` is known if it is for a device, which then checks `constants`."""

    defines: Defines | None
    include_dirs: File | Sequence[File]
    constants: Constants | None
    cache: bool | bytes
    robust: bool | None = None


def _compile(
    files: Sequence[tuple[bytes, str | bytes | None]],
    options: Options,
    entries: Sequence[tuple[str, Stage]] = (),
) -> Bundle:
    found: list[Any] = []
    try:
        packed = _core.pack(
            found,
            sources=files,
            entries=entries,
            defines=[(name, _spelled(value)) for name, value in pairs(options.defines, "defines")],
            include_dirs=map(os.fsencode, listed(options.include_dirs)),
            overrides=[(str(key), value) for key, value in pairs(options.constants, "constants")],
            lenient=options.robust is not None,
            robust=options.robust,
            cache=options.cache,
        )
    except Error as error:
        error.diagnostics = tuple(Diagnostic(*it) for it in found)
        raise
    bundle = Bundle(packed)
    bundle._warnings = tuple(Diagnostic(*it) for it in found)
    return bundle


def shader_of(source: Source, entry: str, stage: Stage, options: Options) -> tuple[Bundle, str]:
    """Returns a bundle for one stage of a pipeline, and the name of the entry point in it."""
    if not isinstance(source, Bundle | str | os.PathLike):
        raise TypeError(f"a shader is source text, a path or a Bundle, not {type(source).__name__}")
    file: tuple[bytes, str | None]
    if is_text(source):
        ending = _ending_of(source, stage)
        file = f"{'kernel' if stage == 'compute' else stage}{ending}".encode(), source
    elif isinstance(source, Bundle) or (ending := Path(source).suffix.lower()) == ".hyb":
        if options.defines:
            raise Error("invalid_argument", "a bundle is already compiled, and so takes no defines")
        return source if isinstance(source, Bundle) else Bundle(source), entry
    else:
        file = os.fsencode(source), None

    if ending != ".wgsl":
        options = replace(options, constants=None)
    elif options.defines and stage == "compute":
        names = ", ".join(map(repr, options.defines))
        message = f"WGSL has no preprocessor for the defines {names}; give overrides as constants"
        raise Error("invalid_argument", message)
    if entry == "main" and ending not in (".hlsl", ".slang"):
        entry = Path(os.fsdecode(file[0])).name.partition(".")[0]  # As packing renames it.
    if entry and (options.constants or ending in (".hlsl", ".slang")):
        return _compile([file], options, [(entry, stage)]), ""
    return _compile([file], options), entry
