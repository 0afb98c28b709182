#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "halyard/binding.hpp"
#include "runtime/failure.hpp"
#include "runtime/pipeline.hpp"

namespace halyard::detail {

struct KernelState {
  std::shared_ptr<DeviceState> device;
  std::string label;
  /// One of these two holds the entry point.
  Bundle bundle;
  std::optional<EntryPoint> raw;
  std::vector<std::vector<std::byte>> raw_code;
  const EntryPoint* entry = nullptr;
  const Variant* variant = nullptr;
  VariantChoice choice;
  std::shared_ptr<Pipeline> pipeline;

  const plan::Seating& seating() const { return pipeline->recipe.seating; }
  Name name() const { return {"kernel", label}; }

  /// The list has one item for each binding, and leaves none empty that the kernel uses.
  Result<> check_complete(const List<Binding>& bind) const;
  /// The error, said to be about one of the kernel's bindings.
  std::unexpected<Error> at_binding(std::size_t index, const Error& error) const;
};

}  // namespace halyard::detail
