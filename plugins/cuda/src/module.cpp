#include "module.hpp"

#include <array>
#include <halyard/os/elf_file.hpp>
#include <string>
#include <string_view>

namespace halyard::cuda {
namespace {

/// The copy has the NUL that PTX needs, and the alignment that a cubin does.
std::string image_of(const HalyardModuleDesc& desc) {
  if (desc.native != nullptr) {
    throw Failure(HALYARD_UNSUPPORTED,
                  "CUDA takes code, not a native module: a CUfunction dies with its CUmodule");
  }
  std::string code(static_cast<const char*>(desc.code), desc.code_size);
  // The driver is not told an image's size.
  if (os::ElfFile elf(code);
      std::string_view(desc.format) == "cubin" && !(elf.is_elf() && elf.is_whole())) {
    throw Failure(HALYARD_INVALID_SHADER, "the cubin is not a whole ELF file");
  }
  return code;
}

}  // namespace

Module::Module(const Context& context, const HalyardModuleDesc& desc)
    : Module(context, image_of(desc).c_str()) {}

Module::Module(const Context& context, const void* image) : cu_(context.cu) {
  std::array<char, 2048> log{};
  std::array options{CU_JIT_ERROR_LOG_BUFFER, CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES};
  // NOLINTNEXTLINE(performance-no-int-to-ptr): a number is passed in the pointer's place
  std::array<void*, 2> values{log.data(), reinterpret_cast<void*>(log.size() - 1)};
  CUmodule module = nullptr;
  const CUresult result =
      cu_.ModuleLoadDataEx.unchecked(&module, image, options.size(), options.data(), values.data());
  if (result != CUDA_SUCCESS) {
    std::string message = cu_.ModuleLoadDataEx.describe(result);
    if (result == CUDA_ERROR_UNSUPPORTED_PTX_VERSION) {
      message += "; the driver has CUDA " + cu_.library.version() +
                 ", so pack with an nvcc no newer than that, or pack a cubin";
    }
    if (log[0] != '\0') message += std::string(": ") + log.data();
    throw Failure(status_of(result), message);
  }
  handle_ = {module, {&context, &cu_.ModuleUnload}};
}

CUfunction Module::function(const char* symbol) const {
  CUfunction function = nullptr;
  const CUresult result = cu_.ModuleGetFunction.unchecked(&function, handle_.get(), symbol);
  if (result == CUDA_ERROR_NOT_FOUND) {
    throw Failure(HALYARD_INVALID_SHADER, std::string("the code has no kernel \"") + symbol +
                                              R"("; it must be extern "C" __global__)");
  }
  cu_.ModuleGetFunction.check(result);
  return function;
}

}  // namespace halyard::cuda
