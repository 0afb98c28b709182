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
        (b"", "utf-16-le"),
        (b"", "utf-16-be"),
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
        (b'{\n "commands": [\n  {} {}', "job.json:3:6: syntax error"),
        (b'{\r\n "commands": [],\r\n}', "job.json:3:1: JSON allows no comma before '}'"),
        ('{"é": 1 ]'.encode("utf-8-sig"), "job.json:1:9: syntax error"),
        (b'{"commands": [', "unexpected end of input"),
        (b'{"commands": []} {}', "job.json:1:18: syntax error"),
        (b"{'commands': []}", "job.json:1:2: JSON takes strings in straight double quotes"),
        (b'# note\n{"commands": []}', "job.json:1:1: a comment starts with //"),
        (rb'{"shaders": {"a": "src\a.comp"}}', "write paths with /"),
        ('{"é": 1}'.encode("latin-1"), "save the file as UTF-8"),
        (b'{"commands": [1, -Infinity]}', "no NaN or Infinity"),
        (b'{"commands": [True]}', 'job.json:1:15: "True" is not JSON'),
        (b'{"commands": [fill, 1]}', '"fill" is not JSON'),
        (b'{"commands": [1e999]}', "number overflow"),
        ("{}".encode("utf-32"), "job.json: is not text in UTF-8 or UTF-16"),
        ("{}".encode("utf-16")[:-1], "job.json: is not text"),
        ('"\ud800"'.encode("utf-16", "surrogatepass"), "job.json: is not text"),
        (b'{"commands": []}\0 and more', "job.json: is not text"),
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
