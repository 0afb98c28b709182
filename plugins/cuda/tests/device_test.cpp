// What is particular to CUDA and shows through the public API. It holds on any driver.
#include <algorithm>
#include <cstdlib>
#include <numeric>
#include <random>

#include "on_cuda.hpp"

namespace halyard::cuda {
namespace {

using Octets = std::vector<std::uint8_t>;
constexpr std::array kMemories{Intent::device, Intent::upload};

class Cuda : public OnCuda {
 protected:
  void SetUp() override { device_ = must(open_device({.name = "cuda"})); }

  /// An entry point with only its variant of that format.
  static EntryPoint entry_point(std::string_view name, std::string_view format = "ptx") {
    static const Bundle kept = bundle();
    EntryPoint entry = *std::ranges::find(kept.entry_points(), name, &EntryPoint::name);
    std::erase_if(entry.variants, [&](const Variant& it) { return it.format != format; });
    return entry;
  }

  Result<Kernel> mirror(std::vector<Constant> constants) const {
    return device_.create_kernel({.constants = std::move(constants), .raw = entry_point("mirror")});
  }

  Result<Kernel> with_code(std::string_view format, std::string_view code) const {
    EntryPoint entry = entry_point("mix", format);
    entry.variants[0].code = bytes_of(code);
    entry.variants[0].capabilities.clear();
    return device_.create_kernel({.raw = entry});
  }

  static std::string code_of(std::string_view format) {
    const Bytes code = entry_point("mix", format).variants[0].code;
    return {reinterpret_cast<const char*>(code.data()), code.size()};
  }

  void run(const Graph& graph, bool replayed) const {
    must(must(replayed ? device_.submit(must(device_.compile(graph))) : device_.submit(graph))
             .wait());
  }

