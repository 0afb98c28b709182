"""The program in program/ passes, and leaves out nothing that is public."""

import os
import re
import subprocess
from pathlib import Path

import pytest

HERE = Path(__file__).resolve().parent
HEADERS = HERE.parents[1] / "include/halyard"
PROGRAM = os.environ["HALYARD_PROGRAM"]

COMMENT_OR_TEXT = re.compile(r'//[^\n]*|/\*.*?\*/|"[^"\n]*"', re.DOTALL)
HIDDEN = re.compile(
    r"^namespace (halyard::)?detail \{(\n[^\n]*\n\}$|.*?^\}  // namespace[^\n]*$)"
    r"|^(?P<indent> *) (private|protected):.*?^(?P=indent)\};",
    re.DOTALL | re.MULTILINE,
)
NOT_A_NAME = re.compile(
    r"^#[^\n]*|\b(std|detail)(::\w+)+|template <[^>]*>|\w*[Vv]k[A-Z]\w+", re.MULTILINE
)
KEYWORDS = {"enum", "static", "double", "public", "friend", "nodiscard", "requires", "concept"}


def symbols(option, file):
    listed = subprocess.check_output(["nm", "--dynamic", "--demangle", option, file], text=True)
    return set(re.findall(r" [TU] (halyard::.*)", listed))


def words_in(text):
    return set(re.findall(r"\b[A-Za-z_]\w*", COMMENT_OR_TEXT.sub(" ", text)))


def public_names(header):
    """All that a C++ header declares, but for parameters and what is private or in a function."""
    text = NOT_A_NAME.sub(" ", COMMENT_OR_TEXT.sub(" ", HIDDEN.sub("", header)))
    kept, depth, in_function = [], 0, False
    for token in re.findall(r"\w+|[(){};]", text):
        in_function = (in_function or token == "(") and (depth > 0 or token != ";")
        if not in_function:
            kept.append(token)
        depth += in_function * ((token in "({") - (token in ")}"))
        in_function &= depth > 0 or token != "}"
    return {word for word in words_in(" ".join(kept)) if not word.isupper()} - KEYWORDS


def test_it_passes(tmp_path):
    done = subprocess.run([PROGRAM, HERE / "stored", tmp_path], capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (0, "compatible\n"), done.stderr


@pytest.mark.parametrize(
    "library", os.environ["HALYARD_LIBRARIES"].split(":"), ids=os.path.basename
)
def test_it_calls_all_that_a_library_exports(library):
    exported = symbols("--defined-only", library)
    assert exported
    assert exported - symbols("--undefined-only", PROGRAM) == set()


def test_it_names_all_that_the_headers_declare():
    used = words_in("".join(file.read_text() for file in HERE.glob("program/*")))
    declared = {file.name: public_names(file.read_text()) for file in HEADERS.glob("*.hpp")}
    assert {"BufferDesc", "uninitialized", "read_back", "slice", "kRest"} <= declared["buffer.hpp"]
    assert {file: names - used for file, names in declared.items() if names - used} == {}


def test_no_header_has_a_word_that_a_common_header_makes_a_macro():
    windows = {"interface", "near", "far", "small", "IN", "OUT", "ERROR"}
    xlib = {"None", "Bool", "Status", "Always", "Success", "True", "False"}
    qt = {"signals", "slots", "emit", "foreach", "forever"}
    for file in HEADERS.iterdir():
        text = COMMENT_OR_TEXT.sub(" ", file.read_text())
        # Qt's `slots` expands to nothing, which a parameter can bear.
        assert words_in(text.replace("& slots =", "")) & (windows | xlib | qt) == set(), file.name
        assert not re.search(r"\b(min|max)\(", text), file.name
