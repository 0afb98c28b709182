#include "runtime/submit/submit_checks.hpp"

#include "runtime/device/device.hpp"
#include "runtime/handles/internals.hpp"
#include "runtime/rules/limit_rules.hpp"

namespace halyard::detail {
namespace {

Result<> check_fits_heap(Name name, std::uint64_t size, const DeviceState& device) {
  if (size <= device.planning.heaps.max_size) return {};
  return fail(ErrorCode::limit_exceeded,
              {name, " has ", size, " bytes, which with padding is over the device's ",
               "max_buffer_size of ", device.info.limits.max_buffer_size});
}

Result<> check_locals(const GraphState& graph, GraphResources::Kind kind,
                      const DeviceState& device) {
  for (const GraphResources::Local& local : graph.locals.all(kind)) {
    const Name name = graph.locals.name(kind, local);
    if (local.texture != plan::kNone) {
      const plan::Texture& texture = graph.work.graphics.textures[local.texture];
      Result<> fits = device.check_graphics();
      if (fits) fits = check_shape(texture.shape, texture.usage, device.info);
      if (fits && texture.makes_mipmaps)
        fits = check_makes_mipmaps(texture.shape.format, device.info);
      if (!fits) return fail({name}, fits.error());
    } else if (kind == GraphResources::Kind::transient) {
      HALYARD_TRY(check_fits_heap(name, local.size, device));
    }
  }
  return {};
}

}  // namespace

Result<const GraphState*> runnable(const Graph& graph, const DeviceState& device) {
  static const GraphState kEmpty;
  HALYARD_TRY(graph.validate());
  const GraphState* state = Internals::state(graph);
  if (state == nullptr) return &kEmpty;
  if (state->device && state->device.get() != &device) {
    return fail(
        ErrorCode::invalid_argument,
        {"the graph's kernels, buffers and textures belong to another device", fork_hint()});
  }

  HALYARD_TRY(check_locals(*state, GraphResources::Kind::slot, device));
  HALYARD_TRY(check_locals(*state, GraphResources::Kind::transient, device));
  HALYARD_TRY(check_fits_heap(state->locals.name(GraphResources::Kind::data, {}),
                              state->data.size(), device));
  for (const std::string_view capability : state->needs) {
    HALYARD_TRY(check_has(device.info, capability, "one of the graph's commands"));
  }
  for (const HalyardPass& pass : state->work.graphics.passes) {
    HALYARD_TRY(check_limit("a pass's number of colour targets", pass.colors.count,
                            "max_color_targets", device.info.limits.max_color_targets));
    HALYARD_TRY(check_layers(pass.layers, pass.views, device.info));
  }
  for (const auto& texture : state->retained.textures) HALYARD_TRY(texture->check_not_presented());
  if (device.destruction.has_happened()) HALYARD_TRY(check_none_destroyed(state->retained));
  return state;
}

Result<> check_none_destroyed(const Retained& retained) {
  return for_each_resource(retained,
                           [](const Destroyable& it) { return it.check_not_destroyed(); });
}

Result<> check_queue(const Retained& retained, const plan::Graphics& graphics, Queue queue) {
  if (queue != Queue::transfer) return {};
  const auto refuse = [](const char* what) {
    return fail(ErrorCode::invalid_argument,
                {"the transfer queue takes only copies and fills of buffers, and this has ", what});
  };
  if (!graphics.textures.empty()) return refuse("a texture");
  if (!retained.pipelines.empty()) return refuse("a dispatch");
  if (!graphics.timestamps.empty()) return refuse("a timestamp");
  return {};
}

}  // namespace halyard::detail
