#include <chrono>
#include <filesystem>
#include <fstream>
#include <future>
#include <string>
#include <thread>

#include "runtime/on_fake.hpp"

namespace halyard::test {
namespace {

using namespace std::chrono_literals;

/// `task` is a thread's folder in /proc.
bool is_asleep(const std::filesystem::path& task) {
  std::string stat;
  std::getline(std::ifstream(task / "stat"), stat);
  return stat.contains(") S ");
}

template <class T>
bool is_ready(const std::future<T>& future) {
  return future.wait_for(0s) == std::future_status::ready;
}

/// Runs `action` on another thread, and returns once that thread has finished or is blocked.
template <class Action>
auto run_until_blocked(Action action) {
  std::promise<std::filesystem::path> started;
  auto task = started.get_future();
  auto result = std::async(std::launch::async, [action, started = std::move(started)]() mutable {
    started.set_value(std::filesystem::canonical("/proc/thread-self"));
    return action();
  });
  const std::filesystem::path folder = task.get();
  while (!is_ready(result) && !is_asleep(folder)) std::this_thread::yield();
  return result;
}

class Building : public OnFake {
 protected:
  Kernel counter(std::uint32_t size, Build build) const {
    return must(device_.create_kernel(
        {.bundle = bundle_named("count_invocations"), .constants = {{0, size}}, .build = build}));
  }

  /// Returns once a build thread is inside the backend, where it stays until `resume_` is set.
  Kernel stalled_build() {
    fake_.before("create_kernel", [this] {
      entered_.set_value();
      resume_.get_future().wait();
    });
    Kernel kernel = counter(1, Build::background);
    entered_.get_future().wait();
    return kernel;
  }

  std::promise<void> entered_;
  std::promise<void> resume_;
};

TEST_F(Building, AProgramBuildsItsKernelsSideBySide) {
  const std::array kernels{counter(1, Build::deferred), counter(2, Build::deferred)};
  Graph graph;
  for (const Kernel& kernel : kernels) graph.dispatch(kernel, {.bind = {zeroed("count", 64)}});

  bool overlapped = false;
  fake_.before("create_kernel", [&] {
    // The limit only turns a deadlock into a failure.
    const auto limit = std::chrono::steady_clock::now() + 20s;
    while (!overlapped && std::chrono::steady_clock::now() < limit) {
      overlapped = must(kernels[0].poll()) || must(kernels[1].poll());
      std::this_thread::yield();
    }
  });
  EXPECT_OK(device_.compile(graph, {.layouts = Layouts::canonical}));
  EXPECT_TRUE(overlapped);
}

TEST_F(Building, RequestsForAPipelineThatIsUnderWayWaitForIt) {
  const Kernel first = stalled_build();
  EXPECT_FALSE(must(first.poll()));
  auto second = run_until_blocked([&] { return counter(1, Build::now); });
  EXPECT_FALSE(is_ready(second));
  EXPECT_EQ(take_count("create_kernel"), 0);
  resume_.set_value();
  EXPECT_TRUE(must(second.get().poll()));
  EXPECT_EQ(take_count("create_kernel"), 1);
}

TEST_F(Building, AKernelDroppedBeforeItsTurnIsNeverBuilt) {
  reopen({.build_threads = 1});
  const Kernel first = stalled_build();
  counter(2, Build::background);
  const Kernel last = counter(3, Build::background);
  EXPECT_FALSE(must(last.poll()));
  resume_.set_value();
  while (!must(last.poll())) std::this_thread::yield();
  EXPECT_EQ(take_count("create_kernel"), 2);
}

TEST_F(Building, TheDeviceMayCloseWhileABuildIsUnderWay) {
  stalled_build();
  auto closed = run_until_blocked([&] { close(); });
  EXPECT_FALSE(is_ready(closed));
  EXPECT_EQ(fake_.live(HALYARD_OBJECT_MODULE), 1);  // The stalled build is still using it.
  resume_.set_value();
  closed.get();
  EXPECT_EQ(fake_.live(HALYARD_OBJECT_KERNEL), 0);
  EXPECT_EQ(fake_.live(HALYARD_OBJECT_MODULE), 0);
}

TEST_F(Building, AFailureInTheBackgroundIsReportedAndCanBeTriedAgain) {
  fake_.fail("create_kernel", HALYARD_OUT_OF_MEMORY);
  const Kernel kernel = counter(1, Build::background);
  while (kernel.poll() == false) std::this_thread::yield();
  EXPECT_ERROR(kernel.poll(), out_of_memory, "count_invocations");
  EXPECT_OK(kernel.wait());
  EXPECT_TRUE(must(kernel.poll()));
}

TEST_F(Building, AFailureOfADeferredBuildReachesWhoeverNeedsIt) {
  Graph graph;
  graph.dispatch(counter(1, Build::deferred), {.bind = {zeroed("count", 64)}});
  fake_.fail("create_module", HALYARD_DRIVER_FAILURE);
  EXPECT_ERROR(device_.compile(graph), driver_failure, "count_invocations");
  fake_.fail("create_kernel", HALYARD_DRIVER_FAILURE);
  EXPECT_ERROR(device_.submit(graph), driver_failure, "count_invocations");
  EXPECT_OK(device_.submit(graph));
}

}  // namespace
}  // namespace halyard::test
