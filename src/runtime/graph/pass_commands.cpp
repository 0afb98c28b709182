#include <algorithm>
#include <cmath>
#include <limits>

#include "halyard/capability.hpp"
#include "runtime/device/device.hpp"
#include "runtime/graph/command_arguments.hpp"
#include "runtime/graph/command_builder.hpp"
#include "runtime/graph/commands.hpp"
#include "runtime/handles/internals.hpp"
#include "runtime/rules/limit_rules.hpp"

namespace halyard::detail {
namespace {

/// Checks a pass's attachments against each other, and adds them to the Work.
class Attachments {
 public:
  Attachments(CommandBuilder& builder, const PassDesc& desc)
      : builder_(builder),
        graph_(builder.graph),
        pass_(builder.graph.pass),
        layers_(std::max(desc.layers, desc.views)) {
    pass_.targets = {.views = desc.views};
    pass_.size = {};
    pass_.depth_read_only = pass_.stencil_read_only = false;
    pass_.half_written = {};
  }

  Result<> add_color(const ColorAttachment& color, std::size_t index);
  Result<> add_depth_stencil(const DepthStencilAttachment& both);

 private:
  Result<Viewed> hold_target(const TextureView& view, std::uint32_t slice);
  Result<> match_samples(const Viewed& view);
  /// Returns its number among the graph's images.
  Result<std::uint32_t> add_image(const Viewed& view, std::uint32_t slice, Access access);
  Result<> add_gap(const ColorAttachment& color);
  Result<std::uint32_t> add_depth_resolve(const DepthStencilAttachment& both, const Viewed& source);
  Result<std::uint32_t> add_resolve(const TextureView& view, const Viewed& source);

