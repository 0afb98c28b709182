// A draw skips the checks of what it shares with the last, and a pass joins its ranges. Neither may
// change a result.
#include <functional>

#include "runtime/fake_scene.hpp"
#include "runtime/on_fake.hpp"

namespace halyard::test {
namespace {

/// fake_pipeline with 16 bytes of uniforms, and this in place of its texture.
RenderPipelineDesc with_storage(Access access) {
  RenderPipelineDesc desc = fake_pipeline();
  // NOLINTBEGIN(bugprone-unchecked-optional-access): fake_pipeline has both
  desc.vertex.raw->bindings[0].min_size = 16;
  desc.fragment.raw->bindings = {
      {.kind = BindingKind::storage_buffer, .access = access, .binding = 1}};
  // NOLINTEND(bugprone-unchecked-optional-access)
  return desc;
}

class DrawRuns : public OnFake {
 protected:
  void SetUp() override {
    fake_.capabilities.insert(fake_.capabilities.end(), {"graphics", "fragment-stores"});
    reopen();
  }

  RenderPipeline pipeline(const RenderPipelineDesc& desc) const {
    return must(device_.create_render_pipeline(desc));
  }
  Buffer buffer(std::string_view label, Intent intent = Intent::device) const {
    return must(device_.create_buffer({.label = label, .size = 2048, .intent = intent}));
  }
  static void begin(Graph& graph, const TextureView& depth = {}) {
    graph.begin_pass({.color = {{graph.transient_texture("canvas", kFakeCanvas), Color{}}},
                      .depth_stencil = {depth}});
  }

