#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <optional>
#include <set>

#include "cache_folders.hpp"
#include "commands.hpp"
#include "failure.hpp"
#include "job.hpp"
#include "loaded_job.hpp"
#include "npy.hpp"
#include "output_files.hpp"
#include "png_file.hpp"
#include "reports.hpp"
#include "texels.hpp"
#include "with_device.hpp"

namespace halyard::cli {
namespace {

void replace_inputs(Job& job, std::span<const std::string> assignments) {
  std::set<std::string> replaced;
  for (const std::string& assignment : assignments) {
    try {
      const std::size_t equals = assignment.find('=');
      if (equals == std::string::npos || equals + 1 == assignment.size()) {
        throw bad_input("expected NAME=FILE.npy");
      }
      const std::string name = assignment.substr(0, equals);
      if (!replaced.insert(name).second) throw bad_input(fmt::format("{:?} is given twice", name));
      replace_input(job, name, assignment.substr(equals + 1));
    } catch (const Failure& failure) {
      throw failure.at("--input " + assignment);
    }
  }
}

void reserve_outputs(const Job& job, const std::filesystem::path& folder, OutputFiles& files) {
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
std::string write_outputs(const Job& job, const LoadedJob& loaded, const Device& device,
                          const std::filesystem::path& folder, OutputFiles& files) {
  std::string summary;
  const auto write_array = [&](const std::string& name, const ArrayType& type, Bytes elements) {
    const std::filesystem::path file = folder / (name + ".npy");
    files.write(file, {bytes_of(npy_header(type)), elements});
    summary += fmt::format("wrote {}: {}\n", file.string(), type.to_string());
  };
  for (std::size_t index = 0; index < job.buffers.size(); ++index) {
    const JobBuffer& buffer = job.buffers[index];
    if (buffer.role != Role::output) continue;
    std::vector<std::byte> elements(buffer.type.size());
    must(device.read(loaded.buffers[index], elements), buffer.place);
    write_array(buffer.name, buffer.type, elements);
  }
  for (std::size_t index = 0; index < job.textures.size(); ++index) {
    const JobTexture& texture = job.textures[index];
    if (texture.role != Role::output) continue;
    const ArrayType type = array_type_of(texture.shape);
    std::vector<std::byte> texels(type.size());
    must(device.read(loaded.textures[index], texels), texture.place);
    swap_channel_order(texels, texture.shape.format);
    write_array(texture.name, type, texels);
    if (!has_byte_channels(texture.shape.format)) continue;
    const std::filesystem::path file = folder / (texture.name + ".png");
    files.write(file, {bytes_of(encode_png(texels, texture.shape.size.width, type.shape.back()))});
    summary += fmt::format("wrote {}\n", file.string());
  }
  return summary;
}

using Clock = std::chrono::steady_clock;
using Milliseconds = std::chrono::duration<double, std::milli>;

Fence submit(const Job& job, const LoadedJob& loaded, const Device& device) {
  auto fence = device.submit(loaded.program, loaded.slots);
  if (!fence) fail_in_job(job, fence.error());
  return *std::move(fence);
}

std::chrono::nanoseconds median(std::vector<Clock::duration>& times) {
  const auto middle = times.begin() + (std::ssize(times) - 1) / 2;
  std::ranges::nth_element(times, middle);
  return *middle;
}

SubmissionTimes submit_one_by_one(const Job& job, const LoadedJob& loaded, const Device& device,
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
  const CacheFolders cache = cache_folders(options.cache);
  Job job = read_job(options.job, cache.sources);
  replace_inputs(job, options.inputs);

  OutputFiles files;
  if (!options.out.empty()) reserve_outputs(job, options.out, files);
  if (!options.report.empty()) files.reserve(options.report);

  std::string summary;
  with_device(options.device, cache.pipelines, [&](const Device& device) {
    const LoadedJob loaded = load_job(job, device, options.layouts);
    must(device.wait_idle());  // The uploads are no part of the time.
    const std::vector<WorkerStatistics> workers_before = must(device.workers());
    const auto start = Clock::now();
    std::optional<SubmissionTimes> times;
    if (options.time) {
      times = submit_one_by_one(job, loaded, device, options.repeat);
    } else {
      for (std::uint64_t done = 0; done < options.repeat; ++done) submit(job, loaded, device);
    }
    must(device.wait_idle(), job.path.string());
    const double milliseconds = Milliseconds(Clock::now() - start).count();
    const auto workers = since(workers_before, must(device.workers()));
    summary = fmt::format("ran {} {} on {} ({}) in {:.3f} ms\n", options.job,
                          options.repeat == 1 ? "once" : fmt::format("{} times", options.repeat),
                          selector_of(device.info()), device.info().name, milliseconds);
    if (times) {
      summary += fmt::format("median of a submission: {:.4f} ms on the host, {:.4f} ms in all\n",
                             Milliseconds(times->host).count(), Milliseconds(times->wall).count());
    }

    if (!options.out.empty()) summary += write_outputs(job, loaded, device, options.out, files);
    if (!options.report.empty()) {
      files.write(options.report, {bytes_of(run_json(job, loaded, device, times, workers))});
    }
  });
  files.commit();
  fmt::print("{}", summary);
}

}  // namespace halyard::cli
