#include <fmt/format.h>

#include <chrono>
#include <set>

#include "cache_folders.hpp"
#include "commands.hpp"
#include "failure.hpp"
#include "job.hpp"
#include "loaded_job.hpp"
#include "npy.hpp"
#include "output_files.hpp"
#include "reports.hpp"
#include "with_device.hpp"

namespace halyard::cli {
namespace {

struct Output {
  std::size_t buffer = 0;
  std::filesystem::path file;
};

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

std::vector<Output> outputs_of(const Job& job, const std::filesystem::path& folder) {
  std::vector<Output> outputs;
  if (folder.empty()) return outputs;
  for (std::size_t index = 0; index < job.buffers.size(); ++index) {
    const JobBuffer& buffer = job.buffers[index];
    if (buffer.role == Role::output) outputs.push_back({index, folder / (buffer.name + ".npy")});
  }
  return outputs;
}

/// Returns the milliseconds from the first submission to the end of the last.
double submit(const Job& job, const LoadedJob& loaded, const Device& device, std::uint64_t times) {
  must(device.wait_idle());  // The uploads are no part of the time.
  const auto start = std::chrono::steady_clock::now();
  for (std::uint64_t done = 0; done < times; ++done) {
    const auto fence = device.submit(loaded.program, loaded.slots);
    if (!fence) fail_in_job(job, fence.error());
  }
  must(device.wait_idle(), job.path.string());
  const auto elapsed = std::chrono::steady_clock::now() - start;
  return std::chrono::duration<double, std::milli>(elapsed).count();
}

}  // namespace

void run(const RunOptions& options) {
  const CacheFolders cache = cache_folders(options.cache);
  Job job = read_job(options.job, cache.sources);
  replace_inputs(job, options.inputs);

  OutputFiles files;
  const std::vector<Output> outputs = outputs_of(job, options.out);
  for (const Output& output : outputs) files.reserve(output.file);
  if (!options.report.empty()) files.reserve(options.report);

  std::string summary;
  with_device(options.device, cache.pipelines, [&](const Device& device) {
    const LoadedJob loaded = load_job(job, device);
    const double milliseconds = submit(job, loaded, device, options.repeat);
    summary = fmt::format("ran {} {} on {} ({}) in {:.3f} ms\n", options.job,
                          options.repeat == 1 ? "once" : fmt::format("{} times", options.repeat),
                          selector_of(device.info()), device.info().name, milliseconds);

    for (const auto& [index, file] : outputs) {
      const JobBuffer& buffer = job.buffers[index];
      std::vector<std::byte> elements(buffer.type.size());
      must(device.read(loaded.buffers[index], elements), buffer.place);
      files.write(file, {bytes_of(npy_header(buffer.type)), elements});
      summary += fmt::format("wrote {}: {}\n", file.string(), buffer.type.to_string());
    }
    if (!options.report.empty()) {
      files.write(options.report, {bytes_of(run_json(job, loaded, device))});
    }
  });
  files.commit();
  fmt::print("{}", summary);
}

}  // namespace halyard::cli
