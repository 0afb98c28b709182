#include <gtest/gtest.h>

#include <chrono>

#include "fake_client.hpp"
#include "halyard/tracy.hpp"

namespace halyard::fake_tracy {
namespace {

using Lanes = std::map<std::string, std::vector<Shown>>;

class Sink : public testing::Test {
 protected:
  Sink() {
    client() = {};
    context_counter() = 0;
  }
  void TearDown() override { EXPECT_TRUE(client().locations.empty()); }

  static Lanes shown() {
    Lanes lanes;
    for (const auto& [id, context] : client().contexts) lanes[context.name] = context.zones;
    return lanes;
  }
};

Profile with_zones(std::vector<Zone> zones) {
  return {.labels = {"a", "b"}, .zones = std::move(zones)};
}

TEST_F(Sink, GivesEachLaneAContextThatLasts) {
  TracySink sink({.device = "cpu"});
  const Zone share{12, 18, 1, 0, kNoIndex, 0, 3, Track::worker, ZoneKind::work};
  ASSERT_TRUE(sink.send(with_zones({{.start = 15, .end = 40, .label = 1}, {10, 20}, share})));
  ASSERT_TRUE(sink.send(with_zones({{30, 50}, {45, 60}, {1, 2}})));
  EXPECT_EQ(shown(), (Lanes{{"cpu: main queue", {{"a", 10, 20}, {"a", 30, 50}}},
                            {"cpu: main queue #2", {{"b", 15, 40}, {"a", 45, 60}}},
                            {"cpu: main queue #3", {{"a", 1, 2}}},
                            {"cpu: worker 3", {{"a", 12, 18}}}}));
}

TEST_F(Sink, TiesEveryLaneToTheHostsClockAgain) {
  const auto now = [] { return std::chrono::steady_clock::now().time_since_epoch(); };
  TracySink sink;
  ASSERT_TRUE(sink.send(with_zones({{0, 5}, {1, 5}})));
  const auto before = now();
  ASSERT_TRUE(sink.send(with_zones({{6, 7}})));
  const std::chrono::nanoseconds at(client().contexts.at(1).synchronised_at);
  EXPECT_TRUE(before <= at && at <= now());
}

TEST_F(Sink, SharesTheContextsWithTheProgramAndCountsWhatDoesNotFit) {
  context_counter() = 5;
  TracySink sink;
  ASSERT_TRUE(sink.send(with_zones(std::vector<Zone>(300, {0, 10}))));
  EXPECT_EQ(client().contexts.begin()->first, 5);
  EXPECT_EQ(client().contexts.size(), 250);
  EXPECT_EQ(context_counter(), 255);
  EXPECT_EQ(sink.dropped(), 50);
}

TEST_F(Sink, KeepsLabelsShortText) {
  Profile profile{.labels = {std::string("a\0\xff", 3), std::string(100'000, '\n'), ""}};
  for (const std::uint32_t i : {0, 1, 2}) profile.zones.push_back({i, i + 1, 1, i});
  ASSERT_TRUE(TracySink().send(profile));
  const std::vector<Shown> zones = shown().at("main queue");
  EXPECT_EQ(zones.at(0).name, R"(a\x00\xff)");
  EXPECT_EQ(zones.at(1).name.size(), 4096);
  EXPECT_EQ(zones.at(2).name, "dispatch");
}

TEST_F(Sink, SendsNothingOfABadProfileOrToNobody) {
  EXPECT_EQ(TracySink().send(with_zones({{0, 1}, {5, 4}})).error().code,
            ErrorCode::invalid_argument);
  TracySink sink({.on_demand = true});
  ASSERT_TRUE(sink.send(with_zones({{0, 1}})));
  EXPECT_TRUE(shown().empty());
  client().is_connected = true;
  ASSERT_TRUE(sink.send(with_zones({{2, 3}})));
  EXPECT_EQ(shown(), (Lanes{{"main queue", {{"a", 2, 3}}}}));
}

TEST_F(Sink, PlotsWhatThePoolDidSinceTheLastCall) {
  TracySink sink;
  ASSERT_TRUE(sink.send({}, std::vector<WorkerStatistics>{{10, 10, 4}, {0, 20, 1}}));
  ASSERT_TRUE(sink.send({}, std::vector<WorkerStatistics>{{30, 10, 9}, {10, 30, 3}}));
  EXPECT_EQ(client().plots.at("halyard pool: busy %"), (std::vector<double>{25, 75}));
  EXPECT_EQ(client().plots.at("halyard pool: groups"), (std::vector<double>{5, 7}));
}

}  // namespace
}  // namespace halyard::fake_tracy
