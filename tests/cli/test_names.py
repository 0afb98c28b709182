"""Names from a job or a bundle stay text wherever the command shows or writes them."""

import json

import pytest

NAME = "a\x1b]0;title\x07\x9b2J\rb"
SHOWN = r"a\x1b]0;title\x07\xc2\x9b2J\x0db"


def assert_harmless(text):
    assert all(c == "\n" or c.isprintable() for c in text), ascii(text)


def test_in_tables_and_reports(work):
    work.shaders[NAME] = work.shaders.pop("add")
    work.buffers[NAME] = work.buffers.pop("x")
    work.buffers["out\x9b2J"] = work.buffers.pop("y")
    work.dispatch.update(dispatch=NAME, bind=[NAME, "out\x9b2J"])
    for done in (
        work.run("--statistics", "--report", "report.json"),
        work.call("plan", "job.json"),
    ):
        assert SHOWN in done.stdout
        assert_harmless(done.stdout + done.stderr)
    report = (work.folder / "report.json").read_text()
    assert_harmless(report)
    assert json.loads(report)["shaders"].keys() == {NAME}


def test_in_the_librarys_messages(work):
    work.commands.append({"copy": "y", "to": "y", "label": NAME})
    assert SHOWN in work.refusal()


def test_in_a_compilers_messages(work):
    work.shader("add", '#version 450\n#include "\x1b[2J"\n')
    message = work.refusal()
    assert r"\x1b[2J" in message
    assert_harmless(message)


def test_in_a_bundle(work):
    name = NAME + '\n*/ "; int injected;'
    member = {"name": name, "type": "int32", "offsets": [0]}
    entry = {"name": name, "push_size": 4, "push_members": [member]}
    work.write("k.json", json.dumps({"entry_points": [entry]}))
    work.call("pack", "k.json", "-o", "k.hyb")
    table = work.call("inspect", "k.hyb").stdout
    assert table.count(SHOWN + r"\x0a*/") == 2
    assert_harmless(table + work.call("inspect", "k.hyb", "--json").stdout)
    assert work.inspect("k.hyb").keys() == {name}

    work.call("pack", "k.hyb", "--embed", "shaders", "-o", "k.cpp")
    assert "injected" not in (work.folder / "k.cpp").read_text()


@pytest.mark.parametrize("name", ["a;touch b", "a\nb:"])
def test_a_depfile_cannot_be_given_a_command(work, name):
    work.write(f"{name}.comp", (work.folder / "add.comp").read_text())
    done = work.call("pack", f"{name}.comp", "-o", "k.hyb", "--depfile", "k.d", status=2)
    assert "a depfile cannot name" in done.stderr
    assert not list(work.folder.glob("k.*"))
