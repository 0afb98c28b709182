#pragma once

#include <filesystem>
#include <span>
#include <string_view>
#include <vector>

#include "halyard/bytes.hpp"
#include "halyard/entry_point.hpp"
#include "halyard/error.hpp"
#include "halyard/handle.hpp"

/// Loading precompiled shaders.
namespace halyard {

namespace detail {
struct BundleState;
}

/// Precompiled shaders with their interfaces: the contents of a `.hyb` file. A bundle is fully
/// validated when opened. It is immutable and belongs to no device, so any thread may use it.
class HALYARD_API Bundle : public detail::Handle<detail::BundleState> {
 public:
  /// Opens a bundle without copying it. `bytes` must stay valid and unchanged while the Bundle, or
  /// any Kernel or RenderPipeline created from it, exists.
  static Result<Bundle> from_memory(Bytes bytes);
  /// Opens a bundle and takes ownership of its bytes.
  static Result<Bundle> from_bytes(std::vector<std::byte> bytes);
  static Result<Bundle> from_file(const std::filesystem::path& path);  ///< Reads a `.hyb` file.

  std::span<const EntryPoint> entry_points() const;  ///< All of the bundle's entry points.
  /// Finds an entry point by name, or the only one if `name` is empty. The result points into
  /// `entry_points()`, and is never null.
  Result<const EntryPoint*> find(std::string_view name) const;
};

}  // namespace halyard
