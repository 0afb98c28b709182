#pragma once

#pragma GCC visibility push(default)
#include <cuda.h>
#pragma GCC visibility pop

#include <memory>
#include <random>
#include <source_location>

#include "fake.hpp"
#include "threads.hpp"

/// What the parts of the fake driver share. One lock, taken by `call`, guards all of it.
namespace halyard::fake {

/// What a call needs, and how it can fail.
enum class Kind : std::uint8_t {
  global,   ///< Needs no context.
  context,  ///< Needs the primary context to be current, and returns its sticky error.
  release,  ///< The same, but it does its work even so, and is never sabotaged.
};

CUresult call(Kind kind, const std::function<CUresult()>& body,
              std::source_location where = std::source_location::current());

template <class T>
CUresult answer(T* out, std::type_identity_t<T> value) {
  *out = std::move(value);
  return CUDA_SUCCESS;
}

/// Never destroyed: a device may still be open while the process exits.
template <class T>
T& immortal() {
  static T& it = *new T;
  return it;
}

struct Object {
  virtual ~Object() = default;
};

struct State {
  int references = 0;  ///< To the primary context.
  CUresult sticky = CUDA_SUCCESS;
  std::map<const void*, std::shared_ptr<Object>> objects;
  std::minstd_rand random;
};

State& state();

template <class T>
CUresult create(T** out) {
  const auto made = std::make_shared<T>();
  state().objects[made.get()] = made;
  *out = made.get();
  return CUDA_SUCCESS;
}

template <class T>
T& alive(T* handle) {
  const auto found = state().objects.find(handle);
  require(found != state().objects.end() && dynamic_cast<T*>(found->second.get()) != nullptr,
          "a handle must be alive");
  return *handle;
}

template <class T>
CUresult destroy(T* handle) {
  state().objects.erase(&alive(handle));
  return CUDA_SUCCESS;
}

/// Whether the bytes are device memory, and not pinned. They must lie in one allocation.
bool is_device_memory(CUdeviceptr address, std::size_t size);
/// Device memory can be touched only while this is on.
void expose_device_memory(bool on);
/// Runs all work on all streams, as a call that synchronises the context does.
void synchronise();

/// A launch that has been checked, with a copy of its arguments.
struct Launch {
  explicit Launch(const CUDA_KERNEL_NODE_PARAMS& params);
  void run() const;

  CUfunction function;
  std::string name;
  Shape shape;
  std::vector<std::string> arguments;
};

}  // namespace halyard::fake
