#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "cache/store.hpp"
#include "compiler/source_files.hpp"
#include "halyard/compiler.hpp"

namespace halyard::compiler {

/// One source's place in the cache of compiled sources.
///
/// Which files a source includes is known only once it is compiled, so they are no part of the key.
/// The entry lists every path that was tried and what was there, and holds while all are the same.
class SourceCacheEntry {
 public:
  /// Nothing if `desc` has no cache, or if a compiler cannot be told from its other builds.
  /// `toolchain` is all else that a C++ or CUDA source's code depends on.
  static std::optional<SourceCacheEntry> find(const std::filesystem::path& path,
                                              std::string_view contents, const PackDesc& desc,
                                              std::string_view toolchain = {});

  /// The bundle or the code, if it is there and up to date. Its includes are then added to `files`.
  std::optional<std::vector<std::byte>> load(SourceFiles& files) const;
  /// `includes` has to hold exactly the lookups that compiling the source made.
  Result<> save(Bytes bundle, const SourceFiles& includes) const;

 private:
  cache::Store store_;
  std::string key_;
};

}  // namespace halyard::compiler
