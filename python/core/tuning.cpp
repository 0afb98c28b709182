#include "halyard/tuning.hpp"

#include <functional>

#include "objects.hpp"
#include "values.hpp"

// The library searches over indices, which the package turns into values of any kind.
namespace halyard::python {
namespace {

ErrorCode code_named(std::string_view name) {
  for (auto code = ErrorCode::invalid_argument; code < ErrorCode::driver_failure;
       code = static_cast<ErrorCode>(std::to_underlying(code) + 1)) {
    if (to_string(code) == name) return code;
  }
  return ErrorCode::driver_failure;
}

Trial trial_of(const Device& device, const Field& from) {
  std::vector<TrialOutput> outputs;
  std::vector<Range> ranges;
  for (const Field& it : from["outputs"].items()) {
    outputs.push_back({.name = std::string(it["label"].text()), .type = it["type"]});
    ranges.push_back(it["range"].object<Range>());
  }
  const auto read_outputs = [device, outputs, ranges]() -> Result<std::vector<TrialOutput>> {
    std::vector<TrialOutput> filled = outputs;
    for (std::size_t index = 0; index < ranges.size(); ++index) {
      filled[index].bytes.resize(ranges[index].size());
      const Result<> read = device.read(ranges[index], filled[index].bytes);
      if (!read) return std::unexpected(read.error());
    }
    return filled;
  };
  return {from["program"].object<Program>(),
          slot_bindings_of(from["slots"].value(), from["names"].value()), read_outputs};
}

/// `prepare` takes the indices, and returns a trial or a `halyard.Error`.
Result<Trial> prepare_trial(const Device& device, nb::handle prepare,
                            const std::vector<Constant>& constants) {
  const nb::object trial = prepare(list_of(constants, [](const Constant& it) {
    return value_of(it.value.to_bits(ScalarType::uint32));
  }));
  if (nb::isinstance<nb::dict>(trial)) return trial_of(device, trial);
  const nb::object code = trial.attr("code");
  const nb::object message = trial.attr("message");
  return std::unexpected(Error{code_named(Field(code).text()), std::string(Field(message).text())});
}

nb::object describe_candidate(const Candidate& it) {
  return nb::make_tuple(list_of(it.choices, std::identity()), name_of(it.verdict),
                        str_of(it.reason), it.least, it.median, it.p95);
}

/// The baseline, and then the candidates.
AnyList search(const Device& self, nb::handle prepare, const nb::kwargs& fields) {
  const Field from(fields);
  TuningDesc desc{.profiler = from["profiler"].object<Profiler>(),
                  .turns = from["turns"],
                  .tolerance = from["tolerance"]};
  for (const std::uint32_t count : from["counts"].items()) {
    desc.constants.push_back({.key = static_cast<std::uint32_t>(desc.constants.size())});
    for (std::uint32_t index = 0; index < count && index <= kMaxCandidates; ++index) {
      desc.constants.back().values.emplace_back(index);
    }
  }
  const Tuning tuning = value_of([&] {
    WithoutGil released;
    desc.prepare = [&](const std::vector<Constant>& constants) {
      return released.with_gil([&] { return prepare_trial(self, prepare, constants); });
    };
    desc.before_run = check_signals;
    return tune(self, desc);
  }());
  AnyList all = list_of(tuning.candidates, describe_candidate);
  all.insert(0, describe_candidate(tuning.baseline));
  return all;
}

}  // namespace

void define_tuning(DeviceClass& device) { device.def("tune", search); }

}  // namespace halyard::python
