#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/loader/backend.hpp"

namespace halyard::detail {

/// The backends that can be found, in order of precedence, each under a name of its own.
struct Backends {
  /// A plugin has a file, and no table until it is needed.
  struct Candidate {
    std::string name;
    const HalyardBackend* table = nullptr;
    std::filesystem::path file{};

    /// Loads it if need be, and then does as Instance::create.
    Result<std::unique_ptr<Instance>> start(const DeviceDesc& desc, const void* native) const;
  };

  std::vector<Candidate> candidates;
  std::vector<DeviceList::Unavailable> ignored;

  /// Null if none has the name.
  const Candidate* find(std::string_view name) const;
  void add(const HalyardBackend& table);
  void add(const std::filesystem::path& plugin);
};

/// Looks in every place that BackendsDesc lists. It loads nothing.
Result<Backends> backends_of(const BackendsDesc& desc);

}  // namespace halyard::detail
