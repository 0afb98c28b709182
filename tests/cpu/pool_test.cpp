// Kernels here wait for each other, which real ones must not, to show what runs at the same time.
#include <array>
#include <atomic>
#include <cstring>
#include <numeric>
#include <set>
#include <stdexcept>

#include "backends/cpu/board.hpp"
#include "backends/cpu/cost.hpp"
#include "cpu/on_cpu.hpp"
#include "halyard/os/clock.hpp"
#include "support/script.hpp"

namespace halyard::test {
namespace {

using namespace std::chrono_literals;
using Pool = OnCpu;

TEST_F(Pool, AKernelThatThrowsLosesTheDeviceOnWhicheverThread) {
  for (const char* waiter_helps : {"0", "1"}) {
    open({{"cpu.threads", "2"}, {"cpu.waiter_helps", waiter_helps}});
    const Buffer chain = buffer();
    Graph sound;
    add_step(sound, chain, [] {});
    run(sound);
    Graph throwing;
    add(throwing, {.groups = {64}, .bind = {chain, chain}},
        [](auto...) { throw std::out_of_range("no item 7"); });
    EXPECT_ERROR(must(device_.submit(throwing)).wait(), device_lost, "no item 7");
    EXPECT_ERROR(device_.submit(sound), device_lost, "no item 7");
  }
}

TEST_F(Pool, TimesEachStepOfAFusedChainAroundItsOwnWork) {
  open(2);
  const Profiler profiler = must(device_.create_profiler({.host_zones = false}));
  std::array<std::int64_t, 50> moments{};
  const Buffer chain = buffer();
  Graph graph;
  for (std::int64_t& moment : moments) add_step(graph, chain, [&] { moment = os::now_ns(); });
  const Program program = must(device_.compile(graph, {.profiler = profiler}));
  for (int replay = 0; replay < 3; ++replay) {
    must(must(device_.submit(program)).wait());
    const Profile profile = must(profiler.collect());
    EXPECT_EQ(profile.zones.size(), 2 * moments.size());  // A dispatch and its one share.
    for (const Zone& zone : profile.zones) {
      EXPECT_LE(zone.start, moments.at(zone.command));
      EXPECT_GE(zone.end, moments.at(zone.command));
    }
  }
}

TEST_F(Pool, TimesEachWorkersShareAndEndsADispatchWithTheLast) {
  open(3);
  const Profiler profiler = must(device_.create_profiler({.host_zones = false}));
  std::atomic<int> started = 0;
  std::atomic<int> ended = 0;
  std::int64_t all_started = 0;
  std::int64_t last_ended = 0;
  Graph graph;
  add(graph, {.groups = {3}, .bind = {buffer(), buffer()}}, [&](auto...) {
    const int place = ++started;
    if (place == 3) {
      all_started = os::now_ns();
      ++started;
      EXPECT_TRUE(eventually([&] { return ended == 2; }));
      std::this_thread::sleep_for(1ms);
      last_ended = os::now_ns();
    }
    EXPECT_TRUE(eventually([&] { return started == 4; }));
    ++ended;
  });
  must(must(device_.submit(graph, {}, {.profiler = profiler})).wait());
  std::multiset<std::uint32_t> lanes;
  for (const Zone& zone : must(profiler.collect()).zones) {
    EXPECT_LE(zone.start, all_started);
    EXPECT_GE(zone.end, zone.kind == ZoneKind::dispatch ? last_ended : all_started);
    lanes.insert(zone.kind == ZoneKind::work ? zone.track_index : kNoIndex);
  }
  EXPECT_EQ(lanes, (std::multiset<std::uint32_t>{0, 1, 2, kNoIndex}));
}

TEST_F(Pool, LetsOneChainOvertakeAnother) {
  open(2);
  std::atomic<bool> overtaken = false;
  Graph graph;
  const Buffer slow = buffer();
  const Buffer fast = buffer();
  add_step(graph, slow, [&] { EXPECT_TRUE(eventually([&] { return overtaken.load(); })); });
  for (int step = 1; step <= 20; ++step) {
    add_step(graph, slow, [] {});
    add_step(graph, fast, [&, step] { overtaken = step == 20; });
  }
  run(graph);
}

TEST_F(Pool, KeepsAChainOnOneThread) {
  open(4);
  std::set<std::thread::id> threads;
  Graph graph;
  const Buffer chain = buffer();
  for (int step = 0; step < 500; ++step) {
    add_step(graph, chain, [&] { threads.insert(std::this_thread::get_id()); });
  }
  run(graph);
  EXPECT_EQ(threads.size(), 1);
}

TEST_F(Pool, PutsEveryWorkerOnOneDispatchEachWithItsOwnScratch) {
  constexpr std::uint32_t kWorkers = 7;
  open(kWorkers);
  std::atomic<std::uint32_t> present = 0;
  Graph graph;
  const Buffer any = buffer();
  const std::uint32_t size = device_.info().limits.max_workgroup_memory;
  add(graph, {.groups = {kWorkers}, .bind = {any, any}},
      [&](auto*, std::uint64_t first, std::uint64_t /*end*/, void* scratch) {
        EXPECT_EQ(reinterpret_cast<std::uintptr_t>(scratch) % 64, 0);
        std::memset(scratch, static_cast<int>(first), size);
        ++present;
        EXPECT_TRUE(eventually([&] { return present == kWorkers; }));
        EXPECT_EQ(static_cast<std::uint8_t*>(scratch)[size - 1], first);
      });
  run(graph);
  for (const WorkerStatistics& worker : must(device_.workers())) EXPECT_EQ(worker.groups, 1);
}

TEST_F(Pool, StealsGroupsFromAWorkerThatIsHeldUp) {
  open(2);
  std::atomic<std::uint64_t> done = 0;
  Graph graph;
  const Buffer any = buffer();
  add(graph, {.groups = {1000}, .bind = {any, any}},
      [&](auto*, std::uint64_t first, std::uint64_t end, void*) {
        done += end - first;
        if (first != 0) return;
        EXPECT_LT(end, 500);
        EXPECT_TRUE(eventually([&] { return done == 1000; }));
      });
  run(graph);
  EXPECT_GT(total(&WorkerStatistics::steals), 0);
}

TEST_F(Pool, StealsCommandsFromAWorkerThatIsHeldUp) {
  open(2);
  std::atomic<int> done = 0;
  Graph graph;
  add_step(graph, buffer(), [&] { EXPECT_TRUE(eventually([&] { return done == 20; })); });
  for (int other = 0; other < 20; ++other) add_step(graph, buffer(), [&] { ++done; });
  run(graph);
  EXPECT_GT(total(&WorkerStatistics::steals), 0);
}

TEST_F(Pool, RunsEveryGroupExactlyOnce) {
  for (const int threads : {1, 3, 16}) {
    open(threads);
    for (const Groups groups : {Groups{1, 1, 1}, {2, 1, 1}, {7, 5, 3}, {1, 17, 1}, {257, 3, 11}}) {
      std::vector<int> runs(std::size_t{groups.x} * groups.y * groups.z);
      const Body count = [&](auto* it, std::uint64_t first, std::uint64_t end, void*) {
        EXPECT_LT(first, end);
        for (std::uint64_t group = first; group < end; ++group) {
          const auto [x, y, z] = cpu::group_id(it, group);
          ++runs.at(x + (groups.x * (y + (std::size_t{groups.y} * z))));
        }
      };
      Graph graph;
      const Buffer chain = buffer();
      add(graph, {.groups = groups, .bind = {chain, chain}}, count);
      add(graph, {.indirect = graph.data(bytes_of(groups)), .bind = {chain, chain}}, count);
      const Program program = must(device_.compile(graph));
      for (int i = 0; i < 10; ++i) must(device_.submit(program));
      run(graph);
      EXPECT_EQ(runs, std::vector(runs.size(), 22));
    }
  }
}

TEST_F(Pool, SharesADispatchThatHasGrownSlow) {
  open(2);
  std::atomic<bool> slow = false;
  std::atomic<bool> shared = false;
  std::atomic<int> running = 0;
  Graph graph;
  const Buffer any = buffer();
  add(graph, {.groups = {8}, .bind = {any, any}}, [&](auto...) {
    if (!slow.load(std::memory_order_relaxed)) return;
    if (++running > 1) shared = true;
    std::this_thread::sleep_for(2ms);
    --running;
  });
  const Program program = must(device_.compile(graph));
  for (int i = 0; i < 20; ++i) must(must(device_.submit(program)).wait());
  slow = true;
  EXPECT_TRUE(eventually([&] {
    must(must(device_.submit(program)).wait());
    return shared.load();
  }));
}

TEST_F(Pool, KeepsSharingADispatchWhoseCostIsAllAtOneEnd) {
  for (const std::uint64_t slow_group : {0, 1023}) {
    open(2);
    std::atomic<int> calls = 0;
    Graph graph;
    const Buffer any = buffer();
    add(graph, {.groups = {1024}, .bind = {any, any}},
        [&](auto*, std::uint64_t first, std::uint64_t end, void*) {
          ++calls;
          if (first <= slow_group && slow_group < end) std::this_thread::sleep_for(2ms);
        });
    const Program program = must(device_.compile(graph));
    for (int run = 0; run < 12; ++run) {
      calls = 0;
      must(must(device_.submit(program)).wait());
      EXPECT_GT(calls, 1) << "run " << run;
    }
  }
}

TEST(Board, LeavesMostOfASmallTeamsWorkForIdleWorkersToSteal) {
  cpu::Board board;
  cpu::Task task;
  board.make_room(16);
  for (const std::uint16_t team : {std::uint16_t{1}, std::uint16_t{16}}) {
    const auto notice = board.post(task, {0, 1024}, {0, team}, 64);
    EXPECT_EQ(board.claim(notice, 0, cpu::Board::End::front).value_or(cpu::Groups{}).size(),
              1024 / 16 / 4);
  }
}

TEST_F(Pool, FusesTheSingleGroupsOfAChainAroundItsWiderSteps) {
  open(3);
  std::vector<int> order;
  Graph graph;
  const Buffer chain = buffer();
  for (int step = 0; step < 12; ++step) {
    add(graph, {.groups = {step % 5 == 3 ? 4U : 1U}, .bind = {chain, chain}},
        [&, step](auto*, std::uint64_t first, auto...) {
          if (first == 0) order.push_back(step);
        });
  }
  const Program program = must(device_.compile(graph));
  std::vector<int> expected(12);
  std::iota(expected.begin(), expected.end(), 0);
  for (int run = 0; run < 3; ++run) {
    must(must(device_.submit(program)).wait());
    EXPECT_EQ(std::exchange(order, {}), expected);
  }
  EXPECT_EQ(total(&WorkerStatistics::groups), 3 * (10 + 8));
}

TEST_F(Pool, LosesNoWakeUpHoweverItIsWaitedFor) {
  for (const char* threads : {"1", "2", "5"}) {
    for (const char* helps : {"0", "1"}) {
      open({{"cpu.threads", threads}, {"cpu.spin_us", "0"}, {"cpu.waiter_helps", helps}});
      int steps = 0;
      Graph graph;
      add_step(graph, buffer(), [&] { ++steps; });
      const Program program = must(device_.compile(graph));
      for (int round = 1; round <= 150; ++round) {
        const Fence fence = must(device_.submit(program));
        ASSERT_TRUE(round % 3 != 0 || eventually([&] { return must(fence.poll()); }));
        must(fence.wait(round % 3 == 1 ? kForever : 60s));
        ASSERT_EQ(steps, round);
      }
    }
  }
}

TEST_F(Pool, NeverHoldsAWaiterPastItsTimeOutOrItsFence) {
  open(2);
  std::atomic<bool> released = false;
  Graph quick;
  Graph held;
  add_step(quick, buffer(), [] {});
  add_step(held, buffer(), [&] { EXPECT_TRUE(eventually([&] { return released.load(); })); });
  for (int round = 0; round < 20; ++round) {
    released = false;
    const Fence first = must(device_.submit(quick));
    const Fence second = must(device_.submit(held));
    EXPECT_OK(first.wait());
    EXPECT_ERROR(second.wait(200us), timeout);
    released = true;
    EXPECT_OK(second.wait());
  }
}

TEST_F(Pool, RunsNothingOnAWaiterThatIsNotToHelp) {
  open({{"cpu.waiter_helps", "0"}});
  Graph graph;
  add_step(graph, buffer(), [waiter = std::this_thread::get_id()] {
    EXPECT_NE(std::this_thread::get_id(), waiter);
  });
  for (int round = 0; round < 50; ++round) run(graph);
}

TEST_F(Pool, CountsTimeAndGroupsForEachWorker) {
  const auto began = std::chrono::steady_clock::now();
  open(3);
  EXPECT_EQ(total(&WorkerStatistics::busy_nanoseconds), 0);
  EXPECT_EQ(total(&WorkerStatistics::wake_ups), 0);
  Graph graph;
  const Buffer any = buffer(1 << 20);
  graph.fill(any, 1);
  add(graph, {.groups = {5, 3}, .bind = {any, any}},
      [](auto*, std::uint64_t first, std::uint64_t end, void*) {
        std::this_thread::sleep_for((end - first) * 1ms);
      });
  must(must(device_.submit(graph)).wait(60s));

  EXPECT_EQ(total(&WorkerStatistics::groups), 15);
  EXPECT_GE(total(&WorkerStatistics::busy_nanoseconds), 15'000'000);
  EXPECT_GT(total(&WorkerStatistics::wake_ups), 0);
  const std::vector<WorkerStatistics> workers = must(device_.workers());
  const std::chrono::nanoseconds age = std::chrono::steady_clock::now() - began;
  ASSERT_EQ(workers.size(), 3);
  for (const WorkerStatistics& worker : workers) {
    EXPECT_GT(worker.idle_nanoseconds, 0);
    EXPECT_LE(worker.busy_nanoseconds + worker.idle_nanoseconds, age.count());
  }
  EXPECT_TRUE(eventually([&] {
    const std::uint64_t busy = total(&WorkerStatistics::busy_nanoseconds);
    return total(&WorkerStatistics::busy_nanoseconds) == busy;
  }));
}

TEST(SharingTrial, KeepsWhicheverTeamIsFastestNow) {
  cpu::SharingTrial trial;
  for (const std::size_t fastest : {2, 0, 3, 1}) {
    std::uint64_t wins = 0;
    for (std::uint64_t run = 0; run < cpu::kRunsBetweenTimings; ++run) {
      const bool is_fastest = trial.short_team() == cpu::kShortTeams[fastest];
      wins += is_fastest ? 1 : 0;
      trial.note_run(is_fastest ? 1000 : 1500);
    }
    EXPECT_GE(wins, cpu::kRunsBetweenTimings - 11) << fastest;
  }
}

TEST(SharingTrial, EndsAtATeamThatIsFarTooSmall) {
  cpu::SharingTrial trial;
  int losses = 0;
  for (std::uint64_t run = 0; run < cpu::kRunsBetweenTimings; ++run) {
    const bool is_widest = trial.short_team() == cpu::kShortTeams[0];
    losses += is_widest ? 0 : 1;
    trial.note_run(is_widest ? 1000 : 4000);
  }
  EXPECT_EQ(losses, 1);
}

TEST(SharingTrial, GivesShortStepsOneTeamWhateverTheirTimingsAndLongOnesMore) {
  for (const std::uint32_t team : {4, 2, 1}) {
    const cpu::Run run{.short_team = static_cast<float>(team)};
    for (const float group_ns : {30.0F, 100.0F, 500.0F}) {
      EXPECT_EQ(cpu::split_of(64, group_ns, 16, run).width, team) << group_ns;
    }
    EXPECT_EQ(cpu::split_of(64, 10'000, 16, run).width, 16U);
  }
}

/// Word `i` of the target takes in two words of the source, one of them another group's.
void stir(std::span<const std::uint32_t> from, std::span<std::uint32_t> to, std::size_t first,
          std::size_t end) {
  for (std::size_t i = first; i < end; ++i) {
    to[i] = (to[i] * 31) + from[i % from.size()] + (from[(i * 7 + 3) % from.size()] >> 3) + 1;
  }
}

TEST_F(Pool, GivesTheInOrderResultWithMoreThreadsThanCores) {
  constexpr std::uint32_t kWords = 256;
  constexpr int kRuns = 6;
  for (std::uint32_t seed = 0; seed < 12; ++seed) {
    SCOPED_TRACE(seed);
    Dice dice(seed);
    open({{"cpu.threads", std::to_string(2 + (3 * seed))}, {"cpu.spin_us", seed % 2 ? "0" : "30"}});
    const std::array buffers{buffer(4ULL * kWords), buffer(4ULL * kWords), buffer(4ULL * kWords)};
    std::vector expected(buffers.size(), std::vector<std::uint32_t>(kWords));
    std::vector<std::function<void()>> steps;
    Graph graph;
    for (int step = 0; step < 120; ++step) {
      // Long runs between the same two buffers, mostly on small parts, make wide levels and joins.
      const std::size_t from = (step / 20 + (dice.one_in(15) ? 1 : 0)) % 3;
      const std::size_t to = (from + 1) % 3;
      const std::uint32_t first = 4 * dice.below(kWords / 4);
      const std::uint32_t size = 1 + dice.below(dice.one_in(6) ? kWords - first : 4);
      add(graph,
          {.groups = {size}, .bind = {buffers[from], buffers[to].slice(4ULL * first, 4ULL * size)}},
          [](auto* it, std::uint64_t begin, std::uint64_t end, void*) {
            stir(cpu::binding<const std::uint32_t>(it, 0), cpu::binding<std::uint32_t>(it, 1),
                 begin, end);
          });
      steps.emplace_back([=, &expected] {
        stir(expected[from], std::span(expected[to]).subspan(first, size), 0, size);
      });
    }
    const Program program = must(device_.compile(graph));
    const auto submit = [&] {
      for (int i = 0; i < kRuns / 2; ++i) {
        const Fence fence = must(device_.submit(program));
        if (i % 2 == 0) must(fence.wait());
        must(device_.workers());
      }
    };
    std::jthread other(submit);
    submit();
    other.join();
    run(graph);

    for (int i = 0; i <= kRuns; ++i) {
      for (const auto& step : steps) step();
    }
    for (std::size_t i = 0; i < buffers.size(); ++i) {
      EXPECT_SAME(must(buffers[i].map()).bytes(), expected[i]);
    }
  }
}

}  // namespace
}  // namespace halyard::test
