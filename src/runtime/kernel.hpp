#pragma once

#include <array>
#include <memory>
#include <string>
#include <vector>

#include "halyard/binding.hpp"
#include "runtime/failure.hpp"
#include "runtime/owned.hpp"

namespace halyard::detail {

struct KernelState {
  std::shared_ptr<DeviceState> device;
  std::string label;
  Bundle bundle;  ///< Holds the entry point.
  const EntryPoint* entry = nullptr;
  const Variant* variant = nullptr;
  std::array<std::uint32_t, 3> group_size{};
  HalyardLayout* layout = nullptr;  ///< The device's own.
  std::vector<HalyardPlace> places;
  Owned<HalyardKernel> handle;

  Name name() const { return {"kernel", label}; }

  /// The list has one item for each binding, and leaves none empty that the kernel uses.
  Result<> check_complete(const List<Binding>& bind) const;
  /// The error, said to be about one of the kernel's bindings.
  std::unexpected<Error> at_binding(std::size_t index, const Error& error) const;
};

}  // namespace halyard::detail
