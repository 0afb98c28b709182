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

  /// It takes a list, and this has one item for each binding.
  Result<> check_count(const List<Binding>& bind) const;
  Failure needs_its_layouts() const;
  /// The error, said to be about one of the bindings.
  Failure at_binding(std::size_t index, const Error& error) const;
};

bool is_empty(const Binding& binding);
/// It is given a buffer or an image, whichever it takes, and is empty only if it is not used.
Result<> check_sort(const Binding& binding, const BindingInfo& declared);

struct KernelState : Bindable {
  bool is_unlabelled = false;  ///< Its label is its entry point's name.
};

Result<> set_up(KernelState& kernel, const KernelDesc& desc, Pipelines& pipelines);

}  // namespace halyard::detail
