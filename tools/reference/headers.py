"""Reads the public headers with libclang.

Clang finds the declarations. Their code and comments are then taken from the source lines, so that
they appear as written: macros unexpanded, and with the comments on fields and enumerators.
"""

import os
import re
import sys
import textwrap
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path

from clang.cindex import (
    AccessSpecifier,
    Cursor,
    CursorKind,
    Diagnostic,
    Index,
    TokenKind,
    TranslationUnit,
)

from .entries import Entry, Page

RECORDS = {
    CursorKind.STRUCT_DECL,
    CursorKind.CLASS_DECL,
    CursorKind.UNION_DECL,
    CursorKind.CLASS_TEMPLATE,
}
ALIASES = {
    CursorKind.TYPEDEF_DECL,
    CursorKind.TYPE_ALIAS_DECL,
    CursorKind.TYPE_ALIAS_TEMPLATE_DECL,
    CursorKind.CONCEPT_DECL,
}
FUNCTIONS = {
    CursorKind.FUNCTION_DECL,
    CursorKind.FUNCTION_TEMPLATE,
    CursorKind.CXX_METHOD,
    CursorKind.CONSTRUCTOR,
    CursorKind.DESTRUCTOR,
    CursorKind.CONVERSION_FUNCTION,
}
EXPERIMENTAL = "HALYARD_EXPERIMENTAL"
DIRECTIVE = re.compile(r"\s*(//|/\*) (NOLINT|clang-format|IWYU).*")
# Enough of CUDA for a C++ parser to read cuda_kernel.h.
CUDA = ["-D__CUDACC__", "-D__device__=", "-D__shared__=", "-D__align__(n)="]


