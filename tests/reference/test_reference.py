"""The reference generator, on a small project of its own. It runs in environments/docs.yml."""

import ast
import sys
from pathlib import Path

import pytest
from markdown_it import MarkdownIt

sys.path.insert(0, str(Path(__file__).resolve().parents[2] / "tools"))
from reference.__main__ import update
from reference.links import broken_links
from reference.pages import prose

HEADER = """#define HALYARD_API
#define HALYARD_EXPERIMENTAL

/// Lamps.
namespace halyard {
namespace detail {
struct Filament {};
}

/// A lamp.
class HALYARD_API Lamp {
 public:
  int watts = 40;  ///< When fully on.

  /// Sets the level.
  void dim(int level = {}) { hidden_ = level; }
  void dim(float level);
  bool lit() const;  ///< Whether it is on.
  /// Flashes it.
  HALYARD_EXPERIMENTAL void flash();
  /// Sets the level of one side.
  void dim(int level, int side);

 private:
  /// A secret.
  int hidden_ = 0;
  void rewire();
};

/// A new kind of lamp.
struct HALYARD_EXPERIMENTAL Laser {};

/// Finds a lamp.
HALYARD_EXPERIMENTAL
Lamp find_lamp();

}  // namespace halyard
"""
MODULE = '''
class _Fitting:
    def mount(self, height: float = 2) -> None:
        """Mounts it."""

class Lamp(_Fitting):
    """A lamp."""

    def __init__(self, watts: int, flicker: float = 0, warm_up_in_seconds: float = 0,
                 colours: tuple[str, ...] = ()):
        """Unpacks one."""
        self.watts = watts

    @property
    def lit(self) -> bool:
        """Whether it is on."""

    def _rewire(self): ...

def helper(): ...
'''
PACKAGE = '"""Lamps."""\nfrom ._lamp import Lamp\n__all__ = ["Lamp"]\n'
CPP_PAGES = "docs/reference/cpp/"
CPP_PAGE = CPP_PAGES + "os/lamp_hpp.md"


def write(root, files):
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text)
    return [root / name for name in files]


@pytest.fixture
def root(tmp_path):
    files = {
        "include/halyard/os/lamp.hpp": HEADER,
        "python/halyard/__init__.py": PACKAGE,
        "python/halyard/_lamp.py": MODULE,
    }
    write(tmp_path, files)
    assert update(tmp_path, check=False) == []
    return tmp_path


def sections(root, page):
    parts = (root / page).read_text().replace("\n### ", "\n## ").split("\n## ")[1:]
    return {part.split("\n")[0].strip("`"): part for part in parts}


def test_a_header_in_a_subfolder_gets_a_page_with_only_its_public_api(root):
    found = sections(root, CPP_PAGE)
    members = ["Lamp::dim", "Lamp::lit", "Lamp::flash"]
    assert list(found) == ["Constants", "Lamp", *members, "Laser", "find_lamp"]
    assert "class Lamp {\n public:\n  int watts = 40;  ///< When fully on.\n};" in found["Lamp"]
    assert "void dim(int level = {});\nvoid dim(float level);" in found["Lamp::dim"]
    assert "void dim(int level, int side);" in found["Lamp::dim"]
    assert "\n## Constants\n" in (root / CPP_PAGE).read_text()
    assert "Whether it is on.\n\n```cpp\nbool lit() const;\n```" in found["Lamp::lit"]
    assert "(os/lamp_hpp.md) | Lamps. |" in (root / "docs/reference/cpp/README.md").read_text()


def test_experimental_declarations_are_marked(root):
    marked = [name for name, text in sections(root, CPP_PAGE).items() if "**Experimental" in text]
    assert marked == ["Lamp::flash", "Laser", "find_lamp"]


def test_the_python_page_has_exported_names_and_what_they_inherit(root):
    found = sections(root, "docs/reference/python.md")
    assert sorted(found) == ["Lamp", "Lamp.__init__", "Lamp.lit", "Lamp.mount", "Lamp.watts"]
    assert "def mount(self, height: float = 2) -> None: ..." in found["Lamp.mount"]
    assert "Unpacks one." in found["Lamp.__init__"]
    assert "\n    colours: tuple[str, ...] = ()" in found["Lamp.__init__"]
    assert "watts: int" in found["Lamp.watts"]
    for text in found.values():
        assert ast.parse(text.split("```")[1].removeprefix("python")).body


def test_check_names_stale_pages_and_leaves_them_alone(root):
    assert update(root, check=True) == []
    orphan = CPP_PAGES + "gone_hpp.md"
    write(root, {orphan: "", "include/halyard/os/lamp.hpp": HEADER.replace("A lamp", "A light")})
    assert [it.split(":")[0] for it in update(root, check=True)] == [orphan, CPP_PAGE]
    assert "A light" not in (root / CPP_PAGE).read_text()
    update(root, check=False)
    assert update(root, check=True) == []
    assert not (root / orphan).exists()


def test_a_missing_doc_comment_is_reported_with_its_line(root):
    files = {
        "include/halyard/os/lamp.hpp": HEADER.replace("  ///< Whether it is on.", ""),
        "python/halyard/_lamp.py": MODULE.replace('"""Mounts it."""', "..."),
    }
    write(root, files)
    assert update(root, check=False) == [
        "include/halyard/os/lamp.hpp:18: Lamp::lit has no doc comment",
        "python/halyard/_lamp.py:3: Lamp.mount has no doc comment",
    ]


def test_a_header_that_does_not_compile_is_an_error(root):
    write(root, {"include/halyard/broken.hpp": "Missing thing;\n"})
    with pytest.raises(SystemExit, match=r"broken\.hpp:1.*Missing"):
        update(root, check=True)


@pytest.mark.parametrize(
    "text",
    [
        "List<T> and <b>, a * b * c, _private_ names, a | b, [x](y), &amp; and ~~z~~",
        "# not a heading, __init__, *_kernel.h, a \\* and a lone `",
        "12. Not a list",
    ],
)
def test_text_stays_text(text):
    (block,) = prose(text, "page.md", {})
    opening, body, _ = MarkdownIt().enable(["table", "strikethrough"]).parse(block)
    assert opening.type == "paragraph_open"
    assert {child.type for child in body.children} <= {"text", "code_inline"}
    assert "".join(child.content for child in body.children) == text


def test_broken_links_are_reported(tmp_path):
    docs = "docs"  # Spelled apart, so that the project's own check does not look for these pages.
    files = {
        f"{docs}/a.md": "# `A::b`, c\n## Twice\n## Twice\n```\n# Code\n[no link](x.md)\n```\n",
        "README.md": (
            f"[1]({docs}/a.md#ab-c) [2]({docs}/a.md#twice-1) [3](https://example.com/x.md)\n"
            f"[4]({docs}/a.md#code)\n\n| a |\n| - |\n| ![5](lost.png) |\n\n[6](#top)\n"
        ),
        "main.cpp": f"// See {docs}/a.md#twice,\n// and {docs}/b.md.\n",
    }
    assert list(broken_links(tmp_path, write(tmp_path, files))) == [
        f"README.md:2: {docs}/a.md#code: no such heading",
        "README.md:6: lost.png: no such file",
        "README.md:8: #top: no such heading",
        f"main.cpp:2: {docs}/b.md: no such file",
    ]
