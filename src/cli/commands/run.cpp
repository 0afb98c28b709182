#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <optional>

#include "cli/commands/commands.hpp"
#include "cli/console/failure.hpp"
#include "cli/console/terminal.hpp"
#include "cli/files/output_files.hpp"
#include "cli/session/job_inputs.hpp"
#include "cli/session/profiled_run.hpp"
#include "cli/session/run_report.hpp"
#include "cli/session/with_device.hpp"
#include "cli/shaders/warnings.hpp"
#include "job/file/job_file.hpp"
#include "job/formats/npy.hpp"
#include "job/formats/png_file.hpp"
#include "job/formats/texels.hpp"
#include "job/loading/loaded_job.hpp"

namespace halyard::cli {
namespace {

void reserve_outputs(const JobFile& job, const std::filesystem::path& folder, OutputFiles& files) {
  for (const JobBuffer& buffer : job.buffers) {
    if (buffer.role == Role::output) files.reserve(folder / (buffer.name + ".npy"));
  }
  for (const JobTexture& texture : job.textures) {
    if (texture.role != Role::output) continue;
    files.reserve(folder / (texture.name + ".npy"));
    if (has_byte_channels(texture.shape.format)) files.reserve(folder / (texture.name + ".png"));
  }
}

/// Returns a line about each file.
std::string write_outputs(const JobFile& job, const LoadedJob& loaded, const Device& device,
                          const std::filesystem::path& folder, OutputFiles& files) {
  std::string summary;
  read_outputs(job, loaded, device, [&](const JobOutput& output) {
    const auto& [name, type, elements, texture] = output;
    const std::filesystem::path array = folder / (name + ".npy"),
                                picture = folder / (name + ".png");
    files.write(array, {bytes_of(npy_header(type)), elements});
    summary += fmt::format("wrote {}: {}\n", array.string(), type.to_string());
    if (!texture || !has_byte_channels(texture->format)) return;
    files.write(picture, {bytes_of(encode_png(elements, texture->size.width, type.shape.back()))});
    summary += fmt::format("wrote {}\n", picture.string());
  });
  return summary;
}

using Clock = std::chrono::steady_clock;
using Milliseconds = std::chrono::duration<double, std::milli>;

Fence submit(const JobFile& job, const LoadedJob& loaded, const Device& device) {
  auto fence = device.submit(loaded.program, loaded.slots);
  if (!fence) fail_in_job(job, fence.error());
  return *std::move(fence);
}

std::chrono::nanoseconds median(std::vector<Clock::duration>& times) {
  const auto middle = times.begin() + (std::ssize(times) - 1) / 2;
  std::ranges::nth_element(times, middle);
  return *middle;
}

SubmissionTimes submit_one_by_one(const JobFile& job, const LoadedJob& loaded, const Device& device,
                                  std::uint64_t count) {
  std::vector<Clock::duration> host, wall;
  for (std::uint64_t done = 0; done < count; ++done) {
    const auto start = Clock::now();
    const Fence fence = submit(job, loaded, device);
    const auto submitted = Clock::now();
    must(fence.wait(), job.path.string());
    wall.push_back(Clock::now() - start);
    host.push_back(submitted - start);
  }
  return {.host = median(host), .wall = median(wall)};
}

std::vector<WorkerStatistics> since(std::span<const WorkerStatistics> before,
                                    std::vector<WorkerStatistics> now) {
  for (std::size_t i = 0; i < std::min(before.size(), now.size()); ++i) {
    // A reading taken while a worker changes state may be a little ahead of a later one.
    for (const auto& [name, field] : kWorkerFields) {
      now[i].*field -= std::min(now[i].*field, before[i].*field);
    }
  }
  return now;
}

}  // namespace

void run(const RunOptions& options) {
  if (options.warm_up >= options.repeat) {
    throw bad_input(fmt::format("--warm-up {} leaves none of --repeat {} to measure",
                                options.warm_up, options.repeat));
  }
  const std::uint64_t measured = options.repeat - options.warm_up;
  const CacheFolders cache = options.cache.folders();
  JobFile job = read_job(InputFile(options.job), cache.sources);
  OutputFiles files;
  replace_and_protect_inputs(job, options.inputs, options.device, files);

  if (!options.out.empty()) reserve_outputs(job, options.out, files);
  for (const std::string& file :
       {options.report, options.profile.trace, options.profile.timeline}) {
    if (!file.empty()) files.reserve(file);
  }

  std::string summary;
  with_device(options.device, cache.pipelines, [&](const Device& device) {
    LoadedJob shared = load_shared(job, device);
    print_warnings(shared.shaders);
    protect_inputs(shared.shaders, files);
    const Profiler profiler = profiler_for(options.profile, device);
    const LoadedJob loaded = load_job(
        job, device, {.layouts = options.layouts, .profiler = profiler}, std::move(shared));
    for (std::uint64_t done = 0; done < options.warm_up; ++done) submit(job, loaded, device);
    must(device.wait_idle(), job.path.string());  // The uploads are no part of the time either.
    std::vector<std::string> early_notes;
    if (profiler && options.warm_up > 0) early_notes = must(profiler.collect()).notes;
    const std::vector<WorkerStatistics> workers_before = must(device.workers());
    const auto start = Clock::now();
    std::optional<SubmissionTimes> times;
    if (options.time) {
      times = submit_one_by_one(job, loaded, device, measured);
    } else {
      for (std::uint64_t done = 0; done < measured; ++done) submit(job, loaded, device);
    }
    must(device.wait_idle(), job.path.string());
    const double milliseconds = Milliseconds(Clock::now() - start).count();
    const auto workers = since(workers_before, must(device.workers()));
    summary = fmt::format("ran {} {} on {} ({}){} in {:.3f} ms\n", options.job,
                          options.repeat == 1 ? "once" : fmt::format("{} times", options.repeat),
                          selector_of(device.info()), device.info().name,
                          options.warm_up == 0 ? "" : fmt::format(", the last {}", measured),
                          milliseconds);
    if (times) {
      summary += fmt::format("median of a submission: {:.4f} ms on the host, {:.4f} ms in all\n",
                             Milliseconds(times->host).count(), Milliseconds(times->wall).count());
    }

    std::optional<Findings> findings;
    if (profiler) {
      findings = collect_findings(options.profile, profiler, loaded, device);
      for (const std::string& note : early_notes) {
        std::vector<std::string>& notes = findings->profile.notes;
        if (std::ranges::count(notes, note) == 0) notes.push_back(note);
      }
    }
    if (!options.out.empty()) summary += write_outputs(job, loaded, device, options.out, files);
    if (findings) summary += present(*findings, options, device.info(), workers, files);
    if (!options.report.empty()) {
      files.write(options.report,
                  {bytes_of(run_json(job, loaded, device, times, workers, findings))});
    }
  });
  files.commit();
  say(summary);
}

}  // namespace halyard::cli
