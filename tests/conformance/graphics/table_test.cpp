// Bindless tables of textures and buffers.
#include <random>

#include "conformance/graphics/fixture.hpp"

namespace halyard::test {
namespace {

constexpr std::uint32_t kImages = 4096;

BindGroupLayout image_table() {
  return {
      {.binding = 0, .kind = BindingKind::sampled_texture, .array_size = kImages, .table = true},
      {1, BindingKind::sampler}};
}
BindGroupLayout buffer_table() { return {{.array_size = 8, .table = true}}; }
BindGroupLayout one_buffer() { return {{0, BindingKind::storage_buffer}}; }

class GraphicsTables : public GraphicsConformance {
 protected:
  void SetUp() override {
    GraphicsConformance::SetUp();
    if (IsSkipped()) return;
    SKIP_WITHOUT(capability::bindless);
  }

  BindGroup images(const std::vector<Binding>& first) const {
    return must(device_.create_bind_group(
        {.label = "images", .bind = {Binding::array(first), sampler()}, .layout = image_table()}));
  }
  BindGroup cells(const std::vector<Binding>& first) const {
    return must(device_.create_bind_group(
        {.label = "cells", .bind = {Binding::array(first)}, .layout = buffer_table()}));
  }

  /// Adds a pass that shows four elements in the target's columns.
  void show(Graph& graph, const TextureView& target, const BindGroup& table,
            std::uint32_t first = 0) {
    begin_clearing(graph, target);
    graph.draw(pipeline({.vertex = shader("cover"),
                         .fragment = shader("table_columns"),
                         .layouts = {image_table()}}),
               {.count = 3, .push = bytes_of(first), .bind_groups = {table}});
    graph.end_pass();
  }
  /// The colours of the first row. An empty element has no colour, and any alpha.
  std::string row_of(const Texture& target) const {
    std::string row = sketch_of(target).substr(0, 4);
    std::ranges::replace(row, 'K', '.');
    return row;
  }