  void copy_and_fill(Intent from_intent, Intent to_intent, bool replayed) const {
    Octets source(40'000);
    std::ranges::generate(source, [n = 0]() mutable { return ++n * 7 % 251; });
    Octets expected(400'000);
    const Buffer from =
        must(device_.create_buffer({.data = bytes_of(source), .intent = from_intent}));
    const Buffer to = must(device_.create_buffer({.size = expected.size(), .intent = to_intent}));
    Graph graph;
    std::size_t end = 0;
    const auto place = [&](std::size_t offset, std::size_t size) {
      const std::size_t start = (end / 16 * 16) + 32 + offset;
      end = start + size;
      return start;
    };
    for (const std::size_t offset : {0, 1, 4, 15}) {
      for (const std::size_t size : {1, 3, 16, 46, offset < 4 ? 36'000 : 100}) {
        for (const std::size_t source_offset : {offset, offset + 4, offset + 1}) {
          const std::size_t start = place(offset, size);
          graph.copy(from.slice(source_offset, size), to.slice(start, size));
          std::copy_n(&source[source_offset], size, &expected[start]);
        }
        const std::size_t start = place(offset, size);
        graph.fill(to.slice(start, size), 0x04030201);
        for (std::size_t i = 0; i < size; ++i) expected[start + i] = (i % 4) + 1;
      }
    }
    run(graph, replayed);
    EXPECT_TRUE(contents<std::uint8_t>(to) == expected);
  }
};

TEST_F(Cuda, CopiesAndFillsAnyBytesOfAnyMemory) {
  for (const Intent from : kMemories) {
    for (const Intent to : kMemories) {
      for (const bool replayed : {false, true}) copy_and_fill(from, to, replayed);
    }
  }
}

TEST_F(Cuda, RebindsSlotsBetweenDeviceAndHostMemory) {
  Graph graph;
  const Slot in = graph.slot("in", 16);
  const Slot out = graph.slot("out", 48);
  graph.copy(in, out.slice(0, 16));
  mix(graph, in, out.slice(16, 16), 1);
  graph.fill(out.slice(32, 16), 9);
  const Program program = must(device_.compile(graph));

  for (std::uint32_t n = 0; n < 8; ++n) {
    const Buffer input = holding(Words(4, n), kMemories[n % 2]);
    const Buffer output = holding(Words(12), kMemories[n / 2 % 2]);
    must(must(device_.submit(program, {{in, input}, {out, output}})).wait());
    const std::uint32_t m = (n * 3) + 1;
    EXPECT_EQ(contents(output), (Words{n, n, n, n, m, m, m, m, 9, 9, 9, 9}));
  }
  EXPECT_EQ(program.counters().recordings, 1U);
  EXPECT_EQ(program.counters().rebinds, 7U);
}

TEST_F(Cuda, PassesEveryKindOfParameterToPtxAndCubins) {
  for (const char* format : {"ptx", "cubin"}) {
    const EntryPoint entry = entry_point("report_parameters", format);
    const auto made = device_.create_kernel({.constants = {{"wide", 1ULL << 40}}, .raw = entry});
    if (!device_.info().has(entry.variants[0].capabilities[0])) {
      EXPECT_TRUE(fails(made, ErrorCode::unsupported, "sm_90"));
      continue;
    }
    for (const bool replayed : {false, true}) {
      const Buffer report = holding(Words(16));
      Graph graph;
      graph.dispatch(must(made), {.bind = {report, {}}, .push = bytes_of(Words{5, 1, 6})});
      run(graph, replayed);
      EXPECT_EQ(contents<std::uint64_t>(report),
                (std::vector<std::uint64_t>{64, 1, (1ULL << 32) + 5, 6, 1, 1ULL << 40, 7, 0}));
    }
  }
}

TEST_F(Cuda, RefusesParametersThatDoNotMatchTheInterface) {
  const auto refused = [&](std::string_view mention, auto change) {
    EntryPoint entry = entry_point("report_parameters");
    change(entry);
    return fails(device_.create_kernel({.raw = entry}), ErrorCode::invalid_shader, mention);
  };
  EXPECT_TRUE(refused("has 6 parameters", [](EntryPoint& it) { it.constants.resize(2); }));
  EXPECT_TRUE(refused("20 bytes of push", [](EntryPoint& it) { it.push_size = 20; }));
  EXPECT_TRUE(refused("parameter 4 has 8 bytes",
                      [](EntryPoint& it) { it.constants[1].type = ScalarType::uint32; }));
  EXPECT_TRUE(refused("parameter 3 has 1 bytes, but stands for a binding", [](EntryPoint& it) {
    it.bindings.insert(it.bindings.end(), {{.binding = 2}, {.binding = 3}});
  }));
  EXPECT_TRUE(refused("no kernel \"absent\"", [](auto& it) { it.variants[0].symbol = "absent"; }));
}

TEST_F(Cuda, SaysWhyCodeDoesNotLoad) {
  std::string ptx = code_of("ptx");
  ptx.replace(ptx.find(".version ") + 9, 1, "99");
  EXPECT_TRUE(fails(with_code("ptx", ptx), ErrorCode::unsupported, "nvcc no newer"));
  ptx = code_of("ptx");
  ptx.replace(ptx.rfind("ret;"), 3, "bad");
  EXPECT_TRUE(fails(with_code("ptx", ptx), ErrorCode::invalid_shader, "'bad'"));
  const std::string cubin = code_of("cubin");
  for (const std::size_t size : {std::size_t{4}, cubin.size() / 2, cubin.size() - 4}) {
    EXPECT_TRUE(fails(with_code("cubin", cubin.substr(0, size)), ErrorCode::invalid_shader, "ELF"));
  }
}

TEST_F(Cuda, GivesAKernelAllOfTheSharedMemory) {
  const std::uint32_t most = (device_.info().limits.max_workgroup_memory - 1024) / 4;
  const Kernel large = must(mirror({{"words", most}}));
  const Kernel smaller = must(mirror({{"words", 13'000}}));
  Words words(most);
  std::iota(words.begin(), words.end(), 0);
  const Buffer state = holding(words);
  Graph graph;
  graph.dispatch(large, {.bind = {state}});
  graph.dispatch(smaller, {.bind = {state}});
  run(graph, true);
  std::ranges::reverse(words);
  std::reverse(words.begin(), words.begin() + 13'000);
  EXPECT_TRUE(contents(state) == words);
  EXPECT_TRUE(fails(mirror({{"words", most + 1}}), ErrorCode::unsupported, "own 1024"));
}

TEST_F(Cuda, RefusesAGroupThatIsTooLargeForItsKernel) {
  EXPECT_TRUE(fails(mirror({{"threads", 512}}), ErrorCode::unsupported, "allow 256"));
}

TEST_F(Cuda, KeepsBuffersApartAndJoinsTheirGaps) {
  const auto heap = [&] { return must(device_.memory())[1]; };  // Host memory has small blocks.
  std::minstd_rand random(1);
  std::vector<Buffer> buffers(64);
  for (int round = 0; round < 600; ++round) {
    const auto index = static_cast<std::uint8_t>(random() % buffers.size());
    if (buffers[index]) {
      const Mapping mapping = must(buffers[index].map());
      ASSERT_EQ(std::ranges::count(mapping.bytes(), std::byte(index)), buffers[index].size());
    }
    const Octets marks(1 + (random() % (round % 16 == 0 ? 700'000 : 100'000) >> round % 4), index);
    buffers[index] =
        must(device_.create_buffer({.data = bytes_of(marks), .intent = Intent::read_back}));
  }
  EXPECT_GT(heap().usage, 2U << 20);
  buffers.clear();
  EXPECT_EQ(heap().buffer_bytes, 0U);
  EXPECT_EQ(heap().usage, 2U << 20);
  for (int i = 0; i < 4; ++i) buffers.push_back(holding(Words(128 << 10), Intent::upload));
  EXPECT_EQ(heap().usage, 2U << 20);
}

TEST_F(Cuda, NeverLaysABufferAcrossTwoBlocks) {
  const auto pinned = [&](std::uint64_t size) {
    return must(device_.create_buffer({.size = size, .intent = Intent::upload}));
  };
  std::vector<Buffer> eighths(32);
  for (Buffer& eighth : eighths) eighth = pinned(256 << 10);
  for (std::size_t first = 0; first < eighths.size(); first += 8) {
    eighths[first] = eighths[first + 7] = {};
  }
  const Buffer quarter = pinned(512 << 10);
  EXPECT_EQ(must(device_.memory())[1].usage, 5 * (2U << 20));
}

TEST_F(Cuda, LendsItsContextAndStreams) {
  EXPECT_NE(must(device_.native("CUcontext")), nullptr);
  EXPECT_NE(must(device_.native("CUstream")), must(device_.native("CUstream.transfer")));
  EXPECT_TRUE(fails(device_.native("VkDevice"), ErrorCode::not_found, "VkDevice"));
}

TEST(CudaDeathTest, ExitIsCleanWithADeviceAliveAndBusy) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");  // A new process, with no driver loaded.
  const auto process = [] {
    static Device device;  // Made before the driver's statics, and so destroyed after them.
    device = must(open_device({.name = "cuda"}));
    {
      Graph graph;
      graph.fill(must(device.create_buffer({.size = 1 << 20})), 7);
      const Program program = must(device.compile(graph));
      for (int i = 0; i < 20; ++i) must(device.submit(program));
    }
    std::exit(0);  // NOLINT(concurrency-mt-unsafe): that is the subject
  };
  EXPECT_EXIT(process(), testing::ExitedWithCode(0), "");
}

}  // namespace
}  // namespace halyard::cuda
