#pragma once

#include "functions.hpp"

namespace halyard::cuda {

/// A reference to a device's primary context, which the CUDA runtime and its libraries use too.
class Context {
 public:
  Context(const Functions& functions, CUdevice device) : cu(functions), device_(device) {
    cu.DevicePrimaryCtxRetain(&handle_, device);
  }
  Context(const Context&) = delete;
  Context& operator=(const Context&) = delete;
  ~Context() { cu.DevicePrimaryCtxRelease.unchecked(device_); }

  CUcontext handle() const { return handle_; }

  /// For destructors, which have nobody to tell. It fails only once the context is lost, or the
  /// process is exiting.
  template <class Handle>
  void release(const Function<CUresult(Handle)>& destroy, Handle object) const noexcept {
    if (cu.CtxPushCurrent.unchecked(handle_) != CUDA_SUCCESS) return;
    destroy.unchecked(object);
    pop();
  }

  const Functions& cu;

 private:
  friend class Current;

  void pop() const noexcept {
    CUcontext popped = nullptr;
    cu.CtxPopCurrent.unchecked(&popped);
  }

  CUdevice device_;
  CUcontext handle_ = nullptr;
};

/// Makes a context this thread's for a scope, and then puts the caller's back.
class Current {
 public:
  explicit Current(const Context& context) : context_(context) {
    context.cu.CtxPushCurrent(context.handle());
  }
  Current(const Current&) = delete;
  Current& operator=(const Current&) = delete;
  ~Current() { context_.pop(); }

 private:
  const Context& context_;
};

}  // namespace halyard::cuda
