#pragma once

#include <atomic>
#include <mutex>
#include <optional>
#include <string_view>
#include <thread>
#include <unordered_map>
#include <vector>

#include "base/errors.hpp"
#include "base/interner.hpp"
#include "base/object.hpp"
#include "base/settings.hpp"
#include "halyard/device.hpp"
#include "rules/caps.hpp"

namespace halyard::webgpu {

struct GroupContent;
struct LayoutContent;
struct ModuleContent;
struct PipelineContent;
struct SamplerContent;
struct StageContent;

/// What a device's objects need of it.
class Context : public Object {
 public:
  /// Runs `body`, and reports any failure, with `call` and the subject in front of its message.
  /// Returns whether it succeeded. The caller must hold no lock.
  bool guard(std::string_view call, const Object& subject, const auto& body) {
    try {
      body();
      return true;
    } catch (...) {
      report(current_failure(), call, subject);
      return false;
    }
  }

  /// Gives an error to this thread's innermost scope that takes it, or else to the program's
  /// callback. A lost device reports nothing.
  void report(Failure failure, std::string_view call, const Object& subject);

  void push_error_scope(Cause filter);
  /// The first error that the scope took. Fails if this thread has no scope.
  std::optional<Failure> pop_error_scope();

  bool is_lost() const { return lost_; }
  void require_alive() const;

  const halyard::Device native;
  const Caps caps;
  const Settings settings;
  /// Empty unless a trace is being taken.
  const Profiler profiler;

  // Equal descriptors share one of these. They are plain data and native handles, so they keep
  // neither the device nor a resource's memory alive.
  Interner<const LayoutContent> layouts{1024};
  Interner<const SamplerContent> samplers{256};
  Interner<GroupContent> bind_groups{16384};
  Interner<const ModuleContent> modules{512};
  Interner<const StageContent> stages{1024};
  Interner<const PipelineContent> pipelines{2048};

 protected:
  Context(std::string_view label, halyard::Device device, Caps its_caps, Settings its_settings);

  /// Returns false if it was lost already.
  bool mark_lost() { return !lost_.exchange(true); }
  void forget_contents();

 private:
  struct ErrorScope {
    Cause filter;
    std::optional<Failure> first{};
  };

  virtual void on_uncaptured(const Failure& failure) = 0;
  virtual void on_lost(const std::string& message) = 0;

  std::atomic<bool> lost_ = false;
  std::mutex scopes_mutex_;
  std::unordered_map<std::thread::id, std::vector<ErrorScope>> scopes_;
};

/// What stands for an object when command buffers are compared. Objects with equal names are
/// interchangeable in any command: the same rules hold, and the same work is done.
struct Name {
  std::uint64_t id = 0;
  std::uint64_t part = 0;

  bool operator==(const Name&) const = default;
};

/// An object that a device created.
class Child : public Object {
 public:
  Child(Kind its_kind, Context& its_device, std::string_view label)
      : Object(its_kind, label), device(&its_device) {}

  const Ref<Context> device;
  bool valid = false;  ///< Its creation succeeded.
  Name name;
  /// Its index in the stream that last added it, which saves that stream a search.
  std::atomic<std::uint32_t> last_index = 0;
};

/// A buffer, a texture or a query set. The queue's lock guards these fields.
class Resource : public Child {
 public:
  Resource(Kind its_kind, Context& its_device, std::string_view label)
      : Child(its_kind, its_device, label) {
    name.id = unique_id();
  }

  /// Cached bind groups and Programs may keep its handle, but must not keep its memory.
  virtual void free_memory() const = 0;

  bool destroyed = false;
  bool needs_zeros = false;  ///< Its contents are undefined, and nothing has used them yet.
};

/// Fails unless `object` is a valid object of `device`.
template <class T>
T& usable(const Context& device, T* object, std::string_view what) {
  require(required(object, what).valid, "{} is invalid, as its creation failed", *object);
  require(object->device.get() == &device, "{} belongs to another device", *object);
  return *object;
}

/// Makes an object from a descriptor. If that fails, the object is invalid.
template <class T, class Descriptor>
Ref<T> create(Context& device, const Descriptor* descriptor, const auto&... more) {
  Ref<T> object = Ref<T>::make(device, label_of(descriptor));
  object->valid = device.guard("creating", *object, [&] {
    object->create(required(descriptor, "the descriptor"), more...);
  });
  return object;
}

}  // namespace halyard::webgpu
