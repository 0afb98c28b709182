#include <gmock/gmock.h>

#include <nlohmann/json.hpp>
#include <sstream>

#include "made_up.hpp"
#include "support/expect.hpp"

namespace halyard::test {
namespace {

using testing::HasSubstr;
using testing::Not;

template <class Desc>
std::string written(Result<> (*write)(std::ostream&, const Profile&, const Desc&),
                    const Profile& profile, const Desc& desc = {}) {
  std::ostringstream out;
  must(write(out, profile, desc));
  return out.str();
}

nlohmann::json events_in(const std::string& trace, const std::string& category) {
  const auto parsed = nlohmann::json::parse(trace);
  auto events = nlohmann::json::array();
  for (const auto& event : parsed.at("traceEvents")) {
    if (event.value("cat", "") == category) events.push_back(event);
  }
  return events;
}

TEST(Trace, KeepsNanosecondsLongAfterTheMachineStarted) {
  constexpr std::int64_t kYear = 31'536'000'000'000'001;
  Profile profile;
  add_zone(profile, "a", kYear, kYear + 2050).command = 4;
  add_zone(profile, "b", kYear + 1001, kYear + 1008).mode = ProfileMode::isolated;
  const std::string trace = written(write_trace, profile);
  EXPECT_THAT(trace, HasSubstr(R"("origin_nanoseconds":"31536000000000001")"));
  EXPECT_EQ(events_in(trace, "dispatch"), nlohmann::json::parse(R"([
    {"ph": "X", "cat": "dispatch", "name": "a", "pid": 1, "tid": 3, "ts": 0.0, "dur": 2.05,
     "args": {"mode": "overlap", "submission": 1, "command": 4}},
    {"ph": "X", "cat": "dispatch", "name": "b", "pid": 1, "tid": 4, "ts": 1.001, "dur": 0.007,
     "args": {"mode": "isolated", "submission": 1}}])"));
}

TEST(Trace, HasALaneWithStatisticsForEveryWorker) {
  Profile profile;
  add_zone(profile, "a", 0, 10);
  add_zone(profile, "a", 0, 10, ZoneKind::work, Track::worker, 1);
  const std::vector<WorkerStatistics> workers{{.wake_ups = 2}, {.groups = 7}};
  const std::string trace = written(write_trace, profile, {.workers = workers});
  EXPECT_EQ(events_in(trace, "dispatch").size(), 1);
  const auto pool = events_in(trace, "pool");
  EXPECT_EQ(pool.at(0).at("args").at("wake_ups"), 2);
  EXPECT_EQ(pool.at(1).at("args").at("groups"), 7);
  EXPECT_EQ(pool.at(1).at("tid"), events_in(trace, "work").at(0).at("tid"));
  EXPECT_THAT(trace, HasSubstr(R"("worker 0")"));
}

TEST(Table, SaysWhatWasNotTimedAsAsked) {
  Profile profile{.notes = {"No shader clock."}, .dropped = 3};
  add_zone(profile, "größe", 0, 3000);
  add_zone(profile, "b", 2000, 4000, ZoneKind::copy).mode = ProfileMode::levels;
  add_zone(profile, "c", 5000, 5000);
  add_zone(profile, "job", 0, 999'600, ZoneKind::submit, Track::thread);
  profile.statistics = {{.compute_invocations = 64}, {.compute_invocations = 32}};
  EXPECT_EQ(
      written(write_table, profile, {.max_rows = 2}),
      R"(overlap mode, 1 zone in levels mode: busy for 4.00 us of 5.00 us, with up to 2 commands at once
note: No shader clock.
note: 3 zones dropped

device  kind      count   median      p95    total  share  groups  bytes  GB/s
größe   dispatch      1  3.00 us  3.00 us  3.00 us  62.5%       -      -     -
b       copy          1  2.00 us  2.00 us  2.00 us  37.5%       -      -     -
and 1 more

idle                     total  of the span
barriers and launches  1.00 us        20.0%

host  kind    count   median      p95    total
job   submit      1  1.00 ms  1.00 ms  1.00 ms

counted  runs  vertices  primitives  vertex invocations  fragment invocations  compute invocations
größe       2         0           0                   0                     0                   96
)");
}

TEST(Timeline, DrawsZonesToScaleWhileTheDeviceWorks) {
  Profile profile;
  add_zone(profile, "pipeline", -900'000, -5, ZoneKind::build, Track::thread);
  add_zone(profile, "a", 0, 1000);
  add_zone(profile, "b", 500, 2000);
  const std::string svg = written(write_timeline, profile);
  EXPECT_THAT(svg, HasSubstr(R"(<rect x="160.00" y="88" width="500.00")"));
  EXPECT_THAT(svg, HasSubstr(R"(<rect x="410.00" y="110" width="750.00")"));
  EXPECT_THAT(svg, Not(HasSubstr("thread")));
}

TEST(Timeline, StaysSmallForAMillionZones) {
  Profile profile{.labels = {"a", "b", "c"}};
  for (std::uint32_t i = 0; i < 1'000'000; ++i) {
    const std::int64_t start = std::int64_t{i} * 100;
    profile.zones.push_back({.start = start, .end = start + 700 + i % 90, .label = i % 3});
  }
  const std::string svg = written(write_timeline, profile);
  EXPECT_THAT(svg, HasSubstr("up to 8 commands"));
  EXPECT_LT(svg.size(), 50'000);
}

TEST(Timeline, SaysHowManyLanesItLeftOut) {
  Profile profile;
  for (int i = 0; i < 100; ++i) add_zone(profile, "a", 0, 10);
  EXPECT_THAT(written(write_timeline, profile), HasSubstr("4 more lanes not drawn"));
}

TEST(Labels, StayTextInEveryOutput) {
  using namespace std::string_literals;
  const std::string label = "</text>&\"\\\n\0\x1b é\xff"s;
  Profile profile{.notes = {label}};
  add_zone(profile, label, 0, 10);
  EXPECT_EQ(
      events_in(written(write_trace, profile, {.device = label}), "dispatch").at(0).at("name"),
      "</text>&\"\\\n\0\x1b é\\xff"s);
  const std::string svg = written(write_timeline, profile, {.title = label});
  EXPECT_THAT(svg, HasSubstr(R"(>&lt;/text&gt;&amp;"\\x0a\x00\x1b é\xff<)"));
  const std::string table = written(write_table, profile);
  EXPECT_THAT(table, HasSubstr(R"(</text>&"\\x0a\x00\x1b é\xff  dispatch)"));
  for (const std::string& text : {svg, table}) {
    EXPECT_EQ(text.find_first_of("\0\x1b\xff"s), std::string::npos);
  }
}

TEST(Labels, ArePrintableOnlyAsWellFormedUtf8) {
  EXPECT_EQ(printable("é€𝄞"), "é€𝄞");
  EXPECT_EQ(printable("\xc0\xaf"), R"(\xc0\xaf)");                  // Longer than it need be.
  EXPECT_EQ(printable("\xed\xa0\x80"), R"(\xed\xa0\x80)");          // A surrogate.
  EXPECT_EQ(printable("\xf4\x90\x80\x80"), R"(\xf4\x90\x80\x80)");  // Past the last character.
  EXPECT_EQ(printable("\xe2\x82"), R"(\xe2\x82)");                  // Cut short.
  EXPECT_EQ(printable("\xc2\x9b\xef\xbf\xbf"), R"(\xc2\x9b\xef\xbf\xbf)");
}

TEST(Writers, TakeAnEmptyProfileAndReportABrokenStream) {
  EXPECT_TRUE(events_in(written(write_trace, {}), "dispatch").empty());
  EXPECT_THAT(written(write_timeline, {}), testing::EndsWith("</svg>\n"));
  EXPECT_EQ(written(write_table, {}), "overlap mode: busy for 0 ns of 0 ns\n");

  struct Full : std::streambuf {
  } full;
  std::ostream out(&full);
  out.exceptions(std::ios::badbit);
  EXPECT_ERROR(write_trace(out, {}), io, "stream");
  EXPECT_ERROR(write_timeline(out, {}), io, "stream");
  EXPECT_ERROR(write_table(out, {}), io, "stream");
}

}  // namespace
}  // namespace halyard::test
