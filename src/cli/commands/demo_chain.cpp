#include "cli/commands/demo_chain.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <numeric>
#include <random>

#include "job/formats/npy.hpp"

namespace halyard::cli {
namespace {

/// A layer's gain is sqrt(kWidth / 3) * kLargest / 2^kShift. Just over one, it keeps the values
/// from dying out, which would hide mistakes from the check.
constexpr int kLargest = 90;

DemoChain::Int8s random_values(std::size_t count, std::minstd_rand& random) {
  DemoChain::Int8s values(count);
  for (std::int8_t& value : values) {
    value = static_cast<std::int8_t>(static_cast<int>(random() % (2 * kLargest + 1)) - kLargest);
  }
  return values;
}

constexpr std::string_view kJob =
    R"(// The demo: a chain of int8 mat-vecs. Its result is in expected.npy.
{{
  "shaders": {{"matvec": "matvec_int8.hyb"}},
  "buffers": {{
    "x": {{"file": "x.npy", "role": "input"}},
    {}
  }},
  "commands": [
    {}
  ]
}}
)";

}  // namespace

DemoChain::DemoChain() {
  std::minstd_rand random;
  for (Int8s& matrix : matrices) matrix = random_values(std::size_t{kWidth} * kWidth, random);
  for (auto& [x, y] : examples) {
    y = x = random_values(kWidth, random);
    for (const Int8s& matrix : matrices) {
      const Int8s from = y;
      for (std::size_t row = 0; row < kWidth; ++row) {
        const int sum = std::inner_product(from.begin(), from.end(), &matrix[row * kWidth], 0);
        y[row] = static_cast<std::int8_t>(std::clamp(sum >> kShift, -127, 127));
      }
    }
  }
}

void DemoChain::write_job(const std::filesystem::path& folder, Bytes bundle,
                          OutputFiles& files) const {
  const auto write = [&](const std::string& name, std::initializer_list<Bytes> parts) {
    files.reserve(folder / name);
    files.write(folder / name, parts);
  };
  const Dtype int8 = *std::ranges::find(kDtypes, "int8", &Dtype::name);
  const std::string vector = npy_header({int8, {kWidth}});
  const std::string matrix = npy_header({int8, {kWidth, kWidth}});
  write("matvec_int8.hyb", {bundle});
  write("x.npy", {bytes_of(vector), bytes_of(examples[0].x)});
  write("expected.npy", {bytes_of(vector), bytes_of(examples[0].y)});

  std::vector<std::string> buffers, commands;
  std::string from = "x";
  for (std::uint32_t layer = 0; layer < kLayers; ++layer) {
    const bool is_last = layer + 1 == kLayers;
    const std::string to = is_last ? "y" : fmt::format("hidden{}", layer);
    write(fmt::format("w{}.npy", layer), {bytes_of(matrix), bytes_of(matrices[layer])});
    buffers.push_back(fmt::format(R"("w{0}": {{"file": "w{0}.npy"}})", layer));
    buffers.push_back(fmt::format(R"("{}": {{"dtype": "int8", "shape": [{}], "role": "{}"}})", to,
                                  kWidth, is_last ? "output" : "transient"));
    commands.push_back(fmt::format(
        R"({{"dispatch": "matvec", "entry": "matvec_int8", "groups": [{}], "bind": ["{}", "{}", "w{}"],
     "constants": {{"columns": {}, "shift": {}, "rows_per_group": {}}}}})",
        kWidth / kRowsPerGroup, from, to, layer, kWidth, kShift, kRowsPerGroup));
    from = to;
  }
  write(
      "job.json",
      {bytes_of(fmt::format(kJob, fmt::join(buffers, ",\n    "), fmt::join(commands, ",\n    ")))});
}

}  // namespace halyard::cli
