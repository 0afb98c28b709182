#pragma once

#include <filesystem>
#include <span>
#include <string_view>
#include <vector>

#include "halyard/bytes.hpp"
#include "halyard/entry_point.hpp"
#include "halyard/error.hpp"
#include "halyard/handle.hpp"

namespace halyard {

namespace detail {
struct BundleState;
}

/// Precompiled shaders with their interfaces: the contents of a `.hyb` file. It is checked whole
/// when it is opened, belongs to no device, and never changes, so any thread may use it.
class HALYARD_API Bundle : public detail::Handle<detail::BundleState> {
 public:
  /// Reads in place: `bytes` must stay as they are while the Bundle lives, or any Kernel or
  /// RenderPipeline made from it.
  static Result<Bundle> from_memory(Bytes bytes);
  /// Takes the bytes over.
  static Result<Bundle> from_bytes(std::vector<std::byte> bytes);
  static Result<Bundle> from_file(const std::filesystem::path& path);

  std::span<const EntryPoint> entry_points() const;
  /// The entry point of that name, or the only one if `name` is empty. It is one of those, and
  /// never null.
  Result<const EntryPoint*> find(std::string_view name) const;
};

}  // namespace halyard
