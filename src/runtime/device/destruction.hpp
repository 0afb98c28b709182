#pragma once

#include <atomic>
#include <cstdint>
#include <list>
#include <memory>
#include <mutex>
#include <vector>

#include "runtime/handles/failure.hpp"
#include "runtime/handles/process_bound.hpp"

/// Freeing a buffer's or texture's memory while handles to it remain.
namespace halyard::detail {

/// Set when any of the resources that it watches is destroyed.
using DestructionFlag = std::atomic<bool>;

/// A buffer or a texture. Its backend's handle keeps its value once it is destroyed, so a Graph
/// can copy it at any time. It may reach the backend only after `check_not_destroyed`, under a Pin.
class Destroyable {
 public:
  Destroyable() = default;
  Destroyable(const Destroyable&) = delete;
  Destroyable& operator=(const Destroyable&) = delete;
  virtual ~Destroyable() = default;

  virtual Name name() const = 0;
  bool is_destroyed() const { return destroyed_; }
  Result<> check_not_destroyed() const;

  /// Keeps the memory until `let_go`, unless it is destroyed already. For the host's mappings.
  void hold() { ++holders_; }
  void let_go() noexcept;

 protected:
  bool is_freed() const { return freed_; }

 private:
  friend class Destruction;

  /// Retires the backend's objects. It is called at most once.
  virtual void free_memory() noexcept = 0;

  std::atomic<bool> destroyed_ = false;
  std::atomic<bool> freed_ = false;
  std::atomic<std::uint32_t> holders_ = 1;                ///< Destruction has the first.
  std::vector<std::weak_ptr<DestructionFlag>> watchers_;  ///< Under Destruction's mutex.
};

/// Destroys one device's resources. Any thread may call it, and it never waits.
class Destruction {
 public:
  /// Spans a call that checks resources and then gives them to the backend. What is destroyed
  /// meanwhile is retired only afterwards, and so outlasts whatever the call has submitted.
  class Pin {
   public:
    explicit Pin(Destruction& owner);
    Pin(const Pin&) = delete;
    Pin& operator=(const Pin&) = delete;
    ~Pin();

   private:
    friend class Destruction;

    Destruction& owner_;
    std::uint64_t began_after_ = 0;  ///< So many destructions.
    Pin* older_ = nullptr;
    Pin* newer_ = nullptr;
  };

  void destroy(std::shared_ptr<Destroyable> resource);
  /// Has `flag` set once the resource is destroyed, so that its holder need not look at each.
  void watch(Destroyable& resource, const std::shared_ptr<DestructionFlag>& flag);
  /// While this is false, no resource needs checking.
  bool has_happened() const { return destroyed_ > 0; }
  std::uint64_t count() const { return destroyed_; }

 private:
  struct Condemned {
    std::shared_ptr<Destroyable> resource;
    std::uint64_t number = 0;
  };

  const HomeProcess home_{};
  std::mutex mutex_;
  std::atomic<std::uint64_t> destroyed_ = 0;
  Pin* newest_ = nullptr;
  std::list<Condemned> condemned_;  ///< Waiting for older pins, in order.
};

}  // namespace halyard::detail
