#include "halyard/tuning.hpp"

#include <gmock/gmock.h>

#include <cmath>
#include <map>

#include "halyard/cpu.hpp"
#include "halyard/cpu_kernel.hpp"
#include "support/expect.hpp"

namespace halyard::test {
namespace {

constexpr std::uint32_t kFirstCount = 7;

struct Entry {
  std::string* log;
  std::uint64_t value;
};

/// Logs a question mark if it finds the counter as an earlier run left it.
void log_and_count(const HalyardCpuDispatch* dispatch, std::uint64_t /*first*/,
                   std::uint64_t /*end*/, void* /*scratch*/) {
  const auto [log, value] = cpu::push<Entry>(dispatch);
  const bool is_fresh = cpu::binding<std::uint32_t>(dispatch, 0)[0]++ == kFirstCount;
  *log += is_fresh ? static_cast<char>('0' + value) : '?';
}

/// A search of one constant. Each Program adds its value, or 0 for the baseline, to a log.
class Tune : public testing::Test {
 protected:
  template <class T>
  static TrialOutput output_of(ScalarType type, const std::vector<T>& elements) {
    const Bytes bytes = bytes_of(elements);
    return {"y", type, {bytes.begin(), bytes.end()}};
  }

  Result<Trial> prepare(const std::vector<Constant>& constants) {
    const auto value = static_cast<std::uint32_t>(
        constants.empty() ? 0 : must(constants[0].value.to_bits(ScalarType::uint32)));
    if (errors_.contains(value)) return std::unexpected(errors_[value]);
    const Kernel kernel = must(
        device_.create_kernel({.raw = EntryPoint{.bindings = {{.access = Access::read_write}},
                                                 .push_size = sizeof(Entry),
                                                 .variants = {cpu::variant_of(log_and_count)}}}));
    const Entry entry{&log_, value};
    Graph graph;
    graph.dispatch(
        kernel, {.groups = {1}, .bind = {counter_}, .push = std::as_bytes(std::span(&entry, 1))});
    return Trial{.program = must(device_.compile(graph, {.profiler = desc_.profiler})),
                 .read_outputs = [this, value] { return std::vector{outputs_[value]}; }};
  }

  /// The oldest first.
  const std::string& runs() const { return log_; }

  std::uint32_t count() const {
    std::uint32_t value = 0;
    must(device_.read(counter_, writable_bytes_of(value)));
    return value;
  }

  std::vector<std::string> reasons() const {
    std::vector<std::string> all;
    const Tuning tuning = must(tune(device_, desc_));
    all.reserve(tuning.candidates.size());
    for (const Candidate& it : tuning.candidates) all.push_back(it.reason);
    return all;
  }

