#pragma once

#include <atomic>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "plan/layout.hpp"
#include "runtime/owned.hpp"
#include "runtime/specialisation.hpp"

/// What kernels share. Neither class keeps its device alive, so that a build thread can never be
/// the one to close it; whoever holds one holds the device as well.
namespace halyard::detail {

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

/// A native pipeline, from the moment that it is asked for.
class Pipeline {
 public:
  struct Recipe {
    std::shared_ptr<Module> module;
    // Those of the first kernel to ask.
    std::string label;
    std::vector<std::string> binding_names;

    std::string symbol;
    Specialisation specialisation;
    plan::Seating seating;
    HalyardLayout* layout = nullptr;  ///< The device's own.
  };

  Pipeline(DeviceState& device, Recipe from) : recipe(std::move(from)), device_(device) {}

  /// Null until it is built.
  HalyardKernel* built() const { return built_; }
  /// Builds it, or waits for the thread that is doing so. After a failure it tries again.
  Result<HalyardKernel*> build();
  Result<bool> poll();

  /// Whether its code can be built again with its bindings in other places.
  bool renumberable() const;

  const Recipe recipe;

 private:
  Result<> create();

  DeviceState& device_;
  std::mutex building_;
  std::mutex failure_mutex_;
  std::optional<Error> failure_;
  Owned<HalyardKernel> handle_;
  std::atomic<HalyardKernel*> built_ = nullptr;
};

}  // namespace halyard::detail
