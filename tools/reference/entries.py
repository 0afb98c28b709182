"""The language-neutral description of an API, which the readers produce and `pages` renders."""

from dataclasses import dataclass, field


@dataclass
class Entry:
    """A public type, function or block of constants."""

    name: str
    code: str
    doc: str
    origin: str
    """The file and line of the declaration."""
    is_member: bool = False
    is_experimental: bool = False
    needs_doc: bool = True
    is_group: bool = False
    """Whether the name is a phrase, such as "Constants", and not an identifier."""

    @property
    def title(self) -> str:
        return self.name if self.is_group else f"`{self.name}`"


@dataclass
class Page:
    """The public API of one header or package."""

    title: str
    source: str
    """The path of the header or package in the repository."""
    language: str
    doc: str
    entries: list[Entry] = field(default_factory=list)

    def undocumented(self) -> list[str]:
        """A message for each missing doc comment."""
        found = [] if self.doc else [f"{self.source}: the file has no opening comment"]
        missing = (entry for entry in self.entries if entry.needs_doc and not entry.doc)
        return found + [f"{entry.origin}: {entry.name} has no doc comment" for entry in missing]
