#include <fmt/format.h>

#include <algorithm>
#include <chrono>

#include "cli/commands/commands.hpp"
#include "cli/commands/demo_chain.hpp"
#include "cli/console/failure.hpp"
#include "cli/console/terminal.hpp"
#include "cli/session/with_device.hpp"
#include "halyard/compiler.hpp"
#include "halyard/cpu.hpp"
#include "halyard/halyard.hpp"
#include "job/loading/device_shaders.hpp"
#include "matvec_int8.hpp"

namespace halyard::cli {
namespace {

using Int8s = DemoChain::Int8s;
using Clock = std::chrono::steady_clock;
using Seconds = std::chrono::duration<double>;

/// The GLSL, and then the CUDA.
constexpr std::pair<const char*, const char*> kSources[] = {
#include "demo_sources.inc"
};

constexpr std::uint32_t kLayers = DemoChain::kLayers;
constexpr std::uint32_t kWidth = DemoChain::kWidth;
constexpr std::uint32_t kRowsPerGroup = DemoChain::kRowsPerGroup;
constexpr const char* kEntry = "matvec_int8";
constexpr Seconds kMeasuringTime{0.25};

/// The bundle that the user names, or else one of the sources in this program.
std::vector<std::byte> pack_shaders(const std::string& file, const DeviceInfo& device) {
  compiler::PackDesc desc{.glsl_es = takes_glsl_es(device)};
  if (!file.empty()) {
    desc.sources = {{.path = file}};
    if (compiler::language_of(file) != compiler::Language::bundle) {
      throw bad_input("expected a bundle, whose name ends in .hyb").at("--shaders " + file);
    }
  } else {
    desc.sources = {{kSources[0].first, kSources[0].second}};
    const compiler::Source cuda{kSources[1].first, kSources[1].second};
    if (can_run(device, cuda.path)) desc.sources.push_back(cuda);
  }
  return must(compiler::pack(desc)).bytes;
}

Kernel create_matvec(const Device& device, const std::string& file) {
  const Bundle bundle = must(Bundle::from_bytes(pack_shaders(file, device.info())));
  KernelDesc desc{.constants = {{"columns", kWidth},
                                {"shift", DemoChain::kShift},
                                {"rows_per_group", kRowsPerGroup}}};
  // The CPU's kernel is linked into this program, so that the demo needs no C++ compiler.
  Variant linked = cpu::variant_of(matvec_int8);
  if (file.empty() && std::ranges::count(device.info().shader_formats, linked.format) != 0) {
    linked.name = std::ranges::find(matvec::targets(), true, &matvec::Target::is_supported)->name;
    desc.raw = *must(bundle.find(kEntry));
    desc.raw->variants = {linked};
  } else {
    desc.bundle = bundle;
    desc.entry = kEntry;
  }
  return must(device.create_kernel(desc));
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
  throw breakdown(fmt::format("y[{}] is {} on the device, but {} on the CPU", ours - found.begin(),
                              *ours, *theirs));
}

void print_results(const Timing& timing, const Counters& counters) {
  const auto replays = static_cast<double>(timing.replays);
  const double products = replays * kLayers * kWidth * kWidth;
  say("check       equal to the CPU's results\n");
  say(fmt::format("throughput  {:.2f} GMAC/s; a replay takes {:.1f} us, and {:.1f} us to submit\n",
                  products / timing.wall.count() / 1e9, timing.wall.count() / replays * 1e6,
                  timing.submitting.count() / replays * 1e6));
  say(fmt::format("a replay    dispatches {}, barriers {}, pipeline binds {}, set binds {}\n",
                  counters.dispatches, counters.barriers, counters.pipeline_binds,
                  counters.set_binds));
  say(fmt::format(
      "in all      submissions {}, recordings {}, descriptor sets {}, transient bytes {}\n",
      counters.submissions, counters.recordings, counters.descriptor_sets,
      counters.transient_bytes));
}

void run_demo(const Device& device, const std::string& shaders) {
  const DemoChain work;
  say(fmt::format("device      {} ({})\n", selector_of(device.info()), device.info().name));
  say(fmt::format("work        a chain of {0} int8 {1}x{1} mat-vecs, on {2} inputs in turn\n",
                  kLayers, kWidth, work.examples.size()));

  const Kernel matvec = create_matvec(device, shaders);
  say(fmt::format("kernel      {}\n", matvec.choice().reason));
  std::vector<Request> requests;
  requests.reserve(work.examples.size());
  for (const auto& [x, y] : work.examples) {
    requests.push_back({.expected = y,
                        .x = must(device.create_buffer({.label = "x", .data = bytes_of(x)})),
                        .y = must(device.create_buffer({.label = "y", .size = kWidth}))});
  }
  const Chain chain = compile_chain(device, matvec, work.matrices);
  replay(device, chain, requests, 1);  // The first submission with each set of buffers records.
  const Timing timing = measure(device, chain, requests);
  for (const Request& request : requests) check(device, request);
  print_results(timing, chain.program.counters());
}

}  // namespace

void demo(const DemoOptions& options) {
  if (options.job_folder.empty()) {
    return with_device(options.device, {},
                       [&](const Device& device) { run_demo(device, options.shaders); });
  }
  OutputFiles files;
  files.protect(options.shaders);
  DemoChain().write_job(options.job_folder, pack_shaders(options.shaders, {}), files);
  files.commit();
  say(fmt::format("wrote {}\n", (std::filesystem::path(options.job_folder) / "job.json").string()));
}

}  // namespace halyard::cli
