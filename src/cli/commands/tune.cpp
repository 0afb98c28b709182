#include <fmt/format.h>

#include <algorithm>

#include "cli/commands/commands.hpp"
#include "cli/console/failure.hpp"
#include "cli/console/json_text.hpp"
#include "cli/console/terminal.hpp"
#include "cli/files/output_files.hpp"
#include "cli/session/constant_axes.hpp"
#include "cli/session/job_inputs.hpp"
#include "cli/session/with_device.hpp"
#include "cli/shaders/warnings.hpp"
#include "halyard/capability.hpp"
#include "halyard/names.hpp"
#include "halyard/profile_report.hpp"
#include "halyard/tuning.hpp"
#include "job/loading/loaded_job.hpp"

namespace halyard::cli {
namespace {

ScalarType compared_as(const Dtype& dtype) {
  if (dtype.name == "complex64") return ScalarType::float32;
  if (dtype.name == "complex128") return ScalarType::float64;
  return dtype.scalar && dtype.scalar != ScalarType::boolean ? *dtype.scalar : ScalarType::uint8;
}

/// Makes the Trials of a job, which share its buffers.
class Trials {
 public:
  Trials(const JobFile& job, std::span<const ConstantAxis> axes, const TuneOptions& options,
         const Device& device, const Profiler& profiler, LoadedJob shared)
      : job_(job),
        axes_(axes),
        options_(options),
        device_(device),
        profiler_(profiler),
        shared_(std::move(shared)) {}

  Result<Trial> operator()(const std::vector<Constant>& constants) const {
    JobFile changed = job_;
    try {
      set_constants(changed, axes_, constants);
      if (options_.scale_groups) scale_groups(changed);
      const LoadedJob loaded =
          load_job(changed, device_, {.layouts = options_.layouts, .profiler = profiler_}, shared_);
      return Trial{loaded.program, loaded.slots, [this, loaded] { return outputs_of(loaded); }};
    } catch (const Failure& failure) {
      return std::unexpected(failure.error());
    }
  }

 private:
  std::array<std::uint32_t, 3> group_size(const JobKernel& kernel) const {
    return create_kernel(job_, kernel, shared_.shaders, device_).group_size();
  }

  void scale_groups(JobFile& changed) const {
    for (JobCommand& command : changed.commands) {
      auto* dispatch = std::get_if<JobDispatch>(&command.action);
      if (!dispatch || dispatch->indirect) continue;
      const auto before = group_size(job_.kernels[dispatch->kernel]);
      const auto after = group_size(changed.kernels[dispatch->kernel]);
      const std::array counts{&dispatch->groups.x, &dispatch->groups.y, &dispatch->groups.z};
      for (std::size_t i = 0; i < counts.size(); ++i) {
        const std::uint64_t scaled =
            (std::uint64_t{*counts[i]} * before[i] + after[i] - 1) / after[i];
        *counts[i] = static_cast<std::uint32_t>(std::min<std::uint64_t>(scaled, UINT32_MAX));
      }
    }
  }

  std::vector<TrialOutput> outputs_of(const LoadedJob& loaded) const {
    std::vector<TrialOutput> outputs;
    read_outputs(job_, loaded, device_, [&](JobOutput output) {
      outputs.push_back({output.name, compared_as(output.type.dtype), std::move(output.elements)});
    });
    return outputs;
  }