  CommandBuilder& builder_;
  GraphState& graph_;
  OpenPass& pass_;
  const std::uint32_t layers_;
  bool has_samples_ = false;
};

Result<std::uint32_t> load_for(bool clears, Load load, Store store) {
  HALYARD_TRY(check_known("load", load, Load::undefined));
  HALYARD_TRY(check_known("store", store, Store::discard));
  if (clears) return HALYARD_LOAD_CLEAR;
  return load == Load::keep ? HALYARD_LOAD_KEEP : HALYARD_LOAD_UNDEFINED;
}

/// Drivers clamp what is too large for a format of floats, but not for one of integers.
Result<> check_clear(double value, Format format, std::uint32_t channel) {
  const FormatInfo& info = info_of(format);
  double least = std::numeric_limits<float>::lowest();
  double most = std::numeric_limits<float>::max();
  if (info.numeric != Numeric::floating) {
    int bits = 8 * info.block_size / info.channels;
    if (format == Format::rgb10a2uint) bits = channel < 3 ? 10 : 2;
    least = info.numeric == Numeric::signed_integer ? -std::ldexp(1.0, bits - 1) : 0;
    most = least + std::ldexp(1.0, bits) - 1;
  }
  const bool is_float = info.numeric == Numeric::floating;
  if (is_float && std::isinf(value)) return {};
  if (value >= least && value <= most && (is_float || value == std::trunc(value))) return {};
  return fail(ErrorCode::invalid_argument, {info.name, " cannot be cleared to ", value});
}

Result<Viewed> Attachments::hold_target(const TextureView& view, std::uint32_t slice) {
  auto viewed = builder_.hold(view);
  HALYARD_TRY(viewed);
  HALYARD_TRY(viewed->check_usage(TextureUsage::target));
  if (viewed->part.aspect != Aspect::all) {
    return fail(ErrorCode::invalid_argument, {"a target has all of its aspects, and the view of ",
                                              viewed->name, " has only one"});
  }
  if (viewed->part.layers != layers_) {
    return fail(ErrorCode::invalid_argument,
                {"the number of layers is ", viewed->part.layers, " in the view of ", viewed->name,
                 ", and ", layers_, " in the pass"});
  }
  const Extent size = plan::size_of_mip(viewed->shape, viewed->part.first_mip);
  const std::uint32_t slices = viewed->shape.dimension == Dimension::d3 ? size.depth : 1;
  if (slice >= slices) {
    return fail(ErrorCode::out_of_range, {"slice ", slice, " is asked for, and that mip of ",
                                          viewed->name, " has ", slices});
  }
  if (pass_.size[0] == 0) pass_.size = {size.width, size.height};
  if (pass_.size == std::array{size.width, size.height}) return viewed;
  return fail(ErrorCode::invalid_argument,
              {viewed->name, " is ", size.width, "x", size.height,
               " there, and the pass's other targets are ", pass_.size[0], "x", pass_.size[1]});
}

Result<> Attachments::match_samples(const Viewed& view) {
  if (!std::exchange(has_samples_, true)) pass_.targets.samples = view.shape.samples;
  if (pass_.targets.samples == view.shape.samples) return {};
  return fail(ErrorCode::invalid_argument,
              {view.name, " has ", view.shape.samples,
               " samples, and the pass's other targets have ", pass_.targets.samples});
}

Result<std::uint32_t> Attachments::add_image(const Viewed& view, std::uint32_t slice,
                                             Access access) {
  const ViewKey used{.first_mip = view.part.first_mip,
                     .mips = 1,
                     .first_layer = view.part.first_layer,
                     .layers = layers_,
                     .usage = TextureUsage::target,
                     .dimension = layers_ > 1 ? Dimension::d2_array : Dimension::d2,
                     .format = view.part.format};
  Image image{view.texture, used};
  if (view.shape.dimension == Dimension::d3) {
    image.view.first_layer = slice;
    access = Access::read_write;  // The other slices are kept.
  }
  const auto overlaps = [&](std::uint32_t number) {
    if (number == plan::kNone) return false;
    const Image& other = graph_.images[number];
    return other.texture == image.texture && other.view.first_mip == image.view.first_mip &&
           other.view.first_layer < image.view.first_layer + layers_ &&
           image.view.first_layer < other.view.first_layer + layers_;
  };
  const auto& all = graph_.work.graphics.attachments;
  for (const HalyardAttachment& other :
       std::span(all).subspan(graph_.work.graphics.passes.back().colors.first)) {
    if (!overlaps(other.image) && !overlaps(other.resolve)) continue;
    return fail(ErrorCode::overlap, {"the same mip and layer of ", view.name, " is given twice"});
  }
  graph_.images.push_back(image);
  const std::uint32_t number = graph_.intern_images(plan::count(graph_.images) - 1).first;
  HALYARD_TRY(builder_.use(view.texture, used,
                           writes(access) ? HALYARD_USAGE_PASS : HALYARD_USAGE_SAMPLED, access));
  return number;
}

Result<std::uint32_t> Attachments::add_resolve(const TextureView& view, const Viewed& source) {
  const auto viewed = hold_target(view, 0);
  HALYARD_TRY(viewed);
  const bool of_integers =
      source.format().channels != 0 && source.format().numeric != Numeric::floating;
  if (source.shape.samples == 1 || of_integers || viewed->shape.samples != 1 ||
      viewed->seen_format() != source.seen_format() || viewed->shape.dimension == Dimension::d3) {
    return fail(ErrorCode::invalid_argument,
                {"it takes several samples to one, in 2D, ",
                 "in one format that is not of integers; ", source.name, " is ",
                 describe(source.shape), ", and ", viewed->name, " is ", describe(viewed->shape)});
  }
  return add_image(*viewed, 0, Access::write);
}

Result<> Attachments::add_gap(const ColorAttachment& color) {
  if (color.clear || is_given(color.resolve)) {
    return fail(ErrorCode::invalid_argument,
                {"its view is empty, and so cannot be cleared or resolved"});
  }
  graph_.work.graphics.attachments.push_back({.image = plan::kNone, .resolve = plan::kNone});
  return {};
}

Result<> Attachments::add_color(const ColorAttachment& color, std::size_t index) {
  if (!is_given(color.view)) return add_gap(color);
  const auto view = hold_target(color.view, color.slice);
  HALYARD_TRY(view);
  const FormatInfo& format = view->format();
  if (format.channels == 0) {
    return fail(ErrorCode::invalid_argument, {view->name, " is ", format.name, ", not colour"});
  }
  HALYARD_TRY(match_samples(*view));
  pass_.targets.colors[index] = view->seen_format();
  const auto load = load_for(color.clear.has_value(), color.load, color.store);
  HALYARD_TRY(load);
  const auto image = add_image(*view, color.slice,
                               *load == HALYARD_LOAD_KEEP ? Access::read_write : Access::write);
  HALYARD_TRY(image);

  const auto [r, g, b, a] = color.clear.value_or(Color{});
  HalyardAttachment attachment{.image = *image,
                               .resolve = plan::kNone,
                               .load = *load,
                               .discard = color.store == Store::discard,
                               .clear = {r, g, b, a}};
  for (std::uint32_t channel = 0; channel < format.channels; ++channel) {
    HALYARD_TRY(check_clear(attachment.clear[channel], view->shape.format, channel));
  }
  if (is_given(color.resolve)) {
    const auto resolve = add_resolve(color.resolve, *view);
    if (!resolve) return fail({"its resolve"}, resolve.error());
    attachment.resolve = *resolve;
  }
  graph_.work.graphics.attachments.push_back(attachment);
  return {};
}

/// What a pass does with its depth, or with its stencil.
struct AspectUse {
  bool clears;
  Load load;
  Store store;
  bool read_only;

