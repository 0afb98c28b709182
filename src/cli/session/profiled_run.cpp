#include "cli/session/profiled_run.hpp"

#include <fmt/format.h>

#include <sstream>

#include "cli/console/failure.hpp"
#include "halyard/capability.hpp"

namespace halyard::cli {
namespace {

std::string statistics_text(const Findings& findings) {
  std::string text;
  for (const auto& [label, figures] : findings.code) {
    text += fmt::format("\ncode of {}\n", printable(label));
    for (const CodeStatistic& figure : figures) {
      text += fmt::format("{:>14}  {} ({})\n", figure.value, printable(figure.name),
                          printable(figure.part));
    }
  }
  if (!findings.memory.empty()) text += "\nheap         bytes  count  memory\n";
  const std::size_t shown = std::min(findings.memory.size(), TableDesc{}.max_rows);
  for (const MemoryUse& use : std::span(findings.memory).first(shown)) {
    text += fmt::format("{:>4}  {:>12}  {:>5}  {}\n", use.heap, use.bytes, use.count,
                        use.label.empty() ? "-" : printable(use.label));
  }
  if (shown < findings.memory.size()) {
    text += fmt::format("and {} more\n", findings.memory.size() - shown);
  }
  return text;
}

}  // namespace

Profiler profiler_for(const ProfileOptions& options, const Device& device) {
  if (!options.prints_table() && options.trace.empty() && options.timeline.empty()) return {};
  return must(device.create_profiler(
      {.mode = options.mode.value_or(ProfileMode::overlap),
       .max_zones = options.max_zones,
       .statistics = options.statistics && device.info().has(capability::pipeline_statistics)}));
}

Findings collect_findings(const ProfileOptions& options, const Profiler& profiler,
                          const LoadedJob& loaded, const Device& device) {
  Findings findings{must(profiler.collect())};
  if (!options.statistics) return findings;
  for (const std::string_view name :
       {capability::pipeline_statistics, capability::code_statistics}) {
    if (device.info().has(name)) continue;
    findings.profile.notes.push_back(fmt::format("The device lacks {:?}.", name));
  }
  const auto add = [&](const auto& compiled) {
    for (const auto& each : compiled) {
      findings.code.push_back({std::string(each.label()), must(each.statistics())});
    }
  };
  if (device.info().has(capability::code_statistics)) {
    add(loaded.kernels);
    add(loaded.pipelines);
  }
  findings.memory = must(device.memory_by_label());
  return findings;
}

std::string present(const Findings& findings, const RunOptions& options, const DeviceInfo& device,
                    std::span<const WorkerStatistics> workers, OutputFiles& files) {
  const Profile& profile = findings.profile;
  std::ostringstream text;
  const auto stage = [&](const std::string& path, const auto& write) {
    if (path.empty()) return;
    files.write(path, [&](std::ostream& out) {
      // If the stream fails, `files` has the better message.
      if (const Result<> written = write(out); !written && out) throw Failure(written.error());
    });
    text << "wrote " << path << '\n';
  };
  stage(options.profile.trace, [&](std::ostream& out) {
    return write_trace(out, profile, {.device = device.name, .workers = workers});
  });
  stage(options.profile.timeline, [&](std::ostream& out) {
    const std::string job = std::filesystem::path(options.job).filename().string();
    return write_timeline(out, profile, {.title = fmt::format("{} on {}", job, device.name)});
  });

  if (options.profile.prints_table()) {
    if (const Result<> written = write_table(text << '\n', profile); !written) {
      throw Failure(written.error());
    }
    return text.str() + statistics_text(findings);
  }
  for (const std::string& note : profile.notes) text << "note: " << printable(note) << '\n';
  if (profile.dropped > 0) text << "note: zones dropped: " << profile.dropped << '\n';
  return text.str();
}

}  // namespace halyard::cli
