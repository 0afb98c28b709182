"""The snippets of the manual's pages."""

import re
from pathlib import Path

ROOT = Path(__file__).parents[2]


def snippets(page, language):
    """All of a page's blocks in one language, as one text."""
    text = (ROOT / page).read_text()
    blocks = re.findall(rf"^```{language}\n(.*?)^```$", text, re.DOTALL | re.MULTILINE)
    assert blocks, f"{page} has no {language}"
    return "".join(blocks)


def printed_by(example):
    """What the comment at the end of an example says that it prints."""
    return example.rpartition("  # ")[2]