  const JobFile& job_;
  std::span<const ConstantAxis> axes_;
  const TuneOptions& options_;
  Device device_;
  Profiler profiler_;
  LoadedJob shared_;
};

std::string values_text(const Candidate& candidate, std::span<const ConstantAxis> axes) {
  std::string text;
  for (std::size_t index = 0; index < candidate.choices.size(); ++index) {
    text += fmt::format("{}{}={}", index == 0 ? "" : " ", printable(axes[index].key),
                        axes[index].texts[candidate.choices[index]]);
  }
  return text.empty() ? "as written" : text;
}

std::string candidates_text(const Tuning& tuning, std::span<const ConstantAxis> axes) {
  std::size_t width = values_text(tuning.baseline, axes).size();
  for (const Candidate& it : tuning.candidates)
    width = std::max(width, values_text(it, axes).size());
  std::string text =
      fmt::format("{:{}}  {:>12}  {:>12}  {:>12}\n", "", width, "median, us", "least", "p95");
  const auto add = [&](const Candidate& it) {
    text += fmt::format("{:{}}  ", values_text(it, axes), width);
    if (it.verdict != Verdict::measured) {
      text += fmt::format("{}: {}\n", to_string(it.verdict), printable(it.reason));
      return;
    }
    const auto us = [](std::int64_t nanoseconds) {
      return static_cast<double>(nanoseconds) / 1000;
    };
    text += fmt::format("{:12.2f}  {:12.2f}  {:12.2f}\n", us(it.median), us(it.least), us(it.p95));
  };
  add(tuning.baseline);
  std::ranges::for_each(tuning.candidates, add);
  return text;
}

Json candidate_json(const Candidate& candidate, std::span<const ConstantAxis> axes) {
  Json json{{"constants", Json::object()}, {"verdict", to_string(candidate.verdict)}};
  for (std::size_t index = 0; index < candidate.choices.size(); ++index) {
    const std::string& text = axes[index].texts[candidate.choices[index]];
    // JSON has no ".5" or "08".
    json["constants"][axes[index].key] =
        Json::accept(text) ? Json::parse(text) : Json(std::stod(text));
  }
  if (candidate.verdict == Verdict::measured) {
    json["median_nanoseconds"] = candidate.median;
    json["least_nanoseconds"] = candidate.least;
    json["p95_nanoseconds"] = candidate.p95;
  } else {
    json["reason"] = candidate.reason;
  }
  return json;
}

std::string tuning_json(const Tuning& tuning, const Candidate& best,
                        std::span<const ConstantAxis> axes, std::string_view clock) {
  Json json{{"clock", clock},
            {"best", candidate_json(best, axes)},
            {"baseline", candidate_json(tuning.baseline, axes)}};
  for (const Candidate& it : tuning.candidates)
    json["candidates"].push_back(candidate_json(it, axes));
  return to_text(json);
}

}  // namespace

void tune(const TuneOptions& options) {
  const CacheFolders cache = options.cache.folders();
  JobFile job = read_job(InputFile(options.job), cache.sources);
  OutputFiles files;
  replace_and_protect_inputs(job, options.inputs, options.device, files);
  const std::vector<ConstantAxis> axes = read_axes(job, options.constants);
  if (std::ranges::count(job.buffers, Role::output, &JobBuffer::role) == 0 &&
      std::ranges::count(job.textures, Role::output, &JobTexture::role) == 0) {
    throw bad_input(R"(nothing has the role "output", so candidates cannot be checked)")
        .at(options.job);
  }
  if (!options.report.empty()) files.reserve(options.report);

  std::string text;
  with_device(options.device, cache.pipelines, [&](const Device& device) {
    LoadedJob shared = load_shared(job, device);
    print_warnings(shared.shaders);
    protect_inputs(shared.shaders, files);
    TuningDesc desc{.turns = options.turns, .tolerance = options.tolerance};
    for (const ConstantAxis& axis : axes) desc.constants.push_back({axis.key, axis.values});
    // Of the modes, this one runs the same code in the same order as no profiling does.
    if (!options.host_clock && device.info().has(capability::profiling)) {
      desc.profiler =
          must(device.create_profiler({.mode = ProfileMode::levels, .host_zones = false}));
    }
    const Trials trials(job, axes, options, device, desc.profiler, std::move(shared));
    desc.prepare = std::cref(trials);
    const Tuning tuning = must(halyard::tune(device, desc));
    const std::string table = candidates_text(tuning, axes);
    if (!tuning.best) {
      throw bad_input("no candidate runs and gives the job's outputs\n" +
                      table.substr(0, table.size() - 1))
          .at(options.job);
    }
    const Candidate& best = tuning.candidates[*tuning.best];
    const char* clock = desc.profiler ? "device" : "host";
    text = fmt::format("tuned {} on {} ({}), in {} turns by the {}'s clock\n\n{}\nbest: {}\n",
                       options.job, selector_of(device.info()), device.info().name, desc.turns,
                       clock, table, values_text(best, axes));
    if (tuning.baseline.verdict == Verdict::refused) {
      text +=
          "The job as written was refused, so outputs were compared only with those of the "
          "first candidate that ran.\n";
    }
    if (!options.report.empty()) {
      files.write(options.report, {bytes_of(tuning_json(tuning, best, axes, clock))});
    }
  });
  files.commit();
  say(text);
}

}  // namespace halyard::cli
