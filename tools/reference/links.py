"""Checks the relative links in Markdown files, and the pages that source files refer to."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import cache
from itertools import pairwise
from pathlib import Path
from urllib.parse import unquote, urlsplit

from markdown_it import MarkdownIt
from markdown_it.token import Token

PAGE_IN_SOURCE = re.compile(r"(?<![\w/.-])docs/[\w/-]+\.md(?:#[\w-]+)?")


def anchors_for(headings: list[str]) -> list[str]:
    """The anchors that GitHub gives to a page's headings. It numbers repeated ones."""
    seen: Counter[str] = Counter()
    anchors = []
    for heading in headings:
        anchor = re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-")
        anchors.append(f"{anchor}-{seen[anchor]}" if seen[anchor] else anchor)
        seen[anchor] += 1
    return anchors


@cache
def tokens_in(page: Path) -> list[Token]:
    return list(MarkdownIt("commonmark").enable("table").parse(page.read_text()))


def anchors_in(page: Path) -> list[str]:
    headings = [
        "".join(child.content for child in token.children or [])
        for opening, token in pairwise(tokens_in(page))
        if opening.type == "heading_open"
    ]
    return anchors_for(headings)


def links_in(file: Path) -> Iterator[tuple[int, str]]:
    """Each link in a Markdown file, or each page named in any other file, with its line."""
    if file.suffix != ".md":
        for line, text in enumerate(file.read_text(errors="replace").splitlines(), 1):
            yield from ((line, page) for page in PAGE_IN_SOURCE.findall(text))
        return
    line = 1
    for token in tokens_in(file):
        line = token.map[0] + 1 if token.map else line
        for child in token.children or []:
            line += child.type in {"softbreak", "hardbreak"}
            if link := child.attrs.get("href") or child.attrs.get("src"):
                yield line, str(link)


def broken_links(root: Path, files: list[Path]) -> Iterator[str]:
    """A message for each link to a file or heading that does not exist. URLs are not followed."""
    for file in files:
        for line, link in links_in(file):
            parts = urlsplit(link)
            if parts.scheme or parts.netloc:
                continue
            base = file.parent if file.suffix == ".md" else root
            target = (base / unquote(parts.path)).resolve() if parts.path else file
            anchor = unquote(parts.fragment)
            where = f"{file.relative_to(root)}:{line}: {link}"
            if not target.exists():
                yield f"{where}: no such file"
            elif anchor and target.suffix == ".md" and anchor not in anchors_in(target):
                yield f"{where}: no such heading"
