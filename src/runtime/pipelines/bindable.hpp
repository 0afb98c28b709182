#pragma once

#include <memory>
#include <string>

#include "halyard/binding.hpp"
#include "runtime/handles/failure.hpp"
#include "runtime/pipelines/shader_set.hpp"

namespace halyard::detail {

/// What kernels and render pipelines have in common: all that is needed to bind them.
struct Bindable {
  std::shared_ptr<DeviceState> device;
  std::string_view noun;
  std::string label;
  std::shared_ptr<const ShaderSet> shaders;
  std::shared_ptr<Pipeline> pipeline;

  Name name() const { return {noun, label}; }
  const Linked& linked() const { return shaders->linked; }
  const plan::Seating& seating() const { return pipeline->recipe->seating; }

  /// Finds the native pipeline of `shaders` and `state`, and builds it when `build` says.
  Result<> request(Pipelines& pipelines, const plan::StateKey* state, Build build);
  // As on Kernel. Each takes the state of an empty handle, which is called `type`.
  static Result<bool> poll(const Bindable* bindable, std::string_view type);
  static Result<> wait(const Bindable* bindable, std::string_view type);
  static Result<std::vector<CodeStatistic>> statistics(const Bindable* bindable,
                                                       std::string_view type);

  /// The list has one item of the right sort for each binding, and leaves none empty that is used.
  Result<> check_complete(const List<Binding>& bind) const;
  /// The error, said to be about one of the bindings.
  Failure at_binding(std::size_t index, const Error& error) const;
};

struct KernelState : Bindable {};

Result<> set_up(KernelState& kernel, const KernelDesc& desc, Pipelines& pipelines);

}  // namespace halyard::detail
