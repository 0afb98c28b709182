#include "cli/session/constant_axes.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>

#include "cli/console/failure.hpp"
#include "cli/console/spelling.hpp"

namespace halyard::cli {
namespace {

bool answers_to(const ConstantInfo& constant, std::string_view key) {
  return key == constant.name || key == std::to_string(constant.id);
}

std::vector<const ConstantInfo*> constants_in(const Job& job) {
  std::vector<const ConstantInfo*> all;
  const auto add = [&](const JobStage& stage) {
    for (const ConstantInfo& constant : stage.entry->constants) all.push_back(&constant);
  };
  for (const JobKernel& kernel : job.kernels) add(kernel.stage);
  for (const JobPipeline& pipeline : job.pipelines) std::ranges::for_each(pipeline.stages, add);
  return all;
}

[[noreturn]] void refuse_key(std::span<const ConstantInfo* const> constants, std::string_view key) {
  std::set<std::string> keys;
  for (const ConstantInfo* it : constants) {
    keys.insert(it->name.empty() ? std::to_string(it->id) : it->name);
  }
  if (keys.empty()) throw bad_input("the job's shaders have no specialisation constants");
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

ConstantAxis read_axis(std::string_view option, std::span<const ConstantInfo* const> constants,
                       std::set<const ConstantInfo*>& taken) {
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

  std::set<const ConstantInfo*> meant;
  for (const ConstantInfo* constant : constants) {
    if (answers_to(*constant, axis.key)) meant.insert(constant);
  }
  if (meant.empty()) refuse_key(constants, axis.key);
  for (const ConstantInfo* constant : meant) {
    if (!taken.insert(constant).second) throw bad_input("that constant is given twice");
    for (const Scalar& value : axis.values) must(value.to_bits(constant->type));
  }
  return axis;
}

void set_among(std::vector<JobConstant>& given, JobStages stages, const std::string& key,
               const Scalar& value) {
  for (const JobStage& stage : stages) {
    for (const ConstantInfo& constant : stage.entry->constants) {
      if (!answers_to(constant, key)) continue;
      std::erase_if(given, [&](const JobConstant& it) { return answers_to(constant, it.key); });
      given.push_back({key, {key == constant.name ? Constant::Key(key) : constant.id, value}});
    }
  }
}

}  // namespace

std::vector<ConstantAxis> read_axes(const Job& job, std::span<const std::string> options) {
  const std::vector<const ConstantInfo*> constants = constants_in(job);
  std::set<const ConstantInfo*> taken;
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

void set_constant(Job& job, const std::string& key, const Scalar& value) {
  for (JobKernel& kernel : job.kernels) set_among(kernel.constants, {&kernel.stage, 1}, key, value);
  for (JobPipeline& pipeline : job.pipelines) {
    set_among(pipeline.constants, pipeline.stages, key, value);
  }
}

}  // namespace halyard::cli
