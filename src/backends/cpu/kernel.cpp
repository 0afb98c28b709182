#include "backends/cpu/kernel.hpp"

#include <string>

#include "backends/cpu/objects.hpp"
#include "halyard/backend_array.hpp"
#include "halyard/backend_failure.hpp"
#include "os/processor.hpp"

namespace halyard::cpu {

Module::Module(const HalyardModuleDesc& desc)
    : function_(reinterpret_cast<HalyardCpuKernel>(desc.native)) {
  const bool is_library = desc.format == std::string_view(os::kNativeFormat);
  if (is_library == (function_ != nullptr)) {
    throw abi::Failure(
        HALYARD_INVALID_SHADER,
        std::string("the format ") + desc.format +
            (is_library ? " takes code, not a native object" : " takes a native object, not code"));
  }
  if (is_library) {
    library_.emplace(std::string_view(static_cast<const char*>(desc.code), desc.code_size));
  }
}

Kernel::Kernel(const HalyardKernelDesc& desc)
    : function(from_abi(desc.module).find(desc.symbol)),
      group_size(std::to_array(desc.group_size)) {
  for (const HalyardConstant& constant : abi::Items<HalyardConstant>(desc.constants)) {
    constants.push_back(constant.size < 8 ? constant.bits & ((1ULL << (8 * constant.size)) - 1)
                                          : constant.bits);
  }
}

}  // namespace halyard::cpu
