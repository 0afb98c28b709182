#include "transfer.hpp"

#include <algorithm>

#include "device.hpp"

/// transfer.cu as a fat binary, which the build embeds.
extern "C" unsigned long long halyard_transfer_image[];

namespace halyard::cuda {
namespace {

constexpr std::uint32_t kGroupSize = 256;
constexpr std::uint64_t kBytesPerGroup = std::uint64_t{kGroupSize} * 16;
constexpr std::uint32_t kGroupsPerMultiprocessor = 8;  // As many as one can hold.

HalyardKernelDesc interface(const char* symbol, std::uint32_t ranges, std::uint32_t push_size) {
  return {.symbol = symbol,
          .bindings = {.count = ranges},
          .push_size = push_size,
          .group_size = {kGroupSize, 1, 1}};
}

}  // namespace

TransferKernels::TransferKernels(const Device& device)
    : module_(device.context, halyard_transfer_image),
      copy_(device, module_, interface("halyard_copy", 2, 0)),
      fill_(device, module_, interface("halyard_fill", 1, sizeof(std::uint32_t))),
      most_groups_(kGroupsPerMultiprocessor *
                   device.adapter.attribute(CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT)) {}

Kernel::Groups TransferKernels::groups_for(std::uint64_t size) const {
  const std::uint64_t groups = (size + kBytesPerGroup - 1) / kBytesPerGroup;
  return {static_cast<std::uint32_t>(std::clamp<std::uint64_t>(groups, 1, most_groups_)), 1, 1};
}

}  // namespace halyard::cuda