  bool is_preserved() const { return !clears && load == Load::keep && store == Store::keep; }
};

/// For depth and for stencil. An aspect that the format lacks follows the other.
std::array<AspectUse, 2> uses_of(const DepthStencilAttachment& both, const FormatInfo& format) {
  const AspectUse depth{both.clear_depth.has_value(), both.load, both.store, both.read_only};
  const AspectUse stencil{both.clear_stencil.has_value(), both.stencil_load.value_or(both.load),
                          both.stencil_store.value_or(both.store),
                          both.stencil_read_only.value_or(both.read_only)};
  return {format.depth ? depth : stencil, format.stencil ? stencil : depth};
}

Result<> check_depth_stencil(const DepthStencilAttachment& both, const Viewed& view) {
  const FormatInfo& format = view.format();
  if (format.channels != 0) {
    return fail(ErrorCode::invalid_argument, {view.name, " is ", format.name, ", which is colour"});
  }
  if ((both.clear_depth && !format.depth) || (both.clear_stencil && !format.stencil)) {
    return fail(ErrorCode::invalid_argument, {view.name, " is ", format.name, ", which has no ",
                                              format.depth ? "stencil" : "depth", " to clear"});
  }
  if (const float depth = both.clear_depth.value_or(0);
      std::isnan(depth) || depth < 0 || depth > 1) {
    return fail(ErrorCode::invalid_argument, {"clear_depth is ", depth, ", not from 0 to 1"});
  }
  for (const AspectUse& use : uses_of(both, format)) {
    if (!use.read_only || (use.is_preserved() && !is_given(both.resolve))) continue;
    return fail(ErrorCode::invalid_argument,
                {view.name, " is read-only here, and so cannot be cleared, discarded or resolved"});
  }
  return {};
}

Result<std::uint32_t> Attachments::add_depth_resolve(const DepthStencilAttachment& both,
                                                     const Viewed& source) {
  HALYARD_TRY(check_known("depth_resolve", both.depth_resolve, DepthResolve::max));
  HALYARD_TRY(builder_.require(capability::depth_resolve));
  if (both.depth_resolve != DepthResolve::sample_zero) {
    HALYARD_TRY(builder_.require(capability::depth_resolve_min_max));
  }
  return add_resolve(both.resolve, source);
}

Result<> Attachments::add_depth_stencil(const DepthStencilAttachment& both) {
  const auto view = hold_target(both.view, 0);
  HALYARD_TRY(view);
  HALYARD_TRY(check_depth_stencil(both, *view));
  HALYARD_TRY(match_samples(*view));
  pass_.targets.depth_stencil = view->shape.format;
  const auto [depth, stencil] = uses_of(both, view->format());
  const auto depth_load = load_for(depth.clears, depth.load, depth.store);
  HALYARD_TRY(depth_load);
  const auto stencil_load = load_for(stencil.clears, stencil.load, stencil.store);
  HALYARD_TRY(stencil_load);
  pass_.depth_read_only = depth.read_only;
  pass_.stencil_read_only = stencil.read_only;
  if (depth.read_only != stencil.read_only) {
    pass_.half_written = {view->texture, depth.read_only ? Aspect::depth : Aspect::stencil};
  }

  const bool read_only = depth.read_only && stencil.read_only;
  const bool keeps = *depth_load == HALYARD_LOAD_KEEP || *stencil_load == HALYARD_LOAD_KEEP;
  const Access written = keeps ? Access::read_write : Access::write;
  const auto image = add_image(*view, 0, read_only ? Access::read : written);
  HALYARD_TRY(image);
  const auto resolve = is_given(both.resolve) ? add_depth_resolve(both, *view) : plan::kNone;
  if (!resolve) return fail({"its resolve"}, resolve.error());
  graph_.work.graphics.attachments.push_back(
      {.image = *image,
       .resolve = *resolve,
       .load = *depth_load,
       .stencil_load = *stencil_load,
       .discard = depth.store == Store::discard && stencil.store == Store::discard,
       .read_only = read_only,
       .clear = {both.clear_depth.value_or(0), static_cast<double>(both.clear_stencil.value_or(0))},
       .discard_depth = depth.store == Store::discard,
       .discard_stencil = stencil.store == Store::discard,
       .depth_resolve = std::to_underlying(both.depth_resolve)});
  return {};
}

/// Its draws have no barriers between them. Storage may be read while it is written, as it may
/// within one draw: that gives old or new values, where other reads could go through stale caches.
Result<> check_shader_writes(GraphState& graph, std::span<const plan::Use> uses) {
  plan::Footprint& written = graph.pass.shader_writes;
  written.clear();
  bool any = false;
  for (const plan::Use& use : uses) {
    if (!writes(use.access)) continue;
    written.add({use.resource, use.begin, use.end}, use.access);
    any = true;
  }
  if (!any) return {};
  for (const plan::Use& use : uses) {
    if (writes(use.access) || use.usage == HALYARD_USAGE_STORAGE) continue;
    if (!written.conflicts({use.resource, use.begin, use.end}, use.access)) continue;
    return fail(
        ErrorCode::overlap,
        {"a shader in ", graph.pass.name(), " writes part of ", graph.memory_names()[use.resource],
         " that the pass also reads other than as storage; put the two in separate passes"});
  }
  return {};
}

}  // namespace

Result<> add_begin_pass(GraphState& graph, const PassDesc& desc) {
  const bool has_depth = is_given(desc.depth_stencil.view);
  std::uint32_t colors = 0;  // Without the gaps at the end.
  for (std::uint32_t index = 0; index < desc.color.size(); ++index) {
    const ColorAttachment& it = desc.color[index];
    if (is_given(it.view) || it.clear || is_given(it.resolve)) colors = index + 1;
  }
  if (colors == 0 && !has_depth) return fail(ErrorCode::invalid_argument, {"it has no target"});
  HALYARD_TRY(check_limit("its number of colour targets", desc.color.size(), "max_color_targets",
                          kMaxColorTargets));

  if (desc.layers == 0 || (desc.layers > 1 && desc.views != 0)) {
    return fail(ErrorCode::invalid_argument,
                {"it has ", desc.layers, " layers and ", desc.views,
                 " views; layers must be 1 or more, and 1 if there are views"});
  }

  plan::Graphics& graphics = graph.work.graphics;
  CommandBuilder builder(graph, HALYARD_COMMAND_BEGIN_PASS);
  builder.command.detail = plan::count(graphics.passes);
  HalyardPass& pass = graphics.passes.emplace_back(
      HalyardPass{.colors = {plan::count(graphics.attachments), colors},
                  .depth_stencil = plan::kNone,
                  .layers = desc.layers,
                  .views = desc.views});
  Attachments attachments(builder, desc);
  for (std::size_t index = 0; index < colors; ++index) {
    const Result<> added = attachments.add_color(desc.color[index], index);
    if (!added) return fail({"colour target ", index}, added.error());
  }
  if (has_depth) {
    pass.depth_stencil = plan::count(graphics.attachments);
    const Result<> added = attachments.add_depth_stencil(desc.depth_stencil);
    if (!added) return fail({"its depth_stencil"}, added.error());
  } else if (is_given(desc.depth_stencil.resolve)) {
    return fail(ErrorCode::invalid_argument, {"its depth_stencil has a resolve, and no view"});
  }
  if (std::ranges::count(std::span(graph.pass.targets.colors).first(colors), Format::none) != 0) {
    HALYARD_TRY(builder.require(capability::target_gaps));
  }
  if (graph.device) HALYARD_TRY(check_layers(desc.layers, desc.views, graph.device->info));
  std::ranges::copy(graph.pass.size, pass.size);
  HALYARD_TRY(builder.finish());

  graph.pass.label = desc.label;
  graph.pass.target_uses = graph.work.commands.back().uses;
  graph.pass.uses.clear();
  graph.group_memo.clear();
  graph.geometry_memo.clear();
  graph.pass.default_settings = plan::kNone;
  graph.pass.query_results.clear();
  graph.pass.in_query = false;
  graph.pass.begin = plan::count(graph.work.commands) - 1;
  return {};
}

Result<> add_end_pass(GraphState& graph) {
  plan::Work& work = graph.work;
  const std::uint32_t first = std::exchange(graph.pass.begin, plan::kNone);
  plan::Command& begin = work.commands[first];
  graph.pass.uses.finish(work.uses);
  begin.uses.count = plan::count(work.uses) - begin.uses.first;
  begin.followers = plan::count(work.commands) - first;
  const auto uses = plan::slice(work.uses, begin.uses).subspan(graph.pass.target_uses.count);
  HALYARD_TRY(check_occlusion_queries(graph, uses));
  HALYARD_TRY(check_shader_writes(graph, uses));

  CommandBuilder builder(graph, HALYARD_COMMAND_END_PASS);
  builder.command.detail = work.commands[first].detail;
  return builder.finish();
}

}  // namespace halyard::detail
