"""`run` with a profile: the table, the trace, the timeline and the report."""

import itertools
import json
import re
from pathlib import Path
from xml.etree import ElementTree

import pytest

SVG = "{http://www.w3.org/2000/svg}"
EXAMPLES = Path(__file__).resolve().parents[2] / "examples"


@pytest.fixture
def chains(work):
    """Three chains of two dispatches, and a copy."""
    work.commands.clear()
    for chain in "abc":
        work.buffers[chain] = {"dtype": "int32", "shape": [4]}
        work.commands += [
            work.dispatch | {"bind": ["x", chain], "label": f"{chain}{step}"} for step in (0, 1)
        ]
    work.commands.append({"copy": "c", "to": "y", "label": "out"})
    return work


LABELS = ["a0", "a1", "b0", "b1", "c0", "c1"]


def zones(work, category=None):
    events = json.loads((work.folder / "trace.json").read_text())["traceEvents"]
    return [e for e in events if e["ph"] == "X" and category in (None, e["cat"])]


@pytest.mark.parametrize(
    "options", [[], ["--profile=isolated"], ["--disable", "shader-clock"]], ids=str
)
def test_a_trace_has_each_dispatch_run_once(chains, options):
    result = chains.result("--trace", "trace.json", "--repeat", "3", *options)
    assert result.tolist() == [66, 72, 78, 84]
    dispatches = zones(chains, "dispatch")
    assert sorted(zone["name"] for zone in dispatches) == sorted(3 * LABELS)
    assert len({zone["args"]["submission"] for zone in dispatches}) == 3
    assert {"compile", "build", "submit"} <= {zone["cat"] for zone in zones(chains)}
    spans = sorted((z["tid"], round(z["ts"] * 1000), round(z["dur"] * 1000)) for z in zones(chains))
    assert spans[0][0] > 0
    for (lane, start, length), (next_lane, next_start, _) in itertools.pairwise(spans):
        assert lane != next_lane or start + length <= next_start


def test_a_fallback_is_said_even_without_the_table(chains):
    options = "--trace", "trace.json", "--disable", "shader-clock"
    assert re.search("^note: .*shader-clock", chains.run(*options).stdout, re.MULTILINE)
    assert {zone["args"]["mode"] for zone in zones(chains, "dispatch")} == {"isolated"}


def test_the_table_and_the_report_leave_out_the_warm_up(chains):
    options = "--profile=isolated", "--repeat", "5", "--warm-up", "2"
    text = chains.run(*options).stdout
    assert "5 times" in text
    assert "isolated mode: busy for" in text
    assert sorted(re.findall(r"^(\w+) +dispatch +3 .*% ", text, re.MULTILINE)) == LABELS
    report = chains.report(*options)
    assert report["stats"]["submissions"] == 5
    assert report["profile"]["concurrency"] == 1
    assert sum(row["share"] for row in report["profile"]["labels"]) == pytest.approx(1)
    assert "profile" not in chains.report()


def test_levels_mode_times_levels(chains):
    profile = chains.report("--profile=levels")["profile"]
    assert profile["mode"] == "levels"
    counts = {kind: 0 for kind in ("level", "dispatch", "copy")}
    for row in profile["labels"]:
        counts[row["kind"]] = counts.get(row["kind"], 0) + row["count"]
    assert (counts["level"], counts["dispatch"], counts["copy"]) == (2, 0, 1)


def test_zones_over_the_limit_are_counted(chains):
    options = "--profile=isolated", "--trace", "trace.json", "--repeat", "10", "--max-zones", "14"
    assert "zones dropped" in chains.run(*options).stdout
    assert 0 < len(zones(chains, "dispatch")) <= 14


def test_each_worker_of_the_cpu_has_a_lane(work):
    options = "--device", "cpu", "--trace", "trace.json", "--report", "report.json"
    work.call("run", EXAMPLES / "scale/job.json", *options)
    events = json.loads((work.folder / "trace.json").read_text())["traceEvents"]
    names = {e["tid"]: e["args"]["name"] for e in events if e["name"] == "thread_name"}
    assert [names[zone["tid"]] for zone in zones(work, "dispatch")] == 2 * ["main queue"]
    assert {names[zone["tid"]].split()[0] for zone in zones(work, "work")} == {"worker"}
    workers = json.loads((work.folder / "report.json").read_text())["workers"]
    assert [e["args"] for e in events if e.get("cat") == "pool"] == workers


def test_a_label_stays_text(work):
    work.dispatch["label"] = label = '<a href="x">&\x1b[2J\n]]>é'
    done = work.run("--profile", "--trace", "trace.json", "--timeline", "lanes.svg")
    shown = r'<a href="x">&\x1b[2J\x0a]]>é'
    assert shown in done.stdout
    assert [zone["name"] for zone in zones(work, "dispatch")] == [label]
    picture = ElementTree.parse(work.folder / "lanes.svg")
    assert any(text.text.startswith(shown[:20]) for text in picture.iter(SVG + "text"))


def test_statistics_count_invocations_and_memory(work):
    profile = work.report("--statistics", "--repeat", "2")["profile"]
    assert [row["compute_invocations"] for row in profile["statistics"]] == [4, 4]
    assert {"x", "y"} <= {use["label"] for use in profile["memory"]}
    text = work.run("--statistics", "--disable", "pipeline-statistics").stdout
    assert 'The device lacks "pipeline-statistics"' in text
    assert re.search(r"^ +\d+ +\d+ +1  x$", text, re.MULTILINE)


def test_a_render_pass_is_timed_and_counted(canvas):
    canvas.commands[0]["label"] = "paint"
    profile = canvas.report("--statistics", "--trace", "trace.json", "--validate")["profile"]
    assert [zone["name"] for zone in zones(canvas, "pass")] == ["paint"]
    assert [(row["vertices"], row["primitives"]) for row in profile["statistics"]] == [(3, 1)]


def test_a_failed_run_leaves_the_files_as_they_were(work):
    files = [work.write(name, "old") for name in ("trace.json", "lanes.svg", "out/y.npy")]
    done = work.run("--trace", "trace.json", "--timeline", "/dev/full", status=1)
    assert "/dev/full: cannot be written" in done.stderr
    work.dispatch["groups"] = [2**32 - 1]
    work.refusal("--trace", "trace.json", "--timeline", "lanes.svg")
    assert [file.read_text() for file in files] == 3 * ["old"]
    assert not list(work.folder.rglob(".halyard-*"))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--profile=level"], '--profile: unknown value "level"; did you mean "levels"?'),
        (["--profil"], 'did you mean "--profile"?'),
        (["--trace", "a", "--timeline", "a"], "a: would be written twice"),
        (["--trace", "."], "is a folder"),
        (["--timeline", ""], "the path is empty"),
        (["--warm-up", "1"], "--warm-up 1 leaves none of --repeat 1"),
        (["--max-zones", "0"], "--max-zones: expected a whole number of at least 1"),
        (["--profile", "--disable", "profiling"], "profiling"),
    ],
)
def test_bad_options(work, options, message):
    assert message in work.refusal(*options)