  std::string log_;
  Device device_ = must(open_device({.name = "cpu"}));
  Buffer counter_ = must(device_.create_buffer({.data = bytes_of(kFirstCount)}));
  std::map<std::uint32_t, Error> errors_;
  std::map<std::uint32_t, TrialOutput> outputs_;
  TuningDesc desc_{.constants = {{"width", {1, 2, 3}}},
                   .prepare = [this](const auto& constants) { return prepare(constants); },
                   .turns = 3,
                   .warm_up_turns = 1};
};

TEST_F(Tune, TakesTurnsThatStartOneFurtherOn) {
  const Tuning tuning = must(tune(device_, desc_));
  EXPECT_EQ(runs(), std::string("0123") + "0123" + "1230" + "2301" + "3012");
  for (const Candidate& candidate : tuning.candidates) {
    EXPECT_GT(candidate.least, 0);
    EXPECT_LE(candidate.least, candidate.median);
    EXPECT_LE(candidate.median, candidate.p95);
    EXPECT_LE(tuning.candidates.at(tuning.best.value_or(9)).median, candidate.median);
  }
}

TEST_F(Tune, LeavesBuffersAsItFoundThemHoweverItEnds) {
  must(tune(device_, desc_));
  EXPECT_EQ(count(), kFirstCount);
  desc_.prepare = [this](const auto& constants) {
    auto trial = prepare(constants);
    trial->read_outputs = [] { return std::unexpected(Error{ErrorCode::io, "unreadable"}); };
    return trial;
  };
  EXPECT_ERROR(tune(device_, desc_), io, "unreadable");
  EXPECT_EQ(count(), kFirstCount);
}

TEST_F(Tune, TimesByAProfilerOnlyIfTheProgramsHaveIt) {
  desc_.profiler = must(device_.create_profiler());
  EXPECT_GT(must(tune(device_, desc_)).baseline.p95, 0);
  TuningDesc other = desc_;
  other.profiler = must(device_.create_profiler());
  EXPECT_ERROR(tune(device_, other), invalid_argument, "timed nothing");
}

TEST_F(Tune, TriesEveryCombination) {
  desc_.constants.push_back({7, {false, true}});
  std::vector<std::vector<std::size_t>> choices;
  const Tuning tuning = must(tune(device_, desc_));
  choices.reserve(tuning.candidates.size());
  for (const Candidate& it : tuning.candidates) choices.push_back(it.choices);
  EXPECT_EQ(choices, (decltype(choices){{0, 0}, {0, 1}, {1, 0}, {1, 1}, {2, 0}, {2, 1}}));
}

TEST_F(Tune, TimesNeitherTheRefusedNorTheWrong) {
  errors_[1] = {ErrorCode::limit_exceeded, "too wide"};
  for (const std::uint32_t value : {0, 2, 3}) {
    outputs_[value] = output_of<int>(ScalarType::int32, {5, value == 2});
  }
  desc_.tolerance = 1;
  const Tuning tuning = must(tune(device_, desc_));
  EXPECT_EQ(tuning.candidates[0].verdict, Verdict::refused);
  EXPECT_EQ(tuning.candidates[0].reason, "too wide");
  EXPECT_EQ(tuning.candidates[1].verdict, Verdict::differs);
  EXPECT_EQ(tuning.candidates[1].reason, R"(output "y": element 1 differs)");
  EXPECT_EQ(tuning.best, 2);
  EXPECT_EQ(runs(), std::string("023") + "03" + "30" + "03" + "30");
}

TEST_F(Tune, ComparesRealsWithinTheTolerance) {
  outputs_[0] = output_of<float>(ScalarType::float32, {0, -8, NAN, INFINITY});
  outputs_[1] = output_of<float>(ScalarType::float32, {0.5, -8, -NAN, INFINITY});
  outputs_[2] = output_of<float>(ScalarType::float32, {0.5, -7, NAN, INFINITY});
  outputs_[3] = output_of<float>(ScalarType::float32, {0, -8, 1, INFINITY});
  desc_.tolerance = 0.0625;
  EXPECT_THAT(reasons(), testing::ElementsAre(
                             "", R"(output "y": element 1 is -7, not -8 (a difference of 0.125))",
                             R"(output "y": element 2 is 1, not nan)"));

  outputs_[0] = output_of<std::uint16_t>(ScalarType::float16, {0x3c00, 0x0000});
  outputs_[1] = output_of<std::uint16_t>(ScalarType::float16, {0x3c01, 0x8001});
  outputs_[2] = output_of<std::uint16_t>(ScalarType::float16, {0xc100, 0x0000});
  EXPECT_THAT(reasons(), testing::ElementsAre("", testing::HasSubstr("is -2.5, not 1 "),
                                              testing::HasSubstr("another type or size")));
}

TEST_F(Tune, TakesTheFirstThatRunsForARefusedBaseline) {
  errors_[0] = errors_[1] = {ErrorCode::unsupported, "no"};
  outputs_[3].bytes.resize(1);
  EXPECT_EQ(must(tune(device_, desc_)).best, 1);
  errors_[2] = errors_[3] = errors_[0];
  EXPECT_EQ(must(tune(device_, desc_)).best, std::nullopt);
}

TEST_F(Tune, EndsAtAnErrorThatAllWouldMeet) {
  errors_[2] = {ErrorCode::device_lost, "gone"};
  EXPECT_ERROR(tune(device_, desc_), device_lost, "gone");
  EXPECT_EQ(runs(), "01");
}

TEST_F(Tune, CanBeStoppedBetweenRuns) {
  desc_.before_run = [left = 2]() mutable -> Result<> {
    if (left-- > 0) return {};
    return std::unexpected(Error{ErrorCode::timeout, "enough"});
  };
  EXPECT_ERROR(tune(device_, desc_), timeout, "enough");
  EXPECT_EQ(runs(), std::string("0123") + "01");
}

TEST_F(Tune, RefusesASenselessSearch) {
  const auto with = [&](const auto& change) {
    TuningDesc desc = desc_;
    change(desc);
    return tune(device_, desc);
  };
  EXPECT_ERROR(with([](auto& it) { it.turns = 0; }), invalid_argument, "turn");
  EXPECT_ERROR(with([](auto& it) { it.tolerance = NAN; }), invalid_argument, "tolerance");
  EXPECT_ERROR(with([](auto& it) { it.constants.clear(); }), invalid_argument, "no constants");
  EXPECT_ERROR(with([](auto& it) { it.constants[0].values.clear(); }), invalid_argument, "values");
  EXPECT_ERROR(with([](auto& it) { it.constants.resize(50, {0, {1, 2, 3}}); }), invalid_argument,
               4096);
  EXPECT_ERROR(with([](auto& it) { it.prepare = [](auto&) { return Trial{}; }; }), invalid_argument,
               "program");
  EXPECT_EQ(runs(), "");
}

}  // namespace
}  // namespace halyard::test
