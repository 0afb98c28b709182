// Opens a bundle, makes a kernel or a render pipeline of each entry point, and compiles a use of
// it.
#include <algorithm>
#include <array>
#include <deque>
#include <tuple>
#include <utility>

#include "bundle/read.hpp"
#include "bundle/write.hpp"
#include "halyard/halyard.hpp"
#include "idle_backend.hpp"
#include "runtime/rules/linking.hpp"
#include "sealed.hpp"
#include "target.hpp"

namespace halyard::fuzz {
namespace {

constexpr std::array<std::byte, 128> kPush{};
/// By Numeric.
constexpr std::array kTexels{Format::rgba8unorm, Format::rgba8sint, Format::rgba8uint};
constexpr std::array kAttributes{VertexFormat::float32x4, VertexFormat::sint32x4,
                                 VertexFormat::uint32x4};

/// Something of the graph's for each binding, as its declaration asks.
struct Arguments {
  Arguments(const Device& device, Graph& graph, std::span<const BindingInfo> bindings) {
    for (const BindingInfo& binding : bindings) {
      if (binding.access == Access::none) {
        bind.emplace_back();
      } else if (binding.array_size == 0) {
        bind.push_back(element(device, graph, binding));
      } else {
        arrays.emplace_back(binding.array_size == kUnsized ? 2 : binding.array_size,
                            element(device, graph, binding));
        bind.push_back(Binding::array(arrays.back()));
      }
    }
  }

  static Binding element(const Device& device, Graph& graph, const BindingInfo& binding) {
    if (is_buffer(binding.kind))
      return graph.slot("", std::max<std::uint64_t>(binding.min_size, 4));
    SamplerDesc sampling;
    if (binding.compares) sampling.compare = Compare::less;
    const Sampler sampler = device.create_sampler(sampling).value();
    if (binding.kind == BindingKind::sampler) return sampler;

    const bool is_flat = binding.dimension == Dimension::d1 || binding.dimension == Dimension::d2;
    TextureShape shape{.format = binding.format,
                       .size = {1, 1, is_flat ? 1U : 6U},
                       .dimension = binding.dimension,
                       .samples = binding.multisampled ? 4U : 1U};
    if (shape.format == Format::none) shape.format = kTexels[std::to_underlying(binding.numeric)];
    if (binding.compares) shape.format = Format::depth32float;
    const TextureView view = graph.texture_slot("", shape);
    return binding.kind == BindingKind::combined_texture ? Binding(view, sampler) : Binding(view);
  }

  std::vector<Binding> bind;
  std::deque<std::vector<Binding>> arrays;
};

void dispatch(const Device& device, const Bundle& bundle, const EntryPoint& entry, bool as_stored) {
  KernelDesc desc{.bundle = bundle, .entry = entry.name};
  if (!as_stored) desc.constants.push_back({entry.constants.front().id, 1});
  const auto kernel = device.create_kernel(desc);
  if (!kernel) return;
  Graph graph;
  // Two with different buffers make the planner look for a layout that fits them.
  for (int i = 0; i < 2; ++i) {
    const Arguments given(device, graph, entry.bindings);
    graph.dispatch(*kernel, {.bind = given.bind, .push = Bytes(kPush).first(entry.push_size)});
  }
  std::ignore = device.compile(graph);
}

/// With the bundle's first task and fragment shaders, where it has any.
RenderPipelineDesc pipeline_for(const Bundle& bundle, const EntryPoint& entry) {
  const auto index_for = [](const Varying& it) {
    return std::to_underlying(detail::numeric_of(it.type));
  };
  RenderPipelineDesc desc{.depth_stencil = {.format = Format::depth32float}};
  (entry.stage == Stage::vertex ? desc.vertex : desc.mesh) = {bundle, entry.name};
  for (const Varying& input : entry.inputs) {
    if (desc.vertex_buffers.empty()) desc.vertex_buffers.push_back({.stride = 16});
    desc.vertex_buffers[0].attributes.push_back({input.location, kAttributes[index_for(input)]});
  }
  for (const EntryPoint& other : bundle.entry_points()) {
    if (other.stage == Stage::task && !desc.task.bundle) desc.task = {bundle, other.name};
    if (other.stage != Stage::fragment || desc.fragment.bundle) continue;
    desc.fragment = {bundle, other.name};
    for (const Varying& output : other.outputs)
      desc.targets.push_back({kTexels[index_for(output)]});
  }
  return desc;
}

void draw(const Device& device, const Bundle& bundle, const EntryPoint& entry) {
  const RenderPipelineDesc desc = pipeline_for(bundle, entry);
  const auto pipeline = device.create_render_pipeline(desc);
  if (!pipeline) return;
  Graph graph;
  std::vector<ColorAttachment> targets(desc.targets.size());
  for (std::size_t i = 0; i < targets.size(); ++i) {
    targets[i].view = graph.texture_slot("", {desc.targets[i].format});
  }
  const std::vector<Range> vertices(desc.vertex_buffers.size(), graph.slot("", 48));
  const Arguments given(device, graph, pipeline->bindings());
  graph.begin_pass(
      {.color = targets, .depth_stencil = {graph.texture_slot("", {Format::depth32float})}});
  graph.draw(*pipeline, {.count = entry.stage == Stage::vertex ? 3U : 0U,
                         .vertices = vertices,
                         .bind = given.bind,
                         .push = Bytes(kPush).first(pipeline->push_size())});
  graph.end_pass();
  std::ignore = device.compile(graph);
}

/// What the last variant of each entry point needs, so that some others have to be passed over.
std::vector<std::string> capabilities_for(const Bundle& bundle) {
  std::vector<std::string> names{"mesh-shader", "task-shader", "texture-1d", "cube-arrays"};
  for (const EntryPoint& entry : bundle.entry_points()) {
    for (const auto* variants : {&entry.variants, &entry.timed_variants}) {
      if (variants->empty()) continue;
      for (const std::string& name : variants->back().capabilities) {
        // These would promise calls that the backend lacks.
        const std::string_view offered = name.c_str();
        if (offered != "profiling" && offered != "code-statistics") names.push_back(name);
      }
    }
  }
  return names;
}

void use(Bytes input) {
  std::ignore = Bundle::from_memory(input);
  const auto bundle = Bundle::from_bytes(sealed(input));
  if (!bundle) return require(bundle.error().code == ErrorCode::invalid_bundle, "a wrong error");

  // Packing takes bundles as sources, and writes them out again.
  require(bundle::read(bundle::write(bundle->entry_points())).has_value(), "a rewrite is refused");

  const std::vector<std::string> capabilities = capabilities_for(*bundle);
  const Device device = open_idle_device(capabilities);
  std::ignore = bundle->find("");
  for (const EntryPoint& entry : bundle->entry_points()) {
    if (entry.stage == Stage::vertex || entry.stage == Stage::mesh) draw(device, *bundle, entry);
    if (entry.stage != Stage::compute) continue;
    dispatch(device, *bundle, entry, true);
    if (!entry.constants.empty()) dispatch(device, *bundle, entry, false);
  }
}

}  // namespace
}  // namespace halyard::fuzz

int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  halyard::fuzz::use(std::as_bytes(std::span(data, size)));
  return 0;
}
