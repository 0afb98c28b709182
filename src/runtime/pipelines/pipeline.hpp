#pragma once

#include <atomic>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "plan/layout.hpp"
#include "plan/state_sharing.hpp"
#include "runtime/device/owned.hpp"
#include "runtime/handles/failure.hpp"
#include "runtime/rules/specialisation.hpp"

/// What kernels and render pipelines share. None of it keeps its device alive, so that a build
/// thread can never be the one to close it; whoever holds one holds the device as well.
namespace halyard::detail {

struct Pipelines;

/// A variant's code, with its bindings numbered for some layout.
struct Code {
  static Code of(const Variant& variant);

  std::string format;
  std::vector<std::uint32_t> words;
  std::uint64_t size = 0;  ///< In bytes.
  std::vector<BindingSite> binding_sites;
  void* native = nullptr;
};

/// Code that becomes the backend's object when it is first needed.
class Module {
 public:
  explicit Module(Code code) : code_(std::move(code)) {}

  Result<HalyardModule*> build(DeviceState& device);
  /// Kept for Programs that choose other layouts.
  const Code& code() const { return code_; }

 private:
  const Code code_;
  std::mutex mutex_;
  Owned<HalyardModule> handle_;
};

/// Specialised shaders in one layout: all of a native pipeline but its render state.
struct Recipe {
  struct Shader {
    std::uint32_t stage = 0;  ///< One HALYARD_STAGE_*.
    std::shared_ptr<Module> module;
    std::string symbol;
    Constants constants;
    std::vector<std::uint32_t> bindings;  ///< For each of its own, which of the recipe's.
  };

  std::vector<Shader> shaders;  ///< In the order that they run.
  std::vector<HalyardBinding> bindings;
  std::vector<std::string> binding_names;  ///< Those of the first to ask.
  std::uint32_t push_size = 0;             ///< A multiple of 4.
  Workgroup group;                         ///< Of a kernel.
  std::shared_ptr<const Code> timed_code;  ///< Of a kernel, if the device can run it.
  plan::Seating seating;
  HalyardLayout* layout = nullptr;  ///< The device's own.

  std::uint32_t stages() const;
  /// Whether its code can be built again with its bindings in other places.
  bool renumberable() const;
};

/// A native pipeline, from the moment that it is asked for.
class Pipeline {
 public:
  /// Only a render pipeline has a `state`.
  Pipeline(Pipelines& owner, std::shared_ptr<const Recipe> from, const plan::StateKey* state,
           std::string_view first_label)
      : recipe(std::move(from)),
        key(state != nullptr ? std::make_unique<plan::StateKey>(*state) : nullptr),
        label(first_label),
        owner_(owner) {}

  Name name() const { return {key ? "render pipeline" : "kernel", label}; }

  /// Null until it is built.
  HalyardKernel* built() const { return built_; }
  /// Builds it, or waits for the thread that is doing so. After a failure it tries again.
  Result<HalyardKernel*> build();
  Result<bool> poll();
  /// The same kernel in its timed variant, which it keeps from then on.
  std::shared_ptr<Pipeline> timed();
  Result<std::vector<CodeStatistic>> statistics();

  const std::shared_ptr<const Recipe> recipe;
  const std::unique_ptr<const plan::StateKey> key;
  const std::string label;  ///< That of the first to ask.

 private:
  Result<Owned<HalyardKernel>> create(bool keep_statistics = false);
  Result<Owned<HalyardKernel>> create_native(std::span<const HalyardShader> shaders,
                                             bool keep_statistics);

  Pipelines& owner_;
  std::mutex building_;
  std::mutex mutex_;  ///< For the next two.
  std::optional<Error> failure_;
  std::shared_ptr<Pipeline> timed_;
  Owned<HalyardKernel> handle_;
  std::atomic<HalyardKernel*> built_ = nullptr;
};

}  // namespace halyard::detail
