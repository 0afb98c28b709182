"""Job files as editors and shells save them."""

import codecs
import json

import numpy as np
import pytest

NAME = "é€𝄞"  # Two, three and four bytes in UTF-8.


@pytest.mark.parametrize(
    ("mark", "encoding"),
    [
        (b"", "utf-8"),
        (codecs.BOM_UTF8, "utf-8"),
        (codecs.BOM_UTF16_LE, "utf-16-le"),
        (codecs.BOM_UTF16_BE, "utf-16-be"),
    ],
)
def test_encodings_with_comments_and_crlf(work, mark, encoding):
    work.buffers[NAME] = work.buffers.pop("y")
    work.dispatch["bind"] = ["x", NAME]
    body = json.dumps(work.job, indent=2, ensure_ascii=False)
    text = f"// a note\n/* and\nanother */ {body} // the end".replace("\n", "\r\n")
    assert work.result(name=NAME, contents=mark + text.encode(encoding)).tolist() == [
        11,
        12,
        13,
        14,
    ]


@pytest.mark.parametrize(
    ("contents", "message"),
    [
        (b"", "job.json:1:1: the file is empty"),
        (b'{\n "commands": [\n  {} {}', "json:3:6: syntax error: expected ',' or ']', found '{'"),
        (b'{\r\n "commands": [],\r\n}', "job.json:3:1: JSON allows no comma before '}'"),
        (b"[1, // a note\n]", "job.json:2:1: JSON allows no comma before ']'"),
        ('{"é": 1 ]'.encode("utf-8-sig"), "job.json:1:9: syntax error: expected ',' or '}'"),
        (b'{"commands": [', "expected a value, found the end of the file"),
        (b'{"commands": []} {}', "job.json:1:18: syntax error: expected the end of the file"),
        (b'{"a" /* : */ 1}', "expected ':', found '1'"),
        (b'{"a": }', "expected a value, found '}'"),
        (b'{"a": "\\"" "b": 2}', "expected ',' or '}', found a string"),
        (b'{"a": 1, 2: 3}', "expected a key in double quotes, found '2'"),
        (b"[1", "expected ',' or ']', found the end of the file"),
        (b"// a note", "expected a value, found the end of the file"),
        (b"[/* a note ]", "the comment has no closing */"),
        (b"[/ a note ]", "a comment starts with // or /*"),
        (b'{"a": "b,\n "c": 1}', "job.json:1:10: the string has no closing quote"),
        (b'["a', "the string has no closing quote"),
        (b'["a\tb"]', "job.json:1:4: a tab or other control character in a string"),
        (rb'["\ud83d"]', "half of a surrogate pair"),
        (rb'["C:\users"]', "write paths with /"),
        (b"[1., 2]", '"1." is not JSON; numbers are written as'),
        (b"[0x10]", '"0x10" is not JSON; numbers are written as'),
        (b"[tru]", '"tru" is not JSON; strings need quotes'),
        (b"{'commands': []}", "job.json:1:2: JSON takes strings in straight double quotes"),
        (b'# note\n{"commands": []}', "job.json:1:1: a comment starts with //"),
        (rb'{"shaders": {"a": "src\a.comp"}}', "write paths with /"),
        ('{"é": 1}'.encode("latin-1"), "save the file as UTF-8"),
        (b'{"commands": [1, -Infinity]}', "no NaN or Infinity"),
        (b'{"commands": [True]}', 'job.json:1:15: "True" is not JSON'),
        (b'{"commands": [fill, 1]}', '"fill" is not JSON'),
        (b'{"commands": [1e999]}', "the number '1e999' is too large"),
        ("{}".encode("utf-32"), "job.json: is UTF-32; save it as UTF-8"),
        ("{}".encode("utf-16-le"), "UTF-16 with no byte-order mark; save it as UTF-8"),
        ("{}".encode("utf-16-be"), "UTF-16 with no byte-order mark; save it as UTF-8"),
        ("{}".encode("utf-16")[:-1], "job.json: has the byte-order mark of UTF-16, but is not"),
        ('"\ud800"'.encode("utf-16", "surrogatepass"), "is not valid UTF-16"),
        ("".encode("utf-16"), "job.json:1:1: the file is empty"),
        (b'{"commands": []}\0 and more', "job.json: has a zero byte, so it is not text"),
        (b"[]", "job.json: expected an object, found a list"),
        (b"{}", 'job.json: the key "commands" is missing'),
        (b'{"commands": [], "commands": []}', 'job.json: the key "commands" occurs twice'),
        (b'{"commands": [{}, {"to": 1, "to": 1}]}', 'commands[1]: the key "to" occurs twice'),
    ],
)
def test_malformed_document(work, contents, message):
    assert message in work.refusal(contents=contents)


def test_missing_job_file(work):
    assert (
        "none.json: cannot be read: No such file" in work.call("run", "none.json", status=2).stderr
    )


def test_paths_in_a_job_start_at_the_job_and_those_in_options_at_the_working_folder(work):
    home = work.folder / "my jobs" / "nº 1"
    home.mkdir(parents=True)
    np.save(home / "the start.npy", np.full(4, 100, np.int32))
    np.save(work.folder / "a=b c.npy", np.arange(4, dtype=np.int32))
    work.shaders["add"] = "../../add.comp"
    work.buffers["y"] = {"file": "the start.npy", "role": "output"}
    (home / "job file.json").write_text(json.dumps(work.job))
    work.call("run", "--input", "x=a=b c.npy", "my jobs/nº 1/job file.json", "--out", "new/out put")
    assert np.load(work.folder / "new/out put/y.npy").tolist() == [110, 111, 112, 113]
