#include "runtime/loader/backend_rules.hpp"

#include <bit>
#include <cmath>
#include <initializer_list>
#include <utility>

#include "halyard/backend_array.hpp"
#include "halyard/backend_graphics.h"
#include "halyard/backend_interop.h"
#include "halyard/backend_profiling.h"
#include "halyard/capability.hpp"
#include "plan/layout.hpp"

namespace halyard::detail {
namespace {

bool has_every_function(const HalyardInterop& it) {
  return it.request && it.describe && it.lock_queue && it.unlock_queue;
}

bool holds_strings(HalyardArray array) {
  if (!is_readable(array, sizeof(const char*))) return false;
  for (const char* item : abi::Items<const char*>(array)) {
    if (item == nullptr) return false;
  }
  return true;
}

std::string_view flaw_in_graphics(const HalyardDeviceInfo& device, const HalyardGraphics& table) {
  if (!declares(device, capability::graphics)) return {};
  if (!table.create_texture || !table.create_view || !table.create_sampler ||
      !table.create_render_pipeline) {
    return "it has graphics, and the table lacks one of HalyardGraphics' first four functions";
  }
  if (device.graphics == nullptr ||
      !is_readable(widen(device.graphics).formats, sizeof(HalyardFormatSupport))) {
    return "it has graphics, but no HalyardGraphicsInfo with an array of formats";
  }
  if ((device.plan_parts & HALYARD_PLAN_SETS) != 0 && device.max_sets < plan::kRenderSets) {
    return "it has graphics and sets, and max_sets is less than 3";
  }
  return {};
}

std::string_view flaw_in_profiling(const HalyardDeviceInfo& device, const HalyardProfiling& table) {
  if (declares(device, capability::code_statistics) && !table.list_statistics) {
    return "it has code statistics, and the table lacks list_statistics";
  }
  const bool stamps = declares(device, capability::timestamp_queries);
  const bool profiles = declares(device, capability::profiling);
  if (!stamps && !profiles) return {};
  const HalyardProfilingInfo info = widen(device.profiling);
  const bool ticks = std::isnormal(info.tick_ns) && info.tick_ns > 0;
  if (stamps && (!ticks || info.tick_bits[HALYARD_QUEUE_MAIN] == 0)) {
    return "it has timestamp queries, but lacks a HalyardProfilingInfo with a tick and its bits";
  }
  if (!profiles || (table.read_times && ticks && info.timing <= HALYARD_TIMING_SPANS)) return {};
  return "it has profiling, but lacks read_times or a HalyardProfilingInfo with a timing and a "
         "tick";
}

}  // namespace

bool is_readable(HalyardArray array, std::size_t item_size) {
  return array.count == 0 || (array.data != nullptr && array.stride >= item_size);
}

bool declares(const HalyardDeviceInfo& device, std::string_view capability) {
  for (const char* name : abi::Items<const char*>(device.capabilities)) {
    if (name == capability) return true;
  }
  return false;
}

bool is_complete(const HalyardBackend& table) {
  return (table.interop == nullptr || has_every_function(widen(table.interop))) &&
         table.create_instance && table.destroy_instance && table.list_devices &&
         table.open_device && table.close_device && table.query_heap && table.create_buffer &&
         table.create_module && table.create_kernel && table.create_recording && table.destroy &&
         table.record && table.submit && table.poll && table.wait;
}

std::string_view flaw_in(const HalyardDeviceInfo& device, const HalyardBackend& table) {
  constexpr std::uint32_t kPlanParts =
      HALYARD_PLAN_SETS | HALYARD_PLAN_DEPENDENCIES | HALYARD_PLAN_THREADS;
  const bool has_sets = (device.plan_parts & HALYARD_PLAN_SETS) != 0;
  const std::initializer_list<std::pair<bool, std::string_view>> rules{
      {device.name != nullptr, "name is null"},
      {device.kind <= HALYARD_DEVICE_CPU, "kind is no HALYARD_DEVICE_*"},
      {device.robustness <= HALYARD_ROBUSTNESS_RANGE, "robustness is no HALYARD_ROBUSTNESS_*"},
      {(device.plan_parts & ~kPlanParts) == 0, "plan_parts has a bit that is no HALYARD_PLAN_*"},
      {holds_strings(device.capabilities), "capabilities is not an array of strings"},
      {holds_strings(device.shader_formats), "shader_formats is not an array of strings"},
      {is_readable(device.matrix_shapes, sizeof(HalyardMatrixShape)),
       "matrix_shapes is not an array of HalyardMatrixShape"},
      {std::has_single_bit(device.storage_alignment), "storage_alignment is not a power of two"},
      {std::has_single_bit(device.uniform_alignment), "uniform_alignment is not a power of two"},
      {!has_sets || (table.create_layout && table.create_group),
       "plan_parts asks for sets, and the table lacks create_layout or create_group"},
      {device.rebinds == 0 || table.rebind, "rebinds is set, and the table lacks rebind"}};
  for (const auto& [holds, flaw] : rules) {
    if (!holds) return flaw;
  }
  if (declares(device, capability::bindless) && !(has_sets && table.update_group)) {
    return "it has bindless tables, but no sets in plan_parts, or the table lacks update_group";
  }
  const std::string_view flaw = flaw_in_graphics(device, widen(table.graphics));
  return flaw.empty() ? flaw_in_profiling(device, widen(table.profiling)) : flaw;
}

}  // namespace halyard::detail
