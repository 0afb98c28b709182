#include "cli/session/constant_axes.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>

#include "cli/console/failure.hpp"
#include "job/input/spelling.hpp"

namespace halyard::cli {
namespace {

/// A specialisation constant or an override.
struct Settable {
  const void* declaration;
  std::string name;
  std::optional<std::uint32_t> id;
  ScalarType type;

  bool answers_to(std::string_view key) const {
    return key == name || (id && key == std::to_string(*id));
  }
};

std::vector<Settable> constants_of(JobStages stages) {
  std::vector<Settable> all;
  for (const JobStage& stage : stages) {
    for (const ConstantInfo& it : stage.entry->constants)
      all.push_back({&it, it.name, it.id, it.type});
    for (const OverrideInfo& it : stage.entry->overrides)
      all.push_back({&it, it.name, it.id, it.type});
  }
  return all;
}

std::vector<Settable> constants_in(const JobFile& job) {
  std::vector<JobStage> stages;
  stages.reserve(job.kernels.size());
  for (const JobKernel& kernel : job.kernels) stages.push_back(kernel.stage);
  for (const JobPipeline& it : job.pipelines)
    stages.insert(stages.end(), it.stages.begin(), it.stages.end());
  return constants_of(stages);
}

[[noreturn]] void refuse_key(std::span<const Settable> constants, std::string_view key) {
  std::set<std::string> keys;
  for (const Settable& it : constants)
    keys.insert(it.name.empty() ? std::to_string(it.id.value_or(0)) : it.name);
  if (keys.empty())
    throw bad_input("the job's shaders have no specialisation constants or overrides");
  throw bad_input(
      unknown_name("constant", key, std::vector<std::string_view>(keys.begin(), keys.end())));
}

Scalar parse_scalar(std::string_view text) {
  if (text == "true" || text == "false") return text == "true";
  const auto reads_as = [&](auto& number) {
    const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
    return error == std::errc{} && end == text.end();
  };
  if (std::int64_t number = 0; reads_as(number)) return number;
  if (std::uint64_t number = 0; reads_as(number)) return number;
  if (double number = 0; reads_as(number) && std::isfinite(number)) return number;
  throw bad_input(fmt::format("expected a number, true or false, found {:?}", text));
}

ConstantAxis read_axis(std::string_view option, std::span<const Settable> constants,
                       std::set<const void*>& taken) {
  const std::size_t equals = option.find('=');
  if (equals == 0 || equals == std::string_view::npos) throw bad_input("expected NAME=A,B,C");
  ConstantAxis axis{.key = std::string(option.substr(0, equals))};
  for (std::size_t before = equals; before != std::string_view::npos;) {
    const std::size_t start = before + 1;
    before = option.find(',', start);
    const std::string text(option.substr(start, before - start));
    if (std::ranges::count(axis.texts, text) > 0) throw bad_input(text + " is given twice");
    axis.values.push_back(parse_scalar(text));
    axis.texts.push_back(text);
  }

  std::map<const void*, ScalarType> meant;
  for (const Settable& it : constants) {
    if (it.answers_to(axis.key)) meant.emplace(it.declaration, it.type);
  }
  if (meant.empty()) refuse_key(constants, axis.key);
  for (const auto& [declaration, type] : meant) {
    if (!taken.insert(declaration).second) throw bad_input("that constant is given twice");
    for (const Scalar& value : axis.values) must(value.to_bits(type));
  }
  return axis;
}

void set_among(std::vector<JobConstant>& given, JobStages stages, const std::string& key,
               const Scalar& value) {
  for (const Settable& it : constants_of(stages)) {
    if (!it.answers_to(key)) continue;
    std::erase_if(given, [&](const JobConstant& other) { return it.answers_to(other.key); });
    given.push_back(
        constant_for(key, {key == it.name ? Constant::Key(key) : it.id.value_or(0), value}));
  }
}

}  // namespace

std::vector<ConstantAxis> read_axes(const JobFile& job, std::span<const std::string> options) {
  const std::vector<Settable> constants = constants_in(job);
  std::set<const void*> taken;
  std::vector<ConstantAxis> axes;
  for (const std::string& option : options) {
    try {
      axes.push_back(read_axis(option, constants, taken));
    } catch (const Failure& failure) {
      throw failure.at("--constant " + option);
    }
  }
  return axes;
}

void set_constants(JobFile& job, std::span<const ConstantAxis> axes,
                   std::span<const Constant> values) {
  const auto set = [&](std::vector<JobConstant>& given, std::span<JobStage> stages) {
    for (std::size_t i = 0; i < values.size(); ++i)
      set_among(given, stages, axes[i].key, values[i].value);
    for (JobStage& stage : stages) stage = with_overrides(job, stage, given);
  };
  for (JobKernel& kernel : job.kernels) set(kernel.constants, {&kernel.stage, 1});
  for (JobPipeline& pipeline : job.pipelines) set(pipeline.constants, pipeline.stages);
}

}  // namespace halyard::cli
