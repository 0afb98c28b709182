#include "cli/session/run_report.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "cli/console/failure.hpp"
#include "cli/console/json_text.hpp"
#include "cli/session/device_report.hpp"
#include "halyard/capability.hpp"
#include "halyard/names.hpp"

namespace halyard::cli {
namespace {

Json to_json(const Counters& counters) {
  Json json;
  for_each_counter(counters, [&](const char* name, std::uint64_t value) { json[name] = value; });
  for (const char* unreported : {"allocations", "shader_modules", "cache_bytes_loaded"})
    json.erase(unreported);
  return json;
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
  json["idle_nanoseconds"] = {{"within_submissions", summary.idle.within_submissions},
                              {"waiting_for_host", summary.idle.waiting_for_host},
                              {"between_submissions", summary.idle.between_submissions}};
  for (const char* list : {"labels", "statistics", "code", "memory"}) json[list] = Json::array();
  for (const LabelSummary& row : summary.labels) {
    json["labels"].push_back({{"label", row.label},
                              {"kind", to_string(row.kind)},
                              {"count", row.count},
                              {"median_nanoseconds", row.median},
                              {"p95_nanoseconds", row.p95},
                              {"total_nanoseconds", row.total},
                              {"share", row.share},
                              {"groups", row.groups},
                              {"bytes", row.bytes}});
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
                                : fmt::format("{}:{}", entry.name, to_string(entry.stage));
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

}  // namespace

std::string run_json(const JobFile& job, const LoadedJob& loaded, const Device& device,
                     const std::optional<SubmissionTimes>& times,
                     std::span<const WorkerStatistics> workers,
                     const std::optional<Findings>& findings) {
  Json shaders = Json::object();
  for (std::size_t index = 0; index < job.shaders.size(); ++index) {
    const JobShader& shader = job.shaders[index];
    shaders[shader.name] =
        to_json(shader, loaded.shaders[index].is_cached(), loaded, device.info());
  }
  Json report{{"device", identity_json(device.info())},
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
