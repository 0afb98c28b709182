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

/// Code as the backend will get it, which becomes the backend's object when it is first needed.
class Module {
 public:
  Module(const Variant& variant, std::vector<std::uint32_t> renumbered)
      : format_(variant.format),
        code_(std::move(renumbered)),
        code_size_(variant.code.size()),
        native_(variant.native) {}

  Result<HalyardModule*> build(DeviceState& device);

 private:
  std::mutex mutex_;
  std::string format_;
  std::vector<std::uint32_t> code_;
  std::uint64_t code_size_;
  void* native_;
  Owned<HalyardModule> handle_;
};

/// A native pipeline, from the moment that it is asked for.
class Pipeline {
 public:
  struct Recipe {
    std::shared_ptr<Module> module;
    std::string label;  ///< Of the first kernel to ask.
    std::string symbol;
    Specialisation specialisation;
    plan::KernelLayout layout;
    HalyardLayout* layout_handle = nullptr;  ///< The device's own.
  };

  Pipeline(DeviceState& device, Recipe from) : recipe(std::move(from)), device_(device) {}

  /// Null until it is built.
  HalyardKernel* built() const { return built_; }
  /// Builds it, or waits for the thread that is doing so. After a failure it tries again.
  Result<HalyardKernel*> build();
  Result<bool> poll();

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
