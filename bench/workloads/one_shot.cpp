// Work that is built again for each submission.
#include <algorithm>
#include <array>
#include <random>
#include <utility>

#include "heap_watch.hpp"
#include "must.hpp"
#include "runners/halyard_runner.hpp"
#include "workloads/families.hpp"
#include "workloads/step_chain.hpp"

namespace halyard::bench {
namespace {

constexpr std::uint32_t kFramesInFlight = 3;
constexpr std::uint32_t kMaxGroups = 16;
constexpr std::uint64_t kMaxBytes = kMaxGroups * kStepBytes;

/// A frame passes its own data through a chain of transients.
struct FrameSize {
  std::uint32_t steps = 0;
  std::uint32_t groups = 0;  ///< In each step, which sets the size of the data and the transients.
};

/// A renderer's loop: wait for the oldest frame, then build and submit the next.
class FrameLoop {
 public:
  explicit FrameLoop(Device device) : device_(std::move(device)) {
    for (const KernelSpec& spec : specs_) kernels_.push_back(create_kernel(device_, spec));
    for (Frame& frame : frames_) {
      frame.result = must(device_.create_buffer({.size = kMaxBytes, .intent = Intent::read_back}));
    }
  }

  /// Returns how many times Halyard called operator new.
  std::uint64_t run_frame(FrameSize size) {
    Frame& frame = frames_[next_++ % kFramesInFlight];
    std::uint64_t allocations = allocations_in([&] { must(frame.done.wait()); });
    collect(frame);
    frame.record = {size.steps,
                    random_words(size.groups * kStepBytes / sizeof(std::uint32_t), next_)};
    allocations += allocations_in([&] {
      graph_.clear();
      Range last = graph_.data(bytes_of(frame.record.data));
      for (std::uint32_t i = 0; i < size.steps; ++i) {
        const Range next = graph_.transient("link", last.size());
        graph_.dispatch(kernels_[i % kStepKernels],
                        {.groups = {size.groups}, .bind = {last, next}});
        last = next;
      }
      graph_.copy(last, frame.result.slice(0, last.size()));
      frame.done = must(device_.submit(graph_));
    });
    return allocations;
  }

  /// Left to the end, since it is slow enough to let the frames in flight drain.
  void check_all_frames() {
    for (Frame& frame : frames_) collect(frame);
    for (auto& [steps, expected, result] : finished_) {
      std::vector<std::uint32_t> next(expected.size());
      for (std::uint32_t i = 0; i < steps; ++i) {
        specs_[i % kStepKernels].reference(std::array{Words(expected)}, next);
        expected.swap(next);
      }
      require_equal(result, expected, "a one-shot frame");
    }
  }

 private:
  struct Record {
    std::uint32_t steps = 0;
    std::vector<std::uint32_t> data{};
    std::vector<std::uint32_t> result{};
  };

  struct Frame {
    Buffer result;
    Fence done;
    Record record;
  };

  template <class Work>
  static std::uint64_t allocations_in(const Work& work) {
    const HeapWatch watch;
    work();
    return watch.allocations();
  }

  void collect(Frame& frame) {
    if (frame.record.steps == 0) return;
    Record& record = finished_.emplace_back(std::exchange(frame.record, {}));
    record.result.resize(record.data.size());
    const std::span<std::byte> bytes = writable_bytes_of(record.result);
    const Mapping mapping = must(frame.result.map({.size = bytes.size(), .access = Access::read}));
    std::ranges::copy(mapping.bytes(), bytes.begin());
  }

  Device device_;
  std::vector<KernelSpec> specs_ = step_kernels();
  std::vector<Kernel> kernels_;
  std::array<Frame, kFramesInFlight> frames_;
  std::vector<Record> finished_;
  std::uint64_t next_ = 0;
  Graph graph_;
};

void run_steady_state(Bench& bench) {
  const auto frames = bench.pick<std::uint32_t>({.smoke = 20, .small = 50, .full = 300});
  const std::uint32_t max_steps = step_count(bench);
  std::minstd_rand random(1);
  const auto random_size = [&] {
    using Uniform = std::uniform_int_distribution<std::uint32_t>;
    return FrameSize{Uniform(1, max_steps)(random), Uniform(1, kMaxGroups)(random)};
  };

  // A pool is warm when it has seen its largest load.
  FrameLoop loop(bench.device());
  for (std::uint32_t i = 0; i < 3 * kFramesInFlight; ++i) loop.run_frame({max_steps, kMaxGroups});
  for (std::uint32_t i = 0; i < frames / 4; ++i) loop.run_frame(random_size());

  const std::uint64_t device_before = bench.device().counters().allocations;
  std::uint64_t host = 0;
  for (std::uint32_t i = 0; i < frames; ++i) host += loop.run_frame(random_size());
  const std::uint64_t device = bench.device().counters().allocations - device_before;
  loop.check_all_frames();

  bench.report().add(grouped(frames) + " frames of changing size, three in flight",
                     {{"calls of operator new", static_cast<double>(host), "", at_most(0)},
                      {"device allocations", static_cast<double>(device), "", at_most(0)}});
}

void run_chain(Bench& bench, const char* variation, Reuse reuse) {
  const std::uint32_t length = step_count(bench);
  Workload workload{.name = grouped(length) + " dependent dispatches, " + variation,
                    .kernels = step_kernels(),
                    .reuse = reuse};
  add_chain(workload, {.length = length});
  const auto [halyard, raw, wgpu] = bench.compare(workload);
  bench.report().add(workload.name,
                     {{"host, Halyard / wgpu", halyard.host / wgpu.host, "x", at_most(0.667)},
                      {"host, Halyard / raw", halyard.host / raw.host, "x"}});
}

}  // namespace

void run_one_shot(Bench& bench) {
  run_chain(bench, "one-shot", Reuse::bindings);
  run_chain(bench, "fresh bindings", Reuse::nothing);
  run_steady_state(bench);
}

}  // namespace halyard::bench