class Header:
    """The lines and comments of one header. Lines are numbered from 1, as in Clang."""

    def __init__(self, unit: TranslationUnit, path: Path, name: str) -> None:
        self.name = name
        self.lines = ["", *(DIRECTIVE.sub("", line) for line in path.read_text().splitlines())]
        self.comment_lines: set[int] = set()
        self.trailing: dict[int, str] = {}
        for token in unit.get_tokens(extent=unit.get_extent(str(path), (0, path.stat().st_size))):
            start, end = token.extent.start, token.extent.end
            if token.kind != TokenKind.COMMENT:
                continue
            if not self.lines[start.line][: start.column - 1].strip():
                self.comment_lines.update(range(start.line, end.line + 1))
            elif not DIRECTIVE.match(token.spelling):
                self.trailing[start.line] = token.spelling

    def span(self, cursor: Cursor) -> range:
        """The lines of a declaration, with any macros that stand on their own line above it."""
        first = cursor.extent.start.line
        while re.fullmatch(r"\s*(HALYARD_[A-Z]+ ?)+", self.lines[first - 1]):
            first -= 1
        return range(first, cursor.extent.end.line + 1)

    def with_comment(self, span: range) -> range:
        """The same lines, and the comment directly above them."""
        first = span.start
        while first - 1 in self.comment_lines:
            first -= 1
        return range(first, span.stop)

    def code(self, numbers: list[int] | range) -> str:
        text = textwrap.dedent("\n".join(self.lines[number] for number in numbers))
        macro = "HALYARD_API "
        if macro in text and "{\n" not in text and "#define" not in text:
            text = text.replace("\n" + " " * len(macro), "\n")  # Keeps parameters aligned.
        return re.sub(r"\n{3,}", "\n\n", re.sub(f"(?<!#define ){macro}", "", text))

    def prose(self, numbers: range) -> str:
        return without_markers([self.lines[number] for number in numbers])

    def opening_comment(self, first_declaration: int) -> str:
        """The first comment in the file, unless it belongs to the first declaration."""
        first = last = min(self.comment_lines, default=first_declaration)
        while last in self.comment_lines:
            last += 1
        return self.prose(range(first, last)) if last < first_declaration else ""

    def entries(self, cursor: Cursor, scope: str, is_member: bool = False) -> Iterator[Entry]:
        """The entry for a type or function, followed by those for its public members."""
        span = self.span(cursor)
        shown = list(span)
        members = []
        if cursor.kind in RECORDS:
            for child in cursor.get_children():
                if is_hidden(child) or has_entry(child) or spans_a_body(child):
                    hidden = self.with_comment(self.span(child))
                    shown[1:-1] = [number for number in shown[1:-1] if number not in hidden]
                    members += [child] if has_entry(child) and not is_hidden(child) else []
        code = self.code(shown)
        code = re.sub(r"(?<=\{)\n(?=\n)|\n(?=\n\};$)", "", code)
        code = re.sub(r"\{\s+(public:\s+)?\};$", "{ /* ... */ };", code)
        doc = self.prose(range(self.with_comment(span).start, span.start))
        if trailing := self.trailing.get(span[-1]):
            code, doc = (
                code.removesuffix(trailing).rstrip(),
                f"{doc}\n{without_markers([trailing])}",
            )
        if cursor.kind in FUNCTIONS and cursor.is_definition():
            code = signature_of(code)
        name = scope + name_of(cursor)
        is_experimental = EXPERIMENTAL in re.split("[({]", code)[0]
        yield Entry(
            name, code, doc.strip(), f"{self.name}:{span.start}", is_member, is_experimental
        )
        for member in members:
            yield from self.entries(member, f"{name}::", is_member=True)

    def constants(self, cursors: list[Cursor], scope: str) -> Entry:
        """One entry for all of a namespace's constants and macros, with their comments."""
        shown: list[int] = []
        for cursor in cursors:
            lines = list(self.with_comment(self.span(cursor)))
            if self.lines[lines[0] - 1].startswith("#if"):  # The comment is above the condition.
                lines[:0] = self.with_comment(range(lines[0] - 1, lines[0] - 1))
            shown += [0, *lines] if shown and shown[-1] + 1 != lines[0] else lines
        name = f"Constants in {scope.removesuffix('::')}" if scope else "Constants"
        return Entry(name, self.code(shown), "", self.name, needs_doc=False, is_group=True)

    def page(self, declarations: list[tuple[Cursor, str]]) -> Page:
        constants: dict[str, list[Cursor]] = {}
        entries: dict[int, list[Entry]] = {}
        for cursor, scope in sorted(declarations, key=lambda it: it[0].extent.start.line):
            line = self.span(cursor).start
            if is_constant(cursor):
                constants.setdefault(scope, []).append(cursor)
            elif has_entry(cursor) and line not in entries:  # `typedef struct` is two cursors.
                entries[line] = list(self.entries(cursor, scope))
        blocks = [self.constants(cursors, scope) for scope, cursors in constants.items()]
        doc = self.opening_comment(min(entries, default=len(self.lines)))
        listed = [*blocks, *merge_overloads(chain.from_iterable(entries.values()))]
        title = self.name.removeprefix("include/")
        return Page(title, self.name, "c" if title.endswith(".h") else "cpp", doc, listed)


def merge_overloads(entries: Iterable[Entry]) -> list[Entry]:
    """Makes overloads adjacent. One without a comment joins the entry of the overload before it."""
    by_name: dict[str, list[Entry]] = {}
    for entry in entries:
        overloads = by_name.setdefault(entry.name, [])
        if overloads and not entry.doc and overloads[-1].is_experimental == entry.is_experimental:
            overloads[-1].code += f"\n{entry.code}"
        else:
            overloads.append(entry)
    return list(chain.from_iterable(by_name.values()))


def without_markers(lines: list[str]) -> str:
    marker = r"^\s*(///?<?|/\*\*?<?|\*(?!/)) ?|\s*\*/$"
    return "\n".join(re.sub(marker, "", line) for line in lines).strip()


def is_constant(cursor: Cursor) -> bool:
    """Whether it is a variable, or a macro other than an include guard."""
    is_macro = cursor.kind == CursorKind.MACRO_DEFINITION and not cursor.spelling.endswith("_H")
    return bool(is_macro or cursor.kind == CursorKind.VAR_DECL)


def is_hidden(member: Cursor) -> bool:
    is_private = member.access_specifier in {AccessSpecifier.PRIVATE, AccessSpecifier.PROTECTED}
    return is_private or (member.kind == CursorKind.FRIEND_DECL and not is_function_friend(member))


