"""WGSL, from the source to its results on the device."""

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


def test_stray_reads_are_clamped(work):
    use(work, "var own = array(10, 20); y[i] = x[i + 2] + own[i];")
    assert work.result().tolist() == [13, 24, 24, 24]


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


def test_overrides_are_fixed_by_pack_and_not_by_the_job(work):
    head = "override times = 2; override negate = false;"
    use(work, "y[i] = select(times, -times, negate) * x[i];", head)
    assert work.result().tolist() == [2, 4, 6, 8]
    work.dispatch["constants"] = {"times": 3}
    assert "halyard pack --override" in work.refusal()

    del work.dispatch["constants"]
    work.shaders["add"] = "add.hyb"
    for times in 3, 4:  # The second must not be served the first from the cache.
        overrides = ["--override", f"times={times}", "--override", "negate=true"]
        work.call("pack", "add.wgsl", "-o", "add.hyb", *overrides)
        assert work.result().tolist() == [-times * x for x in (1, 2, 3, 4)]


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
