// Kernels as a tensor compiler fuses them: each of five algorithms with each of ten element-wise
// functions on its input. All are in integers, so that the results are exact.
#include "workloads/startup_kernels.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <numeric>

#include "halyard/compiler.hpp"
#include "must.hpp"
#include "startup/protocol.hpp"
#include "workload.hpp"

namespace halyard::bench {
namespace {

using namespace startup;
using std::max;
using std::min;
using Values = std::span<std::uint32_t>;

struct Function {
  std::string_view expression;  ///< Of `v`, and the same in GLSL, WGSL and C++.
  std::uint32_t (*reference)(std::uint32_t);
};

#define HALYARD_FUNCTION(expression)                                         \
  Function {                                                                 \
    #expression, [](std::uint32_t v) -> std::uint32_t { return expression; } \
  }
constexpr std::array kFunctions{
    HALYARD_FUNCTION(v * 77u + 128u),
    HALYARD_FUNCTION(max(v, 0x40000000u) - 0x40000000u),
    HALYARD_FUNCTION(min(max(v >> 20u, 16u), 4000u)),
    HALYARD_FUNCTION((v ^ (v >> 15u)) * 0x2c1b3c6du),
    HALYARD_FUNCTION((v & 255u) * 54u + ((v >> 8u) & 255u) * 183u + ((v >> 16u) & 255u) * 19u),
    HALYARD_FUNCTION((v >> 16u) * (v >> 16u) + (v & 65535u) * (v & 65535u)),
    HALYARD_FUNCTION(v % 65521u),
    HALYARD_FUNCTION((v >> 8u) / ((v & 255u) + 1u)),
    HALYARD_FUNCTION(((v << 13u) | (v >> 19u)) ^ ~v),
    HALYARD_FUNCTION(((v * 3u + 5u) * v + 7u) * v + 11u),
};
#undef HALYARD_FUNCTION

void matmul(Values values) {
  constexpr std::size_t kSide = 32;
  const std::vector<std::uint32_t> matrix(values.begin(), values.end());
  for (std::size_t i = 0; i < values.size(); ++i) {
    values[i] = 0;
    for (std::size_t k = 0; k < kSide; ++k) {
      values[i] += matrix[i / kSide * kSide + k] * matrix[k * kSide + i % kSide];
    }
  }
}

void normalise(Values values) {
  const std::uint32_t largest = std::ranges::max(values);
  const std::uint32_t sum = std::accumulate(values.begin(), values.end(), 0U);
  for (std::uint32_t& value : values) value = (largest - value) * kGroupSize + sum;
}

void scan(Values values) { std::partial_sum(values.begin(), values.end(), values.begin()); }

void sort(Values values) { std::ranges::sort(values); }

void stencil(Values values) {
  constexpr std::array kTaps{1U, 8U, 28U, 56U, 70U, 56U, 28U, 8U, 1U};
  const std::vector<std::uint32_t> ring(values.begin(), values.end());
  for (std::size_t i = 0; i < values.size(); ++i) {
    values[i] = 0;
    for (std::size_t k = 0; k < kTaps.size(); ++k) values[i] += kTaps[k] * ring[(i + k) % kWords];
  }
}

struct Algorithm {
  std::string_view shader;
  std::size_t block;  ///< How many values it takes together.
  void (*reference)(Values);
};

constexpr std::array kAlgorithms{
    Algorithm{"matmul", kWords, matmul},   Algorithm{"normalise", kGroupSize, normalise},
    Algorithm{"scan", kGroupSize, scan},   Algorithm{"sort", kGroupSize, sort},
    Algorithm{"stencil", kWords, stencil},
};

// What comes before an algorithm's own text.
constexpr std::string_view kGlslStart = R"(#version 450
layout(local_size_x = 256) in;
layout(binding = 0) readonly buffer Source {{ uint source[]; }};
layout(binding = 1) writeonly buffer Result {{ uint result[]; }};
uint load(uint i) {{ const uint v = source[i]; return {}; }}
{})";
constexpr std::string_view kWgslStart = R"(
@group(0) @binding(0) var<storage> source: array<u32>;
@group(0) @binding(1) var<storage, read_write> result: array<u32>;
fn load(i: u32) -> u32 {{ let v = source[i]; return {}; }}
{})";

}  // namespace

void write_startup_assets(const std::filesystem::path& folder, std::size_t kernels) {
  const std::vector<std::uint32_t> input = random_words(kWords, 1);
  std::vector<std::uint32_t> expected(kernels * kWords);
  compiler::PackDesc desc;
  for (std::size_t i = 0; i < kernels; ++i) {
    const Algorithm& algorithm = kAlgorithms[i % kAlgorithms.size()];
    const Function& function = kFunctions.at(i / kAlgorithms.size());
    const std::string file(algorithm.shader);
    desc.sources.push_back({kernel_name(i) + ".comp", fmt::format(kGlslStart, function.expression,
                                                                  embedded_text(file + ".comp"))});
    const std::string wgsl =
        fmt::format(kWgslStart, function.expression, embedded_text(file + ".wgsl"));
    write_file(folder / (kernel_name(i) + ".wgsl"), std::as_bytes(std::span(wgsl)));

    const Values values = Values(expected).subspan(i * kWords, kWords);
    std::ranges::transform(input, values.begin(), function.reference);
    for (std::size_t first = 0; first < kWords; first += algorithm.block) {
      algorithm.reference(values.subspan(first, algorithm.block));
    }
  }
  write_file(folder / kInputFile, bytes_of(input));
  write_file(folder / kExpectedFile, bytes_of(expected));

  const std::vector<std::byte> bytes = must(compiler::pack(desc)).bytes;
  write_file(folder / kBundleFile, bytes);
  const Bundle bundle = must(Bundle::from_memory(bytes));
  for (const EntryPoint& entry_point : bundle.entry_points()) {
    write_file(folder / (entry_point.name + ".spv"), entry_point.variants.front().code);
  }
}

}  // namespace halyard::bench