def is_function_friend(friend: Cursor) -> bool:
    return any(child.kind in FUNCTIONS for child in friend.get_children())


def is_special_member(cursor: Cursor) -> bool:
    """Such a function needs no explanation, and is shown within its class."""
    return bool(
        cursor.kind == CursorKind.DESTRUCTOR
        or cursor.is_default_method()
        or cursor.is_deleted_method()
        or cursor.is_default_constructor()
        or cursor.is_copy_constructor()
        or cursor.is_move_constructor()
        or cursor.is_copy_assignment_operator_method()
        or cursor.is_move_assignment_operator_method()
    )


def spans_a_body(member: Cursor) -> bool:
    return member.kind in FUNCTIONS and member.extent.start.line != member.extent.end.line


def has_entry(cursor: Cursor) -> bool:
    """Whether the declaration gets a heading. A forward declaration does not."""
    if cursor.kind in FUNCTIONS:
        return not is_special_member(cursor)
    if cursor.kind == CursorKind.TYPEDEF_DECL:
        target = cursor.underlying_typedef_type.get_declaration()
        return bool(target.spelling != cursor.spelling or target.get_definition() is None)
    is_type = cursor.kind in RECORDS or cursor.kind == CursorKind.ENUM_DECL
    return cursor.kind in ALIASES or (is_type and cursor.is_definition())


def name_of(cursor: Cursor) -> str:
    """An unnamed enum is called by its enumerators' common prefix, such as `HALYARD_USAGE_*`."""
    if cursor.kind == CursorKind.ENUM_DECL and cursor.is_anonymous():
        names = [child.spelling for child in cursor.get_children()]
        prefix = os.path.commonprefix(names).rpartition("_")[0]
        return f"{prefix}_*" if len(names) > 1 and "_" in prefix else str(names[0])
    return re.sub(r"(?<=\w)<.*>$", "", cursor.spelling)


def signature_of(code: str) -> str:
    """Cuts the body, and a constructor's initialisers, from a function's definition."""
    # The body opens at the first brace that is not a default argument's `= {`.
    return re.split(r"(?<=\))\s+: |(?<!=) \{", code)[0] + ";"


def declarations_in(parent: Cursor, scope: str, folder: Path) -> Iterator[tuple[Cursor, str]]:
    """Everything at namespace scope in `folder`, with its namespace relative to `halyard`."""
    for cursor in parent.get_children():
        if not cursor.location.file or not cursor.location.file.name.startswith(str(folder)):
            continue
        if cursor.kind == CursorKind.LINKAGE_SPEC:
            yield from declarations_in(cursor, scope, folder)
        elif cursor.kind != CursorKind.NAMESPACE:
            yield cursor, scope
        elif cursor.spelling != "detail":
            inner = f"{scope}{cursor.spelling}::".removeprefix("halyard::")
            yield from declarations_in(cursor, inner, folder)


def read_headers(root: Path, flags: list[str]) -> list[Page]:
    """A page for every header under include/halyard. `flags` locate the system's headers."""
    folder = root / "include/halyard"
    paths = sorted(path for path in folder.rglob("*") if path.suffix in {".h", ".hpp"})
    resources = next(Path(sys.prefix).glob("lib/clang/*"))
    unit = Index.create().parse(
        "all.cpp",
        ["-std=c++23", f"-I{folder.parent}", f"-resource-dir={resources}", *CUDA, *flags],
        [("all.cpp", "".join(f'#include "{path}"\n' for path in paths))],
        TranslationUnit.PARSE_DETAILED_PROCESSING_RECORD,
    )
    if errors := [str(it) for it in unit.diagnostics if it.severity >= Diagnostic.Error]:
        sys.exit("\n".join(errors))
    declarations: dict[Path, list[tuple[Cursor, str]]] = {path: [] for path in paths}
    for cursor, scope in declarations_in(unit.cursor, "", folder):
        declarations[Path(cursor.location.file.name).resolve()].append((cursor, scope))
    return [
        Header(unit, path, path.relative_to(root).as_posix()).page(found)
        for path, found in declarations.items()
    ]
