#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <numeric>
#include <random>

#include "commands.hpp"
#include "failure.hpp"
#include "halyard/compiler.hpp"
#include "halyard/halyard.hpp"
#include "with_device.hpp"

namespace halyard::cli {
namespace {

using Int8s = std::vector<std::int8_t>;
using Clock = std::chrono::steady_clock;
using Seconds = std::chrono::duration<double>;

constexpr std::string_view kMatvecSource =
#include "matvec_int8.comp.inc"
    ;

constexpr std::uint32_t kLayers = 8;
constexpr std::uint32_t kWidth = 2048;
constexpr std::uint32_t kRowsPerGroup = 4;
/// A layer's gain is sqrt(kWidth / 3) * kLargest / 2^kShift. Just over one, it keeps the values
/// from dying out, which would hide mistakes from the check.
constexpr int kLargest = 90;
constexpr int kShift = 11;
constexpr Seconds kMeasuringTime{0.25};

Int8s random_values(std::size_t count, std::minstd_rand& random) {
  Int8s values(count);
  for (std::int8_t& value : values) {
    value = static_cast<std::int8_t>(static_cast<int>(random() % (2 * kLargest + 1)) - kLargest);
  }
  return values;
}

Int8s chain_on_cpu(std::span<const Int8s> matrices, Int8s x) {
  for (const Int8s& matrix : matrices) {
    Int8s y(kWidth);
    for (std::size_t row = 0; row < kWidth; ++row) {
      const int sum = std::inner_product(x.begin(), x.end(), &matrix[row * kWidth], 0);
      y[row] = static_cast<std::int8_t>(std::clamp(sum >> kShift, -127, 127));
    }
    x = std::move(y);
  }
  return x;
}

Kernel create_matvec(const Device& device) {
  auto packed = must(compiler::pack(
      {.sources = {{.path = "matvec_int8.comp", .contents = std::string(kMatvecSource)}}}));
  return must(device.create_kernel({
      .bundle = must(Bundle::from_bytes(std::move(packed.bytes))),
      .constants = {{"columns", kWidth}, {"shift", kShift}, {"rows_per_group", kRowsPerGroup}},
  }));
}

struct Chain {
  Program program;
  Slot x;
  Slot y;
};

Chain compile_chain(const Device& device, const Kernel& matvec, std::span<const Int8s> matrices) {
  Graph graph;
  Chain chain{.x = graph.slot("x", kWidth), .y = graph.slot("y", kWidth)};
  Range from = chain.x;
  for (const Int8s& matrix : matrices) {
    const Buffer weights =
        must(device.create_buffer({.label = "weights", .data = bytes_of(matrix)}));
    const Range to = &matrix == &matrices.back() ? chain.y : graph.transient("hidden", kWidth);
    graph.dispatch(matvec, {.groups = {kWidth / kRowsPerGroup}, .bind = {from, to, weights}});
    from = to;
  }
  chain.program = must(device.compile(graph, {.label = "demo"}));
  return chain;
}

/// One input, with the buffers that the Program's slots get for it.
struct Request {
  Int8s expected;
  Buffer x;
  Buffer y;
};

struct Timing {
  std::size_t replays = 0;
  Seconds submitting{};
  Seconds wall{};
};

Timing replay(const Device& device, const Chain& chain, std::span<const Request> requests,
              std::size_t rounds) {
  const Clock::time_point start = Clock::now();
  for (std::size_t round = 0; round < rounds; ++round) {
    for (const Request& request : requests) {
      must(device.submit(chain.program, {{chain.x, request.x}, {chain.y, request.y}}));
    }
  }
  const Clock::time_point submitted = Clock::now();
  must(device.wait_idle());
  return {rounds * requests.size(), submitted - start, Clock::now() - start};
}

/// Replays in batches short enough that submitting never waits for the device.
Timing measure(const Device& device, const Chain& chain, std::span<const Request> requests) {
  constexpr std::size_t kMostRounds = 32;
  Timing total;
  for (std::size_t rounds = 1; total.wall < kMeasuringTime;
       rounds = std::min(2 * rounds, kMostRounds)) {
    const Timing batch = replay(device, chain, requests, rounds);
    total.replays += batch.replays;
    total.submitting += batch.submitting;
    total.wall += batch.wall;
  }
  return total;
}

void check(const Device& device, const Request& request) {
  Int8s found(kWidth);
  must(device.read(request.y, writable_bytes_of(found)));
  const auto [ours, theirs] = std::ranges::mismatch(found, request.expected);
  if (ours == found.end()) return;
  throw Failure(ExitCode::failure, fmt::format("y[{}] is {} on the device, but {} on the CPU",
                                               ours - found.begin(), *ours, *theirs));
}

void print_results(const Timing& timing, const Counters& counters) {
  const auto replays = static_cast<double>(timing.replays);
  const double products = replays * kLayers * kWidth * kWidth;
  fmt::print("check       equal to the CPU's results\n");
  fmt::print("throughput  {:.2f} GMAC/s; a replay takes {:.1f} us, and {:.1f} us to submit\n",
             products / timing.wall.count() / 1e9, timing.wall.count() / replays * 1e6,
             timing.submitting.count() / replays * 1e6);
  fmt::print("a replay    dispatches {}, barriers {}, pipeline binds {}, set binds {}\n",
             counters.dispatches, counters.barriers, counters.pipeline_binds, counters.set_binds);
  fmt::print("in all      submissions {}, recordings {}, descriptor sets {}, transient bytes {}\n",
             counters.submissions, counters.recordings, counters.descriptor_sets,
             counters.transient_bytes);
}

void run_demo(const Device& device) {
  std::array<Request, 2> requests;
  fmt::print("device      {} ({})\n", selector_of(device.info()), device.info().name);
  fmt::print("work        a chain of {0} int8 {1}x{1} mat-vecs, on {2} inputs in turn\n", kLayers,
             kWidth, requests.size());

  std::minstd_rand random;
  std::array<Int8s, kLayers> matrices;
  for (Int8s& matrix : matrices) matrix = random_values(std::size_t{kWidth} * kWidth, random);
  for (Request& request : requests) {
    const Int8s x = random_values(kWidth, random);
    request = {.expected = chain_on_cpu(matrices, x),
               .x = must(device.create_buffer({.label = "x", .data = bytes_of(x)})),
               .y = must(device.create_buffer({.label = "y", .size = kWidth}))};
  }

  const Kernel matvec = create_matvec(device);
  fmt::print("kernel      {}\n", matvec.choice().reason);
  const Chain chain = compile_chain(device, matvec, matrices);
  replay(device, chain, requests, 1);  // The first submission with each set of buffers records.
  const Timing timing = measure(device, chain, requests);
  for (const Request& request : requests) check(device, request);
  print_results(timing, chain.program.counters());
}

}  // namespace

void demo(const DeviceOptions& options) { with_device(options, {}, run_demo); }

}  // namespace halyard::cli
