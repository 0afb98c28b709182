"""Reads the Python package with griffe, which parses the sources without importing them."""

import re
import textwrap
from collections.abc import Iterator
from pathlib import Path

import griffe

from .entries import Entry, Page

PACKAGE = "python/halyard"


def doc_of(item: griffe.Object) -> str:
    return item.docstring.value if item.docstring else ""


def wrapped(code: str) -> str:
    """Breaks a long line after commas, but only before a parameter or a string."""
    glued = re.sub(r"(?<!,) | (?!\w+:|[*'])", "\0", code)
    lines = textwrap.wrap(glued, 96, break_long_words=False, break_on_hyphens=False)
    return "\n    ".join(lines).replace("\0", " ")


def signature_of(function: griffe.Function) -> str:
    """The function as a stub file would declare it. griffe's own signature leaves out `self`."""
    code = str(function.signature())
    if function.parent.is_class and "staticmethod" not in function.labels:
        code = code.replace("(", f"({function.parameters[0].name}, ", 1).replace(", )", ")")
    return wrapped(f"def {code}: ...")


def members_of(cls: griffe.Class) -> Iterator[griffe.Object]:
    """The public members, including those that come from a base class that is not exported."""
    exported = cls.package.exports
    for name, member in cls.all_members.items():
        is_special = name.startswith("__") and name != "__init__" and member.docstring
        if name.startswith("_") and not is_special:
            continue
        member = member.final_target if member.is_alias else member
        if member.parent is cls or member.parent.name not in exported:
            yield member


def entries_of(item: griffe.Object, name: str, root: Path) -> Iterator[Entry]:
    """The entry for a class, function or attribute, followed by those for its members."""
    origin = f"{item.filepath.relative_to(root)}:{item.lineno}"
    entry = Entry(name, "", doc_of(item), origin, is_member="." in name)
    yield entry
    if item.is_function:
        decorators = "".join(f"@{it.value}\n" for it in item.decorators)
        entry.code = decorators + signature_of(item)
        entry.needs_doc = item.name != "__init__"
    elif item.is_attribute:
        # An attribute that a constructor copies from a parameter has that parameter's type.
        given = {it.name: it.annotation for it in getattr(item.parent, "parameters", [])}
        annotation = item.annotation or given.get(item.name)
        entry.code = f"{item.name}: {annotation}" if annotation else item.name
        entry.needs_doc = "property" in item.labels
    else:
        bases = [str(it) for it in item.bases if str(it) in [*item.package.exports, "Exception"]]
        entry.code = f"class {name}({', '.join(bases)}): ..." if bases else f"class {name}: ..."
        constructor = item.members.get("__init__")
        # A constructor that takes an object of the native module is not for users.
        if constructor and "_core." not in constructor.signature():
            yield from entries_of(constructor, f"{name}.__init__", root)
        for member in members_of(item):
            yield from entries_of(member, f"{name}.{member.name}", root)


def aliases_in(package: griffe.Module, entries: list[Entry]) -> list[Entry]:
    """An entry for the type aliases, such as `Intent`, that the public signatures use."""
    aliases = {
        name: wrapped(f"{name} = {member.value}")
        for module in package.modules.values()
        for name, member in module.members.items()
        if not member.is_alias and member.is_attribute and name[0].isupper() and not name.isupper()
    }
    used: set[str] = set()
    code = " ".join(entry.code for entry in entries)
    while found := aliases.keys() & set(re.findall(r"(?<![\w.])\w+", code)) - used:
        used |= found
        code = " ".join(aliases[name] for name in found)
    code = "\n".join(aliases[name] for name in sorted(used))
    doc = "Shorthands in the signatures above. The package does not export them."
    return [Entry("Type aliases", code, doc, PACKAGE, is_group=True)] if used else []


def read_package(root: Path) -> Page:
    """A page for the names in the package's `__all__`."""
    package = griffe.load("halyard", search_paths=[root / "python"], allow_inspection=False)
    entries: list[Entry] = []
    for name in package.exports:
        item = package[name]
        entries += entries_of(item.final_target if item.is_alias else item, name, root)
    entries += aliases_in(package, entries)
    return Page("Python reference", PACKAGE, "python", doc_of(package), entries)
