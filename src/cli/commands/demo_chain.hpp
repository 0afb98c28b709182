#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <vector>

#include "cli/console/jobs.hpp"
#include "cli/files/output_files.hpp"
#include "halyard/bytes.hpp"

namespace halyard::cli {

/// The demo's work, a chain of int8 mat-vecs. It is the same on every machine.
struct DemoChain {
  using Int8s = std::vector<std::int8_t>;
  struct Example {
    Int8s x;
    Int8s y;  ///< As a plain loop computes it.
  };

  static constexpr std::uint32_t kLayers = 8;
  static constexpr std::uint32_t kWidth = 2048;
  static constexpr std::uint32_t kRowsPerGroup = 4;
  static constexpr int kShift = 11;

  DemoChain();

  /// Stages job.json for the first example, with its arrays, `bundle`, and expected.npy.
  void write_job(const std::filesystem::path& folder, Bytes bundle, OutputFiles& files) const;

  std::array<Int8s, kLayers> matrices;
  std::array<Example, 2> examples;
};

}  // namespace halyard::cli
