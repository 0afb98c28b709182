"""WGSL, from the source to its results on the device."""

import json

import pytest

pytestmark = pytest.mark.usefixtures("naga")

HEAD = """
@group(0) @binding(0) var<storage> x: array<i32>;
@group(0) @binding(1) var<storage, read_write> y: array<i32>;
"""
MAIN = "@compute @workgroup_size(4) fn main(@builtin(local_invocation_index) i: u32)"


def use(work, body, head=""):
    work.shader("add", f"{HEAD}{head}\n{MAIN} {{ {body} }}", "wgsl")
    work.dispatch.update(groups=[1], bind={"x": "x", "y": "y"}, push=[])


def test_immediates_are_push_constants(work):
    use(work, "y[i] = x[i] + push.amount;", "struct P { amount: i32 } var<immediate> push: P;")
    work.dispatch["push"] = {"amount": 10}
    assert work.result().tolist() == [11, 12, 13, 14]


def test_a_stray_read_gives_zero_unless_the_array_has_a_fixed_size(work):
    use(work, "var own = array(10, 20); y[i] = x[i + 2] + own[i];")
    assert work.result().tolist() == [13, 24, 20, 20]
    assert work.result("--disable", "robust-buffer-range").tolist() == [13, 24, 20, 20]


def test_atomics_work_with_bounds_checks(work):
    work.shader(
        "add",
        HEAD.replace("y: array<i32>", "y: array<atomic<i32>>")
        + MAIN
        + "{ atomicAdd(&y[i / 2], x[i]); }",
        "wgsl",
    )
    work.dispatch.update(groups=[1], push=[])
    assert work.result().tolist() == [3, 7, 0, 0]


def test_workgroup_memory_starts_as_zeros_without_the_devices_help(work):
    use(
        work,
        "y[i] += tile[i]; workgroupBarrier(); tile[i] = x[i];",
        "var<workgroup> tile: array<i32, 4>;",
    )
    work.commands *= 8
    assert work.result("--disable", "zeroed-workgroup-memory").tolist() == [0, 0, 0, 0]


def test_whole_values_move_between_buffers_and_workgroup_memory(work):
    source = f"""
        struct Item {{ first: i32, rest: array<i32, 1> }}
        @group(0) @binding(0) var<storage> x: array<Item, 2>;
        @group(0) @binding(1) var<storage, read_write> y: array<Item, 2>;
        var<workgroup> items: array<Item, 2>;
        var<workgroup> count: atomic<i32>;
        {MAIN} {{
          if i == 0 {{ items = x; }}
          atomicAdd(&count, 10);
          let all = workgroupUniformLoad(&items);
          if i == 1 {{ y[0] = items[1]; y[1] = Item(all[0].rest[0], array(atomicLoad(&count))); }}
        }}"""
    work.shader("add", source, "wgsl")
    work.dispatch.update(groups=[1], push=[])
    assert work.result().tolist() == [3, 4, 2, 40]


def test_each_command_sets_its_own_overrides(work):
    use(work, "y[i] += times * x[i];", "@id(3) override times: i32;")
    assert 'commands[0]: the override "times" has no default' in work.refusal()
    work.commands[:] = [work.dispatch | {"constants": it} for it in ({"times": 1}, {"3": 10})]
    assert work.result().tolist() == [11, 22, 33, 44]
    labels = {row["label"] for row in work.report("--profile")["profile"]["labels"]}
    assert {"add times=1", "add 3=10"} <= labels
    work.commands[1]["constants"] = {"times": 0.5}
    assert "commands[1].constants.times" in work.refusal()


def test_an_override_can_be_tuned(work):
    use(work, "y[i] = x[i] * factor;", "override factor = 2;")
    work.write("job.json", json.dumps(work.job))
    work.call("tune", "job.json", "--constant", "factor=2,3", "--turns", "1", "--report", "r.json")
    candidates = json.loads((work.folder / "r.json").read_text())["candidates"]
    assert [candidate["verdict"] for candidate in candidates] == ["measured", "differs"]


def test_pack_gives_each_entry_point_its_own_overrides(work):
    stages = (f"@compute @workgroup_size(width) fn {name}() {{}}" for name in "abc")
    work.write("three.wgsl", "override width: u32;" + "".join(stages))
    entries = "--entry", "a,width=2", "--entry", "c"
    work.call("pack", "three.wgsl", "-o", "two.hyb", "--override", "width=7", *entries)
    sizes = {name: it["group_size"][0] for name, it in work.inspect("two.hyb").items()}
    assert sizes == {"a": 2, "c": 7}


def test_a_bundles_overrides_are_fixed_by_pack(work):
    head = "override times = 2; override negate = false;"
    use(work, "y[i] = select(times, -times, negate) * x[i];", head)
    work.dispatch["constants"] = {"negate": True}
    assert work.result().tolist() == [-2, -4, -6, -8]

    del work.dispatch["constants"]
    work.shaders["add"] = "add.hyb"
    for times in 3, 4:  # The second must not be served the first from the cache.
        overrides = ["--override", f"times={times}", "--override", "negate=true"]
        work.call("pack", "add.wgsl", "-o", "add.hyb", *overrides)
        assert work.result().tolist() == [-times * x for x in (1, 2, 3, 4)]
    work.dispatch["constants"] = {"times": 3}
    assert "fixed when the bundle was packed" in work.refusal()


def test_each_switch_changes_the_bundle_despite_the_cache(work):
    use(work, "tile[i] = x[i];", "var<workgroup> tile: array<i32, 4>;")
    bundles = set()
    for options in [], ["--no-bounds-checks"], ["--no-workgroup-zeroing"]:
        work.call("pack", "add.wgsl", "-o", "add.hyb", *options)
        bundles.add((work.folder / "add.hyb").read_bytes())
    assert len(bundles) == 3


def test_no_other_program_and_no_temporary_file_is_needed(work):
    work.environment |= {"PATH": str(work.folder), "TMPDIR": str(work.folder / "absent")}
    use(work, "y[i] = x[i];")
    assert work.result().tolist() == [1, 2, 3, 4]
    use(work, "y[i] = z;")
    assert "shaders.add: add.wgsl:5:" in work.refusal()
