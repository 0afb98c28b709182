#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string_view>
#include <vector>

#include "halyard/backend_array.hpp"
#include "halyard/backend_graphics.h"
#include "halyard/backend_interop.h"
#include "halyard/backend_profiling.h"
#include "halyard/device.hpp"
#include "runtime/handles/failure.hpp"

namespace halyard::detail {

[[gnu::cold]] Failure backend_failure(HalyardStatus status, HalyardError& error) noexcept;

/// Calls an entry of a backend's table that takes a HalyardError last.
template <class Function, class... Arguments>
Result<> call_backend(Function function, Arguments... arguments) {
  HalyardError error;
  error.message[0] = '\0';
  const HalyardStatus status = function(arguments..., &error);
  if (status != HALYARD_OK) return backend_failure(status, error);
  return {};
}

/// A backend with its driver loaded. It does not move, as the backend points back at it.
class Instance {
 public:
  /// `native` is as in HalyardInstanceDesc.
  static Result<std::unique_ptr<Instance>> create(const HalyardBackend& table,
                                                  const DeviceDesc& desc, const void* native);
  Instance(const HalyardBackend& table, const DeviceDesc& desc);
  Instance(const Instance&) = delete;
  Instance& operator=(const Instance&) = delete;
  ~Instance();

  const HalyardBackend& table() const { return table_; }
  const HalyardGraphics& graphics() const { return graphics_; }
  const HalyardProfiling& profiling() const { return profiling_; }
  /// All null if the backend has none.
  const HalyardInterop& interop() const { return interop_; }
  HalyardInstance* handle() const { return handle_; }
  const std::vector<HalyardDeviceInfo>& devices() const { return devices_; }
  DeviceInfo describe(std::uint32_t index) const;
  HalyardProfilingInfo profiling_of(std::uint32_t index) const;
  /// As HalyardInterop::request, for a device that would be opened as `info`.
  Result<> request(const DeviceInfo& info, void* native) const;
  void tell(Severity severity, std::string_view message) const {
    if (on_message_) on_message_(severity, message);
  }

 private:
  // Copies, in which what an older backend's structs lack is zero.
  HalyardBackend table_;
  HalyardGraphics graphics_;
  HalyardProfiling profiling_;
  HalyardInterop interop_;
  std::vector<HalyardDeviceInfo> devices_;
  std::function<void(Severity, std::string_view)> on_message_;
  HalyardInstance* handle_ = nullptr;
};

/// An open device of a backend, with its instance.
class BackendDevice {
 public:
  /// With a `cache`, even an empty one, the backend keeps one for export.
  static Result<BackendDevice> open(std::unique_ptr<Instance> instance, const DeviceInfo& info,
                                    std::optional<Bytes> cache);

  const Instance& instance() const { return *instance_; }
  const HalyardBackend& table() const { return instance_->table(); }
  const HalyardGraphics& graphics() const { return instance_->graphics(); }
  const HalyardProfiling& profiling() const { return instance_->profiling(); }
  HalyardDevice* handle() const { return handle_.get(); }

  /// As `call(&HalyardBackend::submit, &desc)`.
  template <class Function, class... Arguments>
  Result<> call(Function HalyardBackend::* entry, Arguments... arguments) const {
    return call_backend(table().*entry, handle(), arguments...);
  }
  template <class Function, class... Arguments>
  Result<> call(Function HalyardGraphics::* entry, Arguments... arguments) const {
    return call_backend(graphics().*entry, handle(), arguments...);
  }
  template <class Function, class... Arguments>
  Result<> call(Function HalyardProfiling::* entry, Arguments... arguments) const {
    return call_backend(profiling().*entry, handle(), arguments...);
  }

 private:
  using Owner = std::unique_ptr<HalyardDevice, void (*)(HalyardDevice*)>;

  BackendDevice(std::unique_ptr<Instance> instance, Owner handle)
      : instance_(std::move(instance)), handle_(std::move(handle)) {}

  std::unique_ptr<Instance> instance_;
  Owner handle_;
};

}  // namespace halyard::detail
