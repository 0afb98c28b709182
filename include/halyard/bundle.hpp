#pragma once

#include <filesystem>
#include <span>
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
  /// Reads in place: `bytes` must outlive the Bundle and every Kernel made from it.
  static Result<Bundle> from_memory(Bytes bytes);
  /// Takes the bytes over.
  static Result<Bundle> from_bytes(std::vector<std::byte> bytes);
  static Result<Bundle> from_file(const std::filesystem::path& path);

  /// Valid for as long as the Bundle is.
  std::span<const EntryPoint> entry_points() const;
  /// The entry point of that name, or the only one if `name` is empty.
  Result<const EntryPoint*> find(std::string_view name) const;
};

}  // namespace halyard
