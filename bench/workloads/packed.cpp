// Packed dot products, native and portable: in mat-vec chains over plain and compressed weights,
// and where arithmetic is all that there is.
#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <numbers>
#include <stdexcept>

#include "halyard/capability.hpp"
#include "must.hpp"
#include "runners/halyard_runner.hpp"
#include "workloads/families.hpp"
#include "workloads/matvec.hpp"
#include "workloads/rans.hpp"

namespace halyard::bench {
namespace {

using Weights = std::span<const std::int8_t>;

constexpr double kSigma = 4;
/// A chain has copies of these, each in a buffer of its own, so no cache holds one for long.
constexpr std::size_t kDistinctMatrices = 4;

/// Wall times in microseconds.
struct Walls {
  double native = 0;
  double portable = 0;
  double wgpu = 0;
};

void require_variant(const Device& device, const KernelSpec& spec, std::string_view name) {
  const Kernel kernel = create_kernel(device, spec);
  if (kernel.variant().name == name) return;
  throw std::runtime_error(fmt::format("{} runs its variant {}, and not {}", kernel.label(),
                                       kernel.variant().name, name));
}

Walls compare(Bench& bench, const Device& without_dot, const Workload& workload) {
  require_variant(bench.device(), workload.kernels.front(), "native-dot");
  require_variant(without_dot, workload.kernels.front(), "portable-dot");
  const auto [halyard, raw, wgpu] = bench.runners();
  const std::unique_ptr<Runner> portable = open_halyard_runner(without_dot);
  const std::vector<Timing> times =
      measure(workload, std::array{halyard, raw, wgpu, portable.get()}, bench.sampling());
  bench.report().add(workload.name, Comparison{times[0], times[1], times[2]});
  return {.native = times[0].wall, .portable = times[3].wall, .wgpu = times[2].wall};
}

/// Rounded, and drawn through 65,536 quantiles.
std::vector<std::int8_t> gaussian_weights(std::size_t count) {
  constexpr std::size_t kQuantiles = 1 << 16;
  std::vector<std::int8_t> quantiles;
  for (std::int8_t value = -127; quantiles.size() < kQuantiles; ++value) {
    const double at_most_value = std::erfc(-(value + 0.5) / kSigma / std::numbers::sqrt2) / 2;
    quantiles.resize(std::lround(at_most_value * kQuantiles), value);
  }
  std::vector<std::int8_t> weights;
  weights.reserve(count);
  for (const std::uint32_t word : random_words(count / 2, 2)) {
    weights.push_back(quantiles[word % kQuantiles]);
    weights.push_back(quantiles[word / kQuantiles]);
  }
  return weights;
}

struct Shape {
  std::uint32_t size = 0;  ///< Rows, and columns. A power of four, up to 4,096.
  std::uint32_t matrices = 0;

  /// The weights scale a vector by kSigma * sqrt(size). Taking out half of that keeps it large, and
  /// makes any error grow along the chain.
  std::uint32_t shift() const { return 1 + std::countr_zero(size) / 2; }
  Weights matrix(Weights weights, std::size_t index) const {
    const std::size_t count = std::size_t{size} * size;
    return weights.subspan(index * count, count);
  }
};

/// The distinct matrices in one format, and the kernel that reads it.
struct Encoded {
  using Buffers = std::vector<std::vector<std::uint32_t>>;