  Kernel laid_out(std::string_view name, std::vector<BindGroupLayout> layouts) const {
    return must(
        device_.create_kernel({.bundle = bundle_named(name), .layouts = std::move(layouts)}));
  }
  void gather(Graph& graph, const BindGroup& table, const Range& seen) const {
    graph.dispatch(laid_out("table_gather", {buffer_table(), one_buffer()}),
                   {.bind = {seen}, .bind_groups = {table}});
  }
};
INSTANTIATE_TEST_SUITE_P(, GraphicsTables, testing::ValuesIn(devices_under_test()), device_suffix);

TEST_P(GraphicsTables, GiveEachInvocationTheLengthOfItsOwnElement) {
  const BindGroup table = cells({zeroed("a", 12), zeroed("b", 4), {}, zeroed("d", 20)});
  const Buffer seen = zeroed("seen", 16);
  Graph graph;
  graph.dispatch(laid_out("table_lengths", {buffer_table(), one_buffer()}),
                 {.bind = {seen}, .bind_groups = {table}});
  run(graph);
  EXPECT_EQ(words_in(seen), (Words{3, 1, 0, 5}));
}

TEST_P(GraphicsTables, MayBePartlyFilledAndKeepTheirElementsAlive) {
  const BindGroup table = images({sketched("R"), {}, sketched("B")});
  must(table.update(0, kImages - 2, {sketched("G"), sketched("Y")}));
  const std::array targets{canvas(), canvas()};
  Graph graph;
  show(graph, targets[0], table);
  show(graph, targets[1], table, kImages - 4);
  run(graph);
  EXPECT_EQ(row_of(targets[0]), "R.B.");
  EXPECT_EQ(row_of(targets[1]), "..GY");
}

TEST_P(GraphicsTables, ShowEachSubmissionTheElementsThatTheyHadThen) {
  const BindGroup table = images({});
  Graph graph;
  const TextureSlot slot = graph.texture_slot("target", {Format::rgba8unorm, kCanvas});
  show(graph, slot, table);
  const Program program = must(device_.compile(graph));

  std::mt19937 random(first_seed());
  std::string row = "....";
  std::vector<Texture> targets(60);
  for (Texture& target : targets) target = canvas();
  std::vector<std::string> expected;
  for (const Texture& target : targets) {
    for (auto updates = random() % 3; updates > 0; --updates) {
      const auto column = static_cast<std::uint32_t>(random() % 4);
      row[column] = ".RGBCMY"[random() % 7];
      must(table.update(0, column, {row[column] == '.' ? Binding() : sketched({&row[column], 1})}));
    }
    const List<SlotBinding> slots{{slot, target}};
    must(random() % 2 == 0 ? device_.submit(program, slots) : device_.submit(graph, slots));
    expected.push_back(row);
  }
  for (std::size_t i = 0; i < targets.size(); ++i) EXPECT_EQ(row_of(targets[i]), expected[i]) << i;
}

TEST_P(GraphicsTables, CostAProgramOnlyTheElementsThatChange) {
  const BindGroup table = images({});
  const Texture target = canvas();
  const std::array inks{sketched("R"), sketched("G")};
  Graph graph;
  show(graph, target, table);
  const Program program = must(device_.compile(graph));
  must(device_.wait_idle());  // Any unfinished work might be using the table.
  const Counters before = device_.counters();
  for (std::size_t turn = 0; turn < 10; ++turn) {
    must(table.update(0, 1, {inks[turn % 2]}));
    run(program);
  }
  EXPECT_EQ(device_.counters().recordings, before.recordings);
  EXPECT_EQ(device_.counters().descriptor_writes, before.descriptor_writes + 10);
  EXPECT_EQ(row_of(target), ".G..");
}

TEST_P(GraphicsTables, AreOrderedWithWhatTheGraphWritesDirectlyAndNothingElse) {
  const Texture rendered = sketched("K");
  const Texture copied = sketched("K");
  const BindGroup table = images({rendered, copied, sketched("W")});
  const std::array targets{canvas(), canvas()};
  Graph graph;
  graph.begin_pass({.color = {{rendered, Color{1, 0, 0, 1}}}});
  graph.end_pass();
  begin_clearing(graph, canvas());
  graph.end_pass();
  show(graph, targets[0], table);
  graph.copy(sketched("B"), copied);
  show(graph, targets[1], table);
  EXPECT_EQ(must(device_.explain(graph)).levels.size(), 4U);
  run(graph);
  EXPECT_EQ(row_of(targets[0]), "R.W.");
  EXPECT_EQ(row_of(targets[1]), "RBW.");

  Graph apart;
  for (const Texture& target : targets) show(apart, target, table);
  EXPECT_EQ(must(device_.explain(apart)).levels.size(), 1U);
}

TEST_P(GraphicsTables, OfBuffersOrderTheirWritersWithEachOtherAndWithDirectUses) {
  const Kernel add = laid_out("table_buffers", {buffer_table()});
  const Buffer a = holding("a", Words{1});
  const Buffer b = holding("b", Words{2});
  const BindGroup table = cells({a, b, {}, holding("c", Words{5})});
  const BindGroup swapped = cells({b, a});
  const Buffer seen = zeroed("seen", 16);
  const Buffer copy = zeroed("copy", 4);
  Graph graph;
  const auto step = [&](const BindGroup& group, std::uint32_t from, std::uint32_t to) {
    graph.dispatch(add, {.push = bytes_of(std::array{from, to}), .bind_groups = {group}});
  };
  graph.fill(a, 10);
  step(table, 0, 1);    // b = 16
  step(swapped, 0, 1);  // a = 46
  graph.copy(a, copy);
  step(table, 3, 0);  // a = 143
  const Range scratch = graph.transient("scratch", 16);
  gather(graph, table, scratch);
  graph.copy(scratch, seen);
  graph.fill(b, 7);
  EXPECT_EQ(must(must(device_.compile(graph)).writes()).ranges.size(), 4U + 3 + 2);
  run(graph);
  EXPECT_EQ(words_in(copy), Words{46});
  EXPECT_EQ(words_in(seen), (Words{143, 16, 0, 5}));
}

TEST_P(GraphicsTables, KeepTheHostAndSlotsOffTheirElements) {
  const Buffer cell = zeroed("cell", 4, Intent::upload);
  const BindGroup table = cells({});
  Graph graph;
  const Slot slot = graph.slot("filled", 4);
  graph.fill(slot, 1);
  gather(graph, table, zeroed("seen", 16));
  const Program program = must(device_.compile(graph));
  const List<SlotBinding> other{{slot, zeroed("other", 4)}};
  run(program, other);

  must(table.update(0, 2, {cell}));
  EXPECT_ERROR(device_.submit(graph, {{slot, cell}}), overlap, "filled", "cell");
  EXPECT_ERROR(device_.submit(program, {{slot, cell}}), overlap, "filled", "cell");
  {
    const Mapping mapping = must(cell.map());
    EXPECT_ERROR(device_.submit(graph, other), in_use, "cell");
    EXPECT_ERROR(device_.submit(program, other), in_use, "cell");
  }
  run(program, other);
  must(cell.destroy());
  EXPECT_ERROR(device_.submit(program, other), invalid_argument, "cells", "cell", "destroyed");
  must(table.update(0, 2, {Binding()}));
  EXPECT_OK(device_.submit(program, other));
}

TEST_P(GraphicsTables, RefuseHazardsThatNoBarrierCanOrder) {
  const Texture target = canvas();
  const Texture later = sketched("K");
  const BindGroup table = images({});
  Graph graph;
  graph.copy(sketched("G"), later);
  show(graph, target, table);
  const Program program = must(device_.compile(graph));

  must(table.update(0, 0, {later}));
  EXPECT_ERROR(device_.submit(program), overlap, "images", "compile the graph again");
  run(graph);
  EXPECT_EQ(row_of(target), "G...");
  must(table.update(0, 100, {target}));
  EXPECT_ERROR(device_.submit(graph), overlap, "images", "targets");
}

TEST_P(GraphicsTables, AreCheckedWhenMadeUpdatedAndBound) {
  const BindGroup table = images({sketched("R")});
  const Texture ink = sketched("G");
  EXPECT_ERROR(table.update(1, 0, {ink}), not_found, "images", "binding 1");
  EXPECT_ERROR(table.update(0, kImages - 1, {ink, ink}), out_of_range, "images", kImages);
  EXPECT_ERROR(table.update(0, 0, {ink, zeroed("word", 4)}), binding_mismatch, "element 1");
  EXPECT_ERROR(table.update(0, 0, {canvas(Format::r32uint)}), binding_mismatch, "element 0");
  EXPECT_ERROR(BindGroup().update(0, 0, {ink}), invalid_argument);
  const Texture target = canvas();
  Graph unchanged;
  show(unchanged, target, table);
  run(unchanged);
  EXPECT_EQ(row_of(target), "R...");

  const auto create = [&](std::vector<BindGroupLayout> layouts) {
    return device_.create_kernel(
        {.bundle = bundle_named("table_buffers"), .layouts = std::move(layouts)});
  };
  EXPECT_ERROR(create({}), binding_mismatch, "cells", "layout");
  EXPECT_ERROR(create({{{.array_size = 8}}}), invalid_argument, "table");
  EXPECT_ERROR(create({{buffer_table()[0], {.binding = 1, .dynamic_offset = true}}}),
               invalid_argument, "dynamic");
  const Kernel add = must(create({buffer_table()}));
  EXPECT_ERROR(create({layout_of(add.entry_point().bindings, 0)}), invalid_argument,
               "without a size");
  Graph graph;
  graph.dispatch(add, {.bind = {zeroed("word", 4)}, .push = bytes_of(std::uint64_t{0})});
  EXPECT_ERROR(verdict_on(graph), binding_mismatch, "table");
}

TEST_P(GraphicsTables, AnArraySizedByAConstantTakesAListOrATable) {
  const BindGroupLayout layout{
      {0},
      {1},
      {.binding = 2, .kind = BindingKind::combined_texture, .array_size = 100, .table = true}};
  const Buffer points = zeroed("points", 16);
  const std::vector<Binding> three{
      {sketched("R"), sampler()}, {sketched("G"), sampler()}, {sketched("B"), sampler()}};
  const std::array seen{zeroed("listed", 16), zeroed("from the table", 16)};
  const BindGroup table = must(device_.create_bind_group(
      {.bind = {points, seen[1], Binding::array(three)}, .layout = layout}));
  Graph graph;
  graph.dispatch(kernel("probe_counted", {{"count", 2}}),
                 {.bind = {points, seen[0], Binding::array(three)}});
  graph.dispatch(must(device_.create_kernel({.bundle = bundle_named("probe_counted"),
                                             .constants = {{"count", 1}},
                                             .layouts = {layout}})),
                 {.bind_groups = {table}});
  run(graph);
  EXPECT_EQ(numbers_from(words_in(seen[0]), Numeric::floating), (Numbers{0, 0, 1, 1}));
  EXPECT_EQ(numbers_from(words_in(seen[1]), Numeric::floating), (Numbers{0, 1, 0, 1}));
}

}  // namespace
}  // namespace halyard::test
