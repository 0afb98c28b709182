#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "cache/store.hpp"
#include "compiler/diagnostics.hpp"
#include "halyard/compiler.hpp"

namespace halyard::compiler {

/// One source's place in the cache of compiled sources.
///
/// Which files a source includes is known only once it is compiled, so they are no part of the key.
/// The entry lists every path that was tried and what was there, and holds while all are the same.
class SourceCacheEntry {
 public:
  /// Nothing if `desc` has no cache, or if a compiler cannot be told from its other builds.
  /// `toolchain` is all else that the output of another program depends on.
  static std::optional<SourceCacheEntry> find(const Source& source, std::string_view contents,
                                              const PackDesc& desc,
                                              std::string_view toolchain = {});

  /// The bundle or the code, if it is there and up to date. `findings` is then as it was saved.
  std::optional<std::vector<std::byte>> load(Findings& findings) const;
  /// `findings` has to hold exactly what compiling the source looked up and warned of.
  Result<> save(Bytes bundle, const Findings& findings) const;

 private:
  cache::Store store_;
  std::string key_;
};

}  // namespace halyard::compiler