  std::string_view format{};
  KernelSpec kernel{};  ///< Its reference is not used.
  std::uint32_t rows_per_group = kRowsPerGroup;
  std::vector<std::int8_t> weights{};  ///< What decoding must give.
  std::vector<Buffers> matrices{};     ///< What each binds after the two vectors.
};

Encoded as_int8(const Bench& bench, Shape shape, Weights weights) {
  Encoded encoded{.format = "plain",
                  .kernel = matvec_kernel(shape.size, shape.shift(), largest_group(bench)),
                  .weights = {weights.begin(), weights.end()}};
  for (std::size_t i = 0; i < kDistinctMatrices; ++i) {
    const Bytes bytes = std::as_bytes(shape.matrix(weights, i));
    auto& words = encoded.matrices.emplace_back().emplace_back(bytes.size() / 4);
    std::ranges::copy(bytes, writable_bytes_of(words).begin());
  }
  return encoded;
}

/// This loses the one weight in twenty that does not fit.
Encoded as_int4(Shape shape, Weights weights) {
  Encoded encoded{.format = "4-bit",
                  .kernel = {load_shader("matvec_int4"),
                             {{"shift", shape.shift()}, {"group_size", shape.size / 32}}},
                  .weights = {weights.begin(), weights.end()}};
  for (std::int8_t& weight : encoded.weights) weight = std::clamp<std::int8_t>(weight, -8, 7);
  for (std::size_t i = 0; i < kDistinctMatrices; ++i) {
    const Weights matrix = shape.matrix(encoded.weights, i);
    const auto bytes =
        writable_bytes_of(encoded.matrices.emplace_back().emplace_back(matrix.size() / 8));
    for (std::size_t j = 0; j < bytes.size(); ++j) {
      const std::size_t low = j / 16 * 32 + j % 16;
      bytes[j] = static_cast<std::byte>((matrix[low] & 15) | (matrix[low + 16] & 15) << 4);
    }
  }
  return encoded;
}

Encoded as_rans(const Bench& bench, Shape shape, Weights weights) {
  // Each group copies the table, so groups are as large as workgroup memory allows.
  const std::uint32_t streams_per_row = shape.size / rans::kStreamWeights;
  const std::uint32_t words_for_eight =
      rans::kSlots + 8 * (streams_per_row * rans::kStreamWords + 1);
  const std::uint32_t rows =
      words_for_eight * 4 <= bench.info().limits.max_workgroup_memory ? 8 : 4;
  Encoded encoded{.format = "rANS",
                  .kernel = {load_shader("matvec_rans"),
                             {{"shift", shape.shift()},
                              {"rows_per_group", rows},
                              {"group_size", rows * streams_per_row}}},
                  .rows_per_group = rows,
                  .weights = {weights.begin(), weights.end()}};
  const rans::Encoder encoder(weights);
  for (std::size_t i = 0; i < kDistinctMatrices; ++i) {
    const auto [blocks, starts] = encoder.encode(shape.matrix(weights, i), shape.size, rows);
    encoded.matrices.push_back({blocks, starts, encoder.table()});
  }
  return encoded;
}

Workload chain(Shape shape, const Encoded& encoded) {
  Workload workload{.name = fmt::format("{0} {2} mat-vecs of {1}x{1}, Gaussian", shape.matrices,
                                        shape.size, encoded.format),
                    .kernels = {encoded.kernel}};
  // The CPU multiplies by the weights as they were before encoding, so it checks the encoder too.
  workload.kernels[0].reference = [shape, &encoded](std::span<const Words> inputs,
                                                    std::span<std::uint32_t> output) {
    const auto found = std::ranges::find(encoded.matrices, inputs[1].data(),
                                         [](const auto& buffers) { return buffers[0].data(); });
    const Weights matrix = shape.matrix(encoded.weights, found - encoded.matrices.begin());
    multiply(std::as_bytes(matrix), inputs[0], shape.shift(), output);
  };
  BufferId x = workload.add_random_input(shape.size);
  for (std::uint32_t i = 0; i < shape.matrices; ++i) {
    const BufferId y = workload.add_buffer(shape.size);
    Step step{.groups = shape.size / encoded.rows_per_group, .bind = {x, y}, .level = i};
    for (const Words words : encoded.matrices[i % kDistinctMatrices])
      step.bind.push_back(workload.add_input(words));
    workload.steps.push_back(std::move(step));
    workload.outputs.push_back(y);
    x = y;
  }
  return workload;
}

Walls run_chain(Bench& bench, const Device& without_dot, Shape shape, const Encoded& encoded,
                const Walls* plain = nullptr) {
  const Workload workload = chain(shape, encoded);
  const Walls walls = compare(bench, without_dot, workload);
  const double weights = static_cast<double>(shape.matrices) * shape.size * shape.size;
  double bytes = 0;
  for (const Step& step : workload.steps) {
    for (const BufferId id : std::span(step.bind).subspan(2))
      bytes += static_cast<double>(workload.buffers[id].size);
  }
  std::vector<Figure> figures{{"bits a weight", 8 * bytes / weights},
                              {"bytes read", bytes / 1e6, " MB"},
                              {"bytes read, native", bytes / walls.native / 1e3, " GB/s"},
                              {"weights, native", weights / walls.native / 1e3, " G/s"},
                              {"weights, portable", weights / walls.portable / 1e3, " G/s"},
                              {"weights, wgpu", weights / walls.wgpu / 1e3, " G/s"},
                              {"speed, native / portable", walls.portable / walls.native, "x"},
                              {"speed, native / wgpu", walls.wgpu / walls.native, "x"}};
  if (plain != nullptr) {
    figures.push_back({"speed / plain's, native", plain->native / walls.native, "x"});
    figures.push_back({"speed / plain's, portable", plain->portable / walls.portable, "x"});
    figures.push_back({"speed / plain's, wgpu", plain->wgpu / walls.wgpu, "x"});
  }
  bench.report().add(workload.name, figures);
  return walls;
}

/// What one invocation of dot_tile.comp writes, given its eight operands.
std::uint32_t dot_tile(Words operands, std::uint32_t rounds) {
  std::array<std::uint32_t, 8> words{};
  std::ranges::copy(operands, words.begin());
  std::array<std::uint32_t, 16> sums{};
  for (std::uint32_t round = 0; round < rounds; ++round) {
    const auto bytes = std::bit_cast<std::array<std::int8_t, 32>>(words);
    for (std::size_t i = 0; i < sums.size(); ++i) {
      for (std::size_t k = 0; k < 4; ++k)
        sums[i] += bytes[i / 4 * 4 + k] * bytes[16 + i % 4 * 4 + k];
    }
    for (std::size_t i = 0; i < 4; ++i) {
      words[i] ^= sums[i];
      words[4 + i] ^= sums[12 + i];
    }
  }
  std::uint32_t mixed = 0;
  for (const std::uint32_t sum : sums) mixed ^= sum;
  return mixed;
}

void run_tiles(Bench& bench, const Device& without_dot) {
  // Invocations share this many sets of operands, which spares the CPU but not the device.
  constexpr std::uint32_t kSeeds = 1024;
  constexpr std::uint32_t kRounds = 512;
  const auto groups = bench.pick<std::uint32_t>({.smoke = 5, .small = 64, .full = 8192});
  const std::uint64_t invocations = std::uint64_t{groups} * 256;
  const auto reference = [](std::span<const Words> inputs, std::span<std::uint32_t> output) {
    for (std::size_t i = 0; i < output.size(); ++i) {
      output[i] = i < kSeeds ? dot_tile(inputs[0].subspan(i * 8, 8), kRounds) : output[i - kSeeds];
    }
  };
  Workload workload{
      .name = "4x4 tiles of dot products in registers",
      .kernels = {{load_shader("dot_tile"), {{"rounds", kRounds}, {"seeds", kSeeds}}, reference}}};
  const BufferId operands = workload.add_random_input(sizeof(std::uint32_t) * 8 * kSeeds);
  const BufferId result = workload.add_buffer(sizeof(std::uint32_t) * invocations);
  workload.steps.push_back({.groups = groups, .bind = {operands, result}});
  workload.outputs.push_back(result);

  const auto [native, portable, wgpu] = compare(bench, without_dot, workload);
  const double dots = static_cast<double>(invocations) * kRounds * 16;
  bench.report().add(workload.name,
                     {{"dot products, native", dots / native / 1e3, " G/s"},
                      {"dot products, portable", dots / portable / 1e3, " G/s"},
                      {"dot products, wgpu", dots / wgpu / 1e3, " G/s"},
                      {"speed, native / portable", portable / native, "x", at_least(2)},
                      {"speed, native / wgpu", wgpu / native, "x"}});
}

}  // namespace

void run_packed(Bench& bench) {
  DeviceDesc desc = bench.desc();
  desc.disable.emplace_back(capability::packed_dot);
  const Device without_dot = must(open_device(desc));
  run_tiles(bench, without_dot);

  const auto shape =
      bench.pick<Shape>({.smoke = {256, 6}, .small = {1024, 16}, .full = {4096, 100}});
  const std::vector<std::int8_t> weights =
      gaussian_weights(kDistinctMatrices * shape.size * shape.size);
  const Walls plain = run_chain(bench, without_dot, shape, as_int8(bench, shape, weights));
  run_chain(bench, without_dot, shape, as_int4(shape, weights), &plain);
  run_chain(bench, without_dot, shape, as_rans(bench, shape, weights), &plain);
}

}  // namespace halyard::bench
