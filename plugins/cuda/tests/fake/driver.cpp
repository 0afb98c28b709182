// Devices, contexts and memory.
#include <sys/mman.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <cstring>
#include <mutex>

#include "state.hpp"

struct CUctx_st {};

namespace halyard::fake {
namespace {

struct Allocation {
  char* bytes;
  std::size_t size;
  bool on_device;
};

CUctx_st primary;
CUctx_st foreign;
// Plain data, which still works in the destructors that run at exit.
thread_local std::array<CUcontext, 8> context_stack;
thread_local std::size_t context_depth = 0;

auto& allocations() { return immortal<std::map<CUdeviceptr, Allocation>>(); }

CUresult allocate(CUdeviceptr* out, std::size_t size, bool on_device) {
  require(size != 0, "an allocation must not be empty");
  if (on_device && size > controls().memory - controls().allocated) return CUDA_ERROR_OUT_OF_MEMORY;
  void* bytes = mmap(nullptr, size, PROT_READ | PROT_WRITE,
                     MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (bytes == MAP_FAILED) return CUDA_ERROR_OUT_OF_MEMORY;
  std::memset(bytes, 0xCD, std::min<std::size_t>(size, 256 << 10));  // New memory is not zero.
  if (on_device) {
    mprotect(bytes, size, PROT_NONE);
    controls().allocated += size;
  }
  *out = reinterpret_cast<CUdeviceptr>(bytes);
  allocations()[*out] = {static_cast<char*>(bytes), size, on_device};
  return CUDA_SUCCESS;
}

CUresult deallocate(CUdeviceptr address, bool on_device) {
  const auto found = allocations().find(address);
  require(found != allocations().end() && found->second.on_device == on_device,
          "memory must be freed once, by the counterpart of the call that allocated it");
  synchronise();
  munmap(found->second.bytes, found->second.size);
  if (on_device) controls().allocated -= found->second.size;
  allocations().erase(found);
  return CUDA_SUCCESS;
}

/// An H100's, but for the number of multiprocessors.
int attribute(CUdevice_attribute which) {
  switch (which) {
    case CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR: return controls().architecture / 10;
    case CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR: return controls().architecture % 10;
    case CU_DEVICE_ATTRIBUTE_COMPUTE_MODE: return CU_COMPUTEMODE_DEFAULT;
    case CU_DEVICE_ATTRIBUTE_INTEGRATED: return 0;
    case CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_X:
    case CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Y:
    case CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK: return kMaxThreads;
    case CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Z: return 64;
    case CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_X: return 0x7fffffff;
    case CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_Y:
    case CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_Z: return 65535;
    case CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN: return kMaxShared;
    case CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT:
    case CU_DEVICE_ATTRIBUTE_UNIFIED_ADDRESSING: return 1;
    case CU_DEVICE_ATTRIBUTE_WARP_SIZE: return kWarpSize;
    default: broken("the fake has no such attribute");
  }
}

}  // namespace

Controls& controls() { return immortal<Controls>(); }
State& state() { return immortal<State>(); }
CUcontext foreign_context() { return &foreign; }

CUresult call(Kind kind, const std::function<CUresult()>& body, std::source_location where) {
  const std::scoped_lock lock(immortal<std::mutex>());
  std::string_view name = where.function_name();
  name.remove_prefix(name.find(" cu") + 1);
  name = name.substr(0, name.find_first_of("_("));
  ++controls().calls[std::string(name)];
  require(name == "cuInit" || name == "cuDriverGetVersion" || controls().calls.contains("cuInit"),
          "cuInit must come first");

  if (kind != Kind::global) {
    require(
        context_depth > 0 && context_stack[context_depth - 1] == &primary && state().references > 0,
        "the device's context must be current");
    if (kind == Kind::context && state().sticky != CUDA_SUCCESS) return state().sticky;
  }
  if (kind != Kind::release && controls().sabotage) {
    if (const auto result = controls().sabotage(name)) return *result;
  }
  const CUresult result = body();
  return kind != Kind::global && state().sticky != CUDA_SUCCESS ? state().sticky : result;
}

bool is_device_memory(CUdeviceptr address, std::size_t size) {
  const auto after = allocations().upper_bound(address);
  require(after != allocations().begin(), "a range must lie in an allocation");
  const auto& [start, allocation] = *std::prev(after);
  require(address + size <= start + allocation.size, "a range must lie in one allocation");
  return allocation.on_device;
}

void expose_device_memory(bool on) {
  for (const auto& [start, it] : allocations()) {
    if (it.on_device) mprotect(it.bytes, it.size, on ? PROT_READ | PROT_WRITE : PROT_NONE);
  }
}

}  // namespace halyard::fake

using namespace halyard::fake;

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
CUresult cuGetErrorName(CUresult error, const char** out) {
  thread_local std::string name;
  name = "CUDA_ERROR_" + std::to_string(error);
  return answer(out, name.c_str());
}
CUresult cuGetErrorString(CUresult /*error*/, const char** out) {
  return answer(out, "the fake driver failed");
}
CUresult cuDriverGetVersion(int* out) {
  return call(Kind::global, [&] { return answer(out, controls().version); });
}
CUresult cuInit(unsigned /*flags*/) {
  return call(Kind::global,
              [] { return controls().devices == 0 ? CUDA_ERROR_NO_DEVICE : CUDA_SUCCESS; });
}

CUresult cuDeviceGetCount(int* out) {
  return call(Kind::global, [&] { return answer(out, controls().devices); });
}
CUresult cuDeviceGet(CUdevice* out, int ordinal) {
  return call(Kind::global, [&] { return answer(out, ordinal); });
}
CUresult cuDeviceGetName(char* out, int size, CUdevice /*device*/) {
  (void)std::snprintf(out, size, "Fake CUDA device (not a GPU)");
  return CUDA_SUCCESS;
}
CUresult cuDeviceGetAttribute(int* out, CUdevice_attribute which, CUdevice /*device*/) {
  return call(Kind::global, [&] { return answer(out, attribute(which)); });
}
CUresult cuDeviceTotalMem(std::size_t* out, CUdevice /*device*/) {
  return call(Kind::global, [&] { return answer(out, controls().memory); });
}

CUresult cuDevicePrimaryCtxRetain(CUcontext* out, CUdevice /*device*/) {
  return call(Kind::global, [&] {
    ++state().references;
    return answer(out, &primary);
  });
}
CUresult cuDevicePrimaryCtxRelease(CUdevice /*device*/) {
  const std::scoped_lock lock(immortal<std::mutex>());
  require(state().references > 0, "a context must be released no more often than retained");
  if (--state().references > 0) return CUDA_SUCCESS;
  require(state().objects.empty() && allocations().empty(), "nothing may outlive its context");
  state().sticky = CUDA_SUCCESS;
  return CUDA_SUCCESS;
}
CUresult cuCtxPushCurrent(CUcontext context) {
  require(context == &primary || context == &foreign, "only a context can be pushed");
  require(context_depth < context_stack.size(), "a context that is pushed must be popped");
  context_stack[context_depth++] = context;
  return CUDA_SUCCESS;
}
CUresult cuCtxPopCurrent(CUcontext* out) {
  require(context_depth > 0, "a context must be pushed before it is popped");
  return answer(out, context_stack[--context_depth]);
}

CUresult cuMemGetInfo(std::size_t* free, std::size_t* total) {
  return call(Kind::context, [&] {
    *total = controls().memory;
    return answer(free, *total - controls().allocated);
  });
}
CUresult cuMemAlloc(CUdeviceptr* out, std::size_t size) {
  return call(Kind::context, [&] { return allocate(out, size, true); });
}
CUresult cuMemFree(CUdeviceptr address) {
  return call(Kind::release, [&] { return deallocate(address, true); });
}
CUresult cuMemHostAlloc(void** out, std::size_t size, unsigned flags) {
  return call(Kind::context, [&] {
    require(flags == CU_MEMHOSTALLOC_DEVICEMAP, "kernels need mapped memory with one address");
    CUdeviceptr address = 0;
    const CUresult result = allocate(&address, size, false);
    return result == CUDA_SUCCESS ? answer(out, allocations().at(address).bytes) : result;
  });
}
CUresult cuMemFreeHost(void* bytes) {
  return call(Kind::release,
              [&] { return deallocate(reinterpret_cast<CUdeviceptr>(bytes), false); });
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
