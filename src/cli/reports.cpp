#include "reports.hpp"

#include <fmt/ranges.h>

#include <algorithm>

#include "failure.hpp"
#include "halyard/capability.hpp"
#include "interface_names.hpp"
#include "json_text.hpp"
#include "with_device.hpp"

namespace halyard::cli {
namespace {

constexpr std::size_t kLineWidth = 100;

Json to_json(const Limits& limits) {
  return {
      {"max_buffer_size", limits.max_buffer_size},
      {"max_storage_range", limits.max_storage_range},
      {"max_uniform_range", limits.max_uniform_range},
      {"storage_alignment", limits.storage_alignment},
      {"uniform_alignment", limits.uniform_alignment},
      {"max_storage_bindings", limits.max_storage_bindings},
      {"max_uniform_bindings", limits.max_uniform_bindings},
      {"max_push_size", limits.max_push_size},
      {"max_groups", limits.max_groups},
      {"max_group_size", limits.max_group_size},
      {"max_group_invocations", limits.max_group_invocations},
      {"max_workgroup_memory", limits.max_workgroup_memory},
      {"min_subgroup_size", limits.min_subgroup_size},
      {"max_subgroup_size", limits.max_subgroup_size},
      {"max_subgroups_per_group", limits.max_subgroups_per_group},
      {"max_sets", limits.max_sets},
      {"max_dynamic_storage_bindings", limits.max_dynamic_storage_bindings},
      {"max_dynamic_uniform_bindings", limits.max_dynamic_uniform_bindings},
      {"max_texture_size", limits.max_texture_size},
      {"max_texture_size_3d", limits.max_texture_size_3d},
      {"max_texture_layers", limits.max_texture_layers},
      {"max_sampled_textures", limits.max_sampled_textures},
      {"max_samplers", limits.max_samplers},
      {"max_storage_textures", limits.max_storage_textures},
      {"max_anisotropy", limits.max_anisotropy},
      {"max_color_targets", limits.max_color_targets},
      {"max_vertex_buffers", limits.max_vertex_buffers},
      {"max_vertex_attributes", limits.max_vertex_attributes},
      {"max_varyings", limits.max_varyings},
      {"max_mesh_groups", limits.max_mesh_groups},
      {"max_mesh_total_groups", limits.max_mesh_total_groups},
      {"max_mesh_invocations", limits.max_mesh_invocations},
      {"max_mesh_vertices", limits.max_mesh_vertices},
      {"max_mesh_primitives", limits.max_mesh_primitives},
      {"max_mesh_memory", limits.max_mesh_memory},
      {"max_task_payload", limits.max_task_payload},
  };
}

constexpr auto kFormatUses = std::to_array<std::pair<const char*, bool FormatSupport::*>>({
    {"sampled", &FormatSupport::sampled},
    {"filterable", &FormatSupport::filterable},
    {"storage", &FormatSupport::storage},
    {"target", &FormatSupport::target},
    {"blendable", &FormatSupport::blendable},
});

std::vector<unsigned> sample_counts(const FormatSupport& support) {
  std::vector<unsigned> counts;
  for (unsigned count = 1; count <= support.samples; count *= 2) {
    if ((support.samples & count) != 0) counts.push_back(count);
  }
  return counts;
}

std::vector<Format> formats_of(const DeviceInfo& info) {
  std::vector<Format> formats;
  for (std::size_t value = 0; value < kFormatCount; ++value) {
    const auto format = static_cast<Format>(value);
    if (info.support(format).available) formats.push_back(format);
  }
  return formats;
}

Json to_json(const FormatSupport& support) {
  Json json = Json::object();
  for (const auto& [name, use] : kFormatUses) json[name] = support.*use;
  json["samples"] = sample_counts(support);
  return json;
}

Json to_json(const DeviceInfo& info) {
  return {
      {"backend", info.backend},      {"index", info.index},   {"name", info.name},
      {"kind", to_string(info.kind)}, {"vendor", info.vendor}, {"vendor_id", info.vendor_id},
      {"device_id", info.device_id},  {"driver", info.driver},
  };
}

Json to_json(const Error& error) {
  return {{"code", to_string(error.code)}, {"message", error.message}};
}

Json to_json(const ProbedDevice& device) {
  const DeviceInfo& info = device.info;
  Json json = to_json(info);
  json["memory_size"] = info.memory_size;
  json["unified_memory"] = info.unified_memory;
  json["robustness"] = to_string(info.robustness);
  json["shader_formats"] = info.shader_formats;
  json["capabilities"] = info.capabilities;
  json["limits"] = to_json(info.limits);
  json["formats"] = Json::object();
  for (const Format format : formats_of(info)) {
    json["formats"][std::string(info_of(format).name)] = to_json(info.support(format));
  }
  json["heaps"] = Json::array();
  if (!device.heaps) {
    json["error"] = to_json(device.heaps.error());
    return json;
  }
  for (const MemoryHeap& heap : *device.heaps) {
    json["heaps"].push_back({{"device_local", heap.device_local},
                             {"size", heap.size},
                             {"budget", heap.budget},
                             {"usage", heap.usage}});
  }
  return json;
}

Json to_json(const Counters& counters) {
  return {
      {"dispatches", counters.dispatches},
      {"draws", counters.draws},
      {"passes", counters.passes},
      {"copies", counters.copies},
      {"fills", counters.fills},
      {"barriers", counters.barriers},
      {"set_binds", counters.set_binds},
      {"pipeline_binds", counters.pipeline_binds},
      {"push_updates", counters.push_updates},
      {"state_updates", counters.state_updates},
      {"transitions", counters.transitions},
      {"submissions", counters.submissions},
      {"recordings", counters.recordings},
      {"rebinds", counters.rebinds},
      {"recording_nanoseconds", counters.recording_nanoseconds},
      {"planning_nanoseconds", counters.planning_nanoseconds},
      {"pipeline_layouts", counters.pipeline_layouts},
      {"descriptor_sets", counters.descriptor_sets},
      {"descriptor_writes", counters.descriptor_writes},
      {"native_pipelines", counters.native_pipelines},
      {"transient_bytes", counters.transient_bytes},
  };
}

Json to_json(const WorkerStatistics& worker) {
  Json json = Json::object();
  for (const auto& [name, field] : kWorkerFields) json[name] = worker.*field;
  return json;
}

Json to_json(const Findings& findings) {
  const Profile& profile = findings.profile;
  const ProfileSummary summary = must(summarize(profile));
  Json json{{"mode", to_string(profile.mode)},  {"notes", profile.notes},
            {"dropped", profile.dropped},       {"span_nanoseconds", summary.span},
            {"busy_nanoseconds", summary.busy}, {"concurrency", summary.concurrency}};
  for (const char* list : {"labels", "statistics", "code", "memory"}) json[list] = Json::array();
  for (const LabelSummary& row : summary.labels) {
    json["labels"].push_back({{"label", row.label},
                              {"kind", to_string(row.kind)},
                              {"count", row.count},
                              {"median_nanoseconds", row.median},
                              {"p95_nanoseconds", row.p95},
                              {"total_nanoseconds", row.total},
                              {"share", row.share}});
  }
  for (const PipelineStatistics& counts : profile.statistics) {
    json["statistics"].push_back({{"label", profile.labels[counts.label]},
                                  {"submission", counts.submission},
                                  {"vertices", counts.vertices},
                                  {"primitives", counts.primitives},
                                  {"vertex_invocations", counts.vertex_invocations},
                                  {"fragment_invocations", counts.fragment_invocations},
                                  {"compute_invocations", counts.compute_invocations}});
  }
  for (const auto& [label, figures] : findings.code) {
    for (const auto& [part, name, description, value] : figures) {
      json["code"].push_back({{"label", label},
                              {"part", part},
                              {"name", name},
                              {"description", description},
                              {"value", value}});
    }
  }
  for (const auto& [heap, label, bytes, count] : findings.memory) {
    json["memory"].push_back(
        {{"heap", heap}, {"label", label}, {"bytes", bytes}, {"count", count}});
  }
  return json;
}

bool has_packed_dot(const Variant& variant) {
  return std::ranges::count(variant.capabilities, capability::packed_dot) > 0;
}

std::string_view packed_dot_of(const EntryPoint& entry, const Variant& variant) {
  if (has_packed_dot(variant)) return "native";
  if (variant.format == "ptx") {
    const std::string_view text(reinterpret_cast<const char*>(variant.code.data()),
                                variant.code.size());
    return text.contains("dp4a.") ? "native" : "unused";
  }
  // Machine code is not disassembled. GLSL ES under that name was derived from the SPIR-V.
  if (variant.format != "spirv" && variant.name != "glsl-es") return "unknown";
  const auto is_native_twin = [&](const Variant& other) {
    return other.format == "spirv" && has_packed_dot(other);
  };
  return std::ranges::any_of(entry.variants, is_native_twin) ? "polyfill" : "unused";
}

Json to_json(const JobShader& shader, bool is_cached, const LoadedJob& loaded,
             const DeviceInfo& device) {
  std::string_view packed_dot = "unused";
  Json entry_points = Json::object();
  const auto add = [&](const EntryPoint& entry, const Variant& variant,
                       const VariantChoice& choice) {
    const std::string_view its_own = packed_dot_of(entry, variant);
    if (packed_dot == "unused" || its_own == "polyfill") packed_dot = its_own;
    const std::string key = entry.stage == Stage::compute
                                ? entry.name
                                : fmt::format("{}:{}", entry.name, name_of(entry.stage));
    entry_points[key] = {{"variant", variant.name},
                         {"format", variant.format},
                         {"reason", choice.reason},
                         {"packed_dot", its_own}};
  };
  for (const std::size_t index : shader.kernels) {
    const Kernel& kernel = loaded.kernels[index];
    add(kernel.entry_point(), kernel.variant(), kernel.choice());
  }
  for (const auto& [entry, pipeline] : shader.stages) {
    const auto stages = loaded.pipelines[pipeline].shaders();
    const RenderPipeline::Shader& it =
        entry->stage == Stage::vertex ? stages.front() : stages.back();
    add(*it.entry_point, *it.variant, it.choice);
  }
  return {{"packed_dot", packed_dot},
          {"packed_dot_accelerated",
           packed_dot == "native" && device.has(capability::packed_dot_accelerated)},
          {"cached", is_cached},
          {"entry_points", entry_points}};
}

std::string row(std::string_view name, std::string_view value) {
  return fmt::format("  {:<29} {}\n", name, value);
}

std::string wrapped_rows(std::string_view name, std::span<const std::string> words) {
  std::string text, line;
  for (const std::string& word : words) {
    if (!line.empty() && row(name, line).size() + word.size() > kLineWidth) {
      text += row(std::exchange(name, ""), std::exchange(line, ""));
    }
    line += line.empty() ? word : ' ' + word;
  }
  return text + row(name, line);
}

std::string mebibytes(std::uint64_t bytes) { return fmt::format("{} MiB", bytes >> 20); }

/// Formats that can do the same are listed together.
std::string formats_text(const DeviceInfo& info) {
  std::string text;
  for (std::vector<Format> left = formats_of(info); !left.empty();) {
    const FormatSupport support = info.support(left.front());
    const auto is_alike = [&](Format format) { return info.support(format) == support; };
    std::vector<std::string> names;
    for (const Format format : left) {
      if (is_alike(format)) names.emplace_back(info_of(format).name);
    }
    std::erase_if(left, is_alike);

    std::string uses = "copied";
    for (const auto& [name, use] : kFormatUses)
      uses += support.*use ? fmt::format(", {}", name) : "";
    if (support.samples > 1)
      uses += fmt::format(", samples {}", fmt::join(sample_counts(support), "/"));
    text += fmt::format("  formats: {}\n", uses) + wrapped_rows("", names);
  }
  return text;
}

std::string describe(const ProbedDevice& device) {
  const DeviceInfo& info = device.info;
  std::string text = fmt::format("{}  {}\n", selector_of(info), info.name);
  text += row("kind", to_string(info.kind));
  text += row("vendor", fmt::format("{} ({:#06x}), device {:#06x}", info.vendor, info.vendor_id,
                                    info.device_id));
  text += row("driver", info.driver);
  text += row("memory", mebibytes(info.memory_size) +
                            (info.unified_memory ? ", unified with the host's" : ", not unified"));
  if (device.heaps) {
    for (const MemoryHeap& heap : *device.heaps) {
      text += row(heap.device_local ? "device heap" : "host heap",
                  fmt::format("{}, budget {}, in use {}", mebibytes(heap.size),
                              mebibytes(heap.budget), mebibytes(heap.usage)));
    }
  } else {
    text += row("cannot be opened", device.heaps.error().message);
  }
  text += row("robustness", to_string(info.robustness));
  text += wrapped_rows("shader formats", info.shader_formats);
  text += wrapped_rows("capabilities", info.capabilities);
  const Json limits = to_json(info.limits);
  for (const auto& [name, value] : limits.items()) text += row(name, value.dump());
  return text + formats_text(info);
}

}  // namespace

std::string devices_text(std::span<const ProbedDevice> devices,
                         std::span<const DeviceList::Unavailable> unavailable) {
  std::string text;
  for (const ProbedDevice& device : devices) text += (text.empty() ? "" : "\n") + describe(device);
  if (devices.empty()) text = "no devices\n";
  for (const auto& [backend, reason] : unavailable) {
    text += fmt::format("\n{} is unavailable: {}\n", backend, reason.message);
  }
  return text;
}

std::string devices_json(std::span<const ProbedDevice> devices,
                         std::span<const DeviceList::Unavailable> unavailable) {
  Json json{{"devices", Json::array()}, {"unavailable", Json::array()}};
  for (const ProbedDevice& device : devices) json["devices"].push_back(to_json(device));
  for (const auto& [backend, reason] : unavailable) {
    json["unavailable"].push_back({{"backend", backend}, {"error", to_json(reason)}});
  }
  return to_text(json);
}

std::string run_json(const Job& job, const LoadedJob& loaded, const Device& device,
                     const std::optional<SubmissionTimes>& times,
                     std::span<const WorkerStatistics> workers,
                     const std::optional<Findings>& findings) {
  Json shaders = Json::object();
  for (std::size_t index = 0; index < job.shaders.size(); ++index) {
    const JobShader& shader = job.shaders[index];
    shaders[shader.name] =
        to_json(shader, loaded.shaders[index].is_cached(), loaded, device.info());
  }
  Json report{{"device", to_json(device.info())},
              {"stats", to_json(loaded.program.counters())},
              {"cache_bytes_loaded", device.counters().cache_bytes_loaded},
              {"workers", Json::array()},
              {"shaders", shaders}};
  for (const WorkerStatistics& worker : workers) report["workers"].push_back(to_json(worker));
  if (times) {
    report["times"] = {{"host_nanoseconds", times->host.count()},
                       {"wall_nanoseconds", times->wall.count()}};
  }
  if (findings) report["profile"] = to_json(*findings);
  return to_text(report);
}

}  // namespace halyard::cli