  /// A pass of draws that read 16 bytes at each offset, and leaves it open.
  Graph reading(const Buffer& uniforms, std::initializer_list<std::uint64_t> offsets) const {
    const RenderPipeline reader = pipeline(with_storage(Access::read));
    const Buffer other = buffer("other");
    Graph graph;
    begin(graph);
    for (const std::uint64_t offset : offsets) {
      graph.draw(reader,
                 {.count = 3, .vertices = {other}, .bind = {uniforms.slice(offset, 16), other}});
    }
    return graph;
  }
};

TEST_F(DrawRuns, AMistakeIsReportedAsItIsInTheFirstDraw) {
  const RenderPipeline reader = pipeline(with_storage(Access::read));
  RenderPipelineDesc desc = with_storage(Access::read);
  desc.depth_stencil = {Format::depth32float};
  const RenderPipeline unsuitable = pipeline(desc);
  const Buffer data = buffer("data");
  const Range vertices = data.slice(0, 48);
  Graph another;
  const Range foreign = another.data(bytes_of(std::array<float, 4>{}));
  const std::uint32_t word = 0;

  using Spoil = std::function<void(DrawDesc&, RenderPipeline&)>;
  const auto verdict = [&](const Spoil& spoil, bool indexed, bool alone) {
    DrawDesc draw{.count = 3, .vertices = {vertices}, .bind = {data.slice(64, 16), data}};
    if (indexed) draw.indices = data.slice(0, 12);
    Graph graph;
    begin(graph, graph.transient_texture("depth", {Format::depth32float, kFakeCanvas.size}));
    for (int i = 0; i < 2; ++i) graph.draw(unsuitable, draw);
    graph.end_pass();
    begin(graph);
    draw.instances = alone ? 0 : 1;  // A draw of nothing is not remembered.
    for (int i = 0; i < 3; ++i) graph.draw(reader, draw);
    draw.instances = 1;
    RenderPipeline with = reader;
    spoil(draw, with);
    graph.draw(with, draw);
    graph.end_pass();
    const Result<> result = graph.validate();
    return result ? "" : result.error().message;
  };
  const auto uniforms = [&](const Binding& binding) -> Spoil {
    return [=](DrawDesc& it, auto&) { it.bind = {binding, data}; };
  };
  const std::vector<Spoil> mistakes{
      [](DrawDesc&, auto& with) { with = {}; },
      [&](DrawDesc&, auto& with) { with = unsuitable; },
      [](DrawDesc& it, auto&) { it.count = 4; },
      [](DrawDesc& it, auto&) { it.first = 1; },
      [](DrawDesc& it, auto&) { it.first_instance = 1; },
      [](DrawDesc& it, auto&) { it.groups = {2}; },
      [&](DrawDesc& it, auto&) { it.indirect = data.slice(0, 4); },
      [&](DrawDesc& it, auto&) { it.vertices = {vertices, vertices}; },
      [&](DrawDesc& it, auto&) { it.vertices = {data.slice(2, 48)}; },
      [&](DrawDesc& it, auto&) { it.vertices = {data.slice(0, 8).slice(0, 48)}; },
      [&](DrawDesc& it, auto&) { it.indices = data.slice(0, 4); },
      [&](DrawDesc& it, auto&) {
        it.indices = data.slice(0, 12);
        it.index_format = IndexFormat{2};
      },
      [&](DrawDesc& it, auto&) { it.bind = {data.slice(0, 16)}; },
      [&](DrawDesc& it, auto&) { it.push = bytes_of(word); },
      [&](DrawDesc& it, auto&) { it.touches = {{foreign, Access::read}}; },
      uniforms({}),
      uniforms(foreign),
      uniforms(data),
      uniforms(data.slice(4, 16)),
      uniforms(data.slice(0, 12)),
      uniforms(data.slice(2048, 16)),
      uniforms({data.slice(0, 16), 8, 16})};

  for (const bool indexed : {false, true}) {
    EXPECT_EQ(verdict([](auto&, auto&) {}, indexed, false), "");
    for (std::size_t index = 0; index < mistakes.size(); ++index) {
      const std::string message = verdict(mistakes[index], indexed, false);
      EXPECT_TRUE(message.starts_with("command 8 ")) << "mistake " << index << ": " << message;
      EXPECT_EQ(message, verdict(mistakes[index], indexed, true));
    }
  }
}

TEST_F(DrawRuns, TheHostMayMapExactlyWhatNoneOfThemReads) {
  const Buffer uniforms = buffer("uniforms", Intent::upload);
  const auto offsets = {0UL, 128UL, 256UL, 128UL, 192UL, 320UL, 384UL, 1024UL};
  Graph graph = reading(uniforms, offsets);
  graph.end_pass();
  for (std::uint64_t at = 0; at < 1056; at += 16) {
    SCOPED_TRACE(at);
    must(device_.wait_idle());
    const Mapping mapping = must(uniforms.map({.offset = at, .size = 16}));
    if (std::ranges::count(offsets, at) > 0) {
      EXPECT_ERROR(device_.submit(graph), in_use, "uniforms");
    } else {
      EXPECT_OK(device_.submit(graph));
    }
  }
}

TEST_F(DrawRuns, AShaderMayWriteBetweenWhatTheyRead) {
  const RenderPipeline writer = pipeline(with_storage(Access::write));
  const Buffer uniforms = buffer("uniforms");
  const auto writing = [&](std::uint64_t offset) {
    Graph graph = reading(uniforms, {0, 64, 128});
    graph.draw(writer, {.count = 3,
                        .vertices = {buffer("vertices")},
                        .bind = {uniforms.slice(0, 16), uniforms.slice(offset, 48)}});
    graph.end_pass();
    return graph.validate();
  };
  EXPECT_OK(writing(16));
  EXPECT_OK(writing(80));
  EXPECT_ERROR(writing(32), overlap, "uniforms");
  EXPECT_ERROR(writing(128), overlap, "uniforms");
}

TEST_F(DrawRuns, WaitForAWriteOfAnyOfTheirRangesButNotOfOneOutsideThemAll) {
  const Buffer uniforms = buffer("uniforms");
  const auto levels_with_fill_at = [&](std::uint64_t offset) {
    Graph graph = reading(uniforms, {128, 64, 1024, 192});
    graph.end_pass();
    graph.fill(uniforms.slice(offset, 4), 1);
    return must(device_.explain(graph)).levels.size();
  };
  for (const std::uint64_t offset : {76, 140, 192, 1024})
    EXPECT_EQ(levels_with_fill_at(offset), 2U);
  for (const std::uint64_t offset : {0, 60, 1040}) EXPECT_EQ(levels_with_fill_at(offset), 1U);
}

}  // namespace
}  // namespace halyard::test
