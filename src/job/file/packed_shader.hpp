#pragma once

#include <cstddef>
#include <filesystem>
#include <optional>
#include <string_view>
#include <vector>

#include "halyard/bundle.hpp"
#include "halyard/compiler.hpp"

namespace halyard::jobs {

struct PackedShader {
  Bundle bundle;
  std::size_t sources = 0;  ///< That need compiling.
  std::size_t cache_hits = 0;
  std::vector<std::filesystem::path> dependencies{};  ///< Every file that packing it has read.
  std::vector<compiler::Diagnostic> warnings{};
  std::optional<Error> cache_error{};

  /// Whether it came from the cache of compiled sources.
  bool is_cached() const { return sources > 0 && cache_hits == sources; }
};

/// The bytes of a bundle. Adds what was read, compiled and cached to `shader`.
std::vector<std::byte> pack_counting(const compiler::PackDesc& desc, std::string_view place,
                                     PackedShader& shader);

}  // namespace halyard::jobs
