#pragma once

#include <cuda.h>

#include <string>

#include "failure.hpp"

namespace halyard::cuda {

/// The driver's library, initialised. It is never unloaded, as it keeps threads and exit handlers.
class Library {
 public:
  /// Throws HALYARD_UNAVAILABLE unless it is a driver that is new enough, and starts.
  explicit Library(std::string path);

  /// Such as "12.4".
  const std::string& version() const { return version_; }
  /// Throws HALYARD_UNAVAILABLE if there is no such symbol.
  void* find(const char* symbol) const;
  /// In the driver's words, with the call and the error's name.
  std::string describe(CUresult result, const char* call) const;

 private:
  std::string path_;
  void* handle_;
  decltype(&cuGetErrorName) error_name_ = nullptr;
  decltype(&cuGetErrorString) error_string_ = nullptr;
  std::string version_;
};

template <class Signature>
class Function;

/// One of the driver's functions. Calling it throws a Failure if it fails.
template <class... Parameters>
class Function<CUresult(Parameters...)> {
 public:
  Function(const Library& library, const char* symbol)
      : unchecked(reinterpret_cast<decltype(unchecked)>(library.find(symbol))),
        library_(library),
        symbol_(symbol) {}

  void operator()(Parameters... arguments) const { check(unchecked(arguments...)); }
  void check(CUresult result) const {
    if (result != CUDA_SUCCESS) throw Failure(status_of(result), describe(result));
  }
  std::string describe(CUresult result) const { return library_.describe(result, symbol_); }

  CUresult (*const unchecked)(Parameters...);

 private:
  const Library& library_;
  const char* symbol_;
};

// cuda.h renames a function whose signature or structs have changed: cuMemAlloc is cuMemAlloc_v2.
// The type and the symbol both come from that expansion, so they cannot disagree.
#define HALYARD_CUDA_SYMBOL(expanded) #expanded
#define HALYARD_CUDA_LOOKUP(function) library, HALYARD_CUDA_SYMBOL(function)
// NOLINTBEGIN(bugprone-macro-parentheses): the argument names a member
#define HALYARD_CUDA_FUNCTION(name) \
  Function<decltype(cu##name)> name { HALYARD_CUDA_LOOKUP(cu##name) }
// NOLINTEND(bugprone-macro-parentheses)

/// All that the backend calls.
struct Functions {
  const Library& library;

  HALYARD_CUDA_FUNCTION(DeviceGetCount);
  HALYARD_CUDA_FUNCTION(DeviceGet);
  HALYARD_CUDA_FUNCTION(DeviceGetName);
  HALYARD_CUDA_FUNCTION(DeviceGetAttribute);
  HALYARD_CUDA_FUNCTION(DeviceTotalMem);
  HALYARD_CUDA_FUNCTION(DevicePrimaryCtxRetain);
  HALYARD_CUDA_FUNCTION(DevicePrimaryCtxRelease);
  HALYARD_CUDA_FUNCTION(CtxPushCurrent);
  HALYARD_CUDA_FUNCTION(CtxPopCurrent);

  HALYARD_CUDA_FUNCTION(MemGetInfo);
  HALYARD_CUDA_FUNCTION(MemAlloc);
  HALYARD_CUDA_FUNCTION(MemFree);
  HALYARD_CUDA_FUNCTION(MemHostAlloc);
  HALYARD_CUDA_FUNCTION(MemFreeHost);

  HALYARD_CUDA_FUNCTION(ModuleLoadDataEx);
  HALYARD_CUDA_FUNCTION(ModuleUnload);
  HALYARD_CUDA_FUNCTION(ModuleGetFunction);
  HALYARD_CUDA_FUNCTION(FuncGetAttribute);
  HALYARD_CUDA_FUNCTION(FuncSetAttribute);
  HALYARD_CUDA_FUNCTION(FuncGetParamInfo);

  HALYARD_CUDA_FUNCTION(StreamCreate);
  HALYARD_CUDA_FUNCTION(StreamDestroy);
  HALYARD_CUDA_FUNCTION(StreamSynchronize);
  HALYARD_CUDA_FUNCTION(StreamWaitEvent);
  HALYARD_CUDA_FUNCTION(EventCreate);
  HALYARD_CUDA_FUNCTION(EventDestroy);
  HALYARD_CUDA_FUNCTION(EventRecord);
  HALYARD_CUDA_FUNCTION(EventQuery);
  HALYARD_CUDA_FUNCTION(EventElapsedTime);
  HALYARD_CUDA_FUNCTION(LaunchKernel);
  HALYARD_CUDA_FUNCTION(MemcpyAsync);
  HALYARD_CUDA_FUNCTION(MemsetD32Async);

  HALYARD_CUDA_FUNCTION(GraphCreate);
  HALYARD_CUDA_FUNCTION(GraphDestroy);
  HALYARD_CUDA_FUNCTION(GraphAddKernelNode);
  HALYARD_CUDA_FUNCTION(GraphAddEmptyNode);
  HALYARD_CUDA_FUNCTION(GraphAddEventRecordNode);
  HALYARD_CUDA_FUNCTION(GraphInstantiateWithFlags);
  HALYARD_CUDA_FUNCTION(GraphExecDestroy);
  HALYARD_CUDA_FUNCTION(GraphExecKernelNodeSetParams);
  HALYARD_CUDA_FUNCTION(GraphLaunch);
};

}  // namespace halyard::cuda
