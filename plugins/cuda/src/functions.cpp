#include "functions.hpp"

#include <halyard/os/shared_library.hpp>

#include <algorithm>
#include <utility>

namespace halyard::cuda {
namespace {

static_assert(CUDA_VERSION >= 12040, "cuFuncGetParamInfo is new in CUDA 12.4");

/// The transfer kernels also need a driver of the major version that compiled them.
constexpr int kOldestVersion = std::max(12040, CUDA_VERSION / 1000 * 1000);

std::string dotted(int version) {
  return std::to_string(version / 1000) + "." + std::to_string(version % 1000 / 10);
}

Failure unavailable(const std::string& why) { return {HALYARD_UNAVAILABLE, why}; }

}  // namespace

Library::Library(std::string path) : path_(std::move(path)) {
  const auto opened = os::open_library(path_);
  if (!opened) throw unavailable("the NVIDIA driver could not be loaded: " + opened.error());
  handle_ = *opened;
  error_name_ = reinterpret_cast<decltype(error_name_)>(find("cuGetErrorName"));
  error_string_ = reinterpret_cast<decltype(error_string_)>(find("cuGetErrorString"));

  const auto require = [](const auto& function, auto argument) {
    const CUresult result = function.unchecked(argument);
    if (result != CUDA_SUCCESS) throw unavailable(function.describe(result));
  };
  int version = 0;
  require(Function<decltype(cuDriverGetVersion)>(*this, "cuDriverGetVersion"), &version);
  version_ = dotted(version);
  if (version < kOldestVersion) {
    throw unavailable("the NVIDIA driver has CUDA " + version_ + ", and " + dotted(kOldestVersion) +
                      " or later is needed");
  }
  require(Function<decltype(cuInit)>(*this, "cuInit"), 0U);
}

void* Library::find(const char* symbol) const {
  void* address = os::find_symbol(handle_, symbol);
  if (address == nullptr) throw unavailable(path_ + " is not a CUDA driver: it has no " + symbol);
  return address;
}

std::string Library::describe(CUresult result, const char* call) const {
  const char* name = nullptr;
  const char* meaning = nullptr;
  const std::string returned = std::string(call) + " returned ";
  if (error_name_(result, &name) != CUDA_SUCCESS ||
      error_string_(result, &meaning) != CUDA_SUCCESS) {
    return returned + std::to_string(result);
  }
  return meaning + (" (" + returned + name + ")");
}

}  // namespace halyard::cuda
