#include "stress/step_kernel.hpp"

#include <algorithm>

#include "halyard/cpu.hpp"
#include "halyard/cpu_kernel.hpp"
#include "support/catalogue.hpp"

namespace halyard::test {
namespace {

void advance_on_host(const HalyardCpuDispatch* dispatch, std::uint64_t first, std::uint64_t end,
                     void* /*scratch*/) {
  const auto state = cpu::binding<std::uint32_t>(dispatch, 0);
  const std::uint64_t last = std::min<std::uint64_t>(end * kGroupSize, state.size());
  for (std::uint64_t i = first * kGroupSize; i < last; ++i) {
    state[i] = state[i] * 3 + cpu::push<std::uint32_t>(dispatch);
  }
}

}  // namespace

KernelDesc step_kernel(const Device& device, Build build) {
  if (!device.info().has(capability::host_code)) {
    return {.bundle = bundle_named("advance"), .build = build};
  }
  return {.raw = EntryPoint{.bindings = {{.access = Access::read_write}},
                            .push_size = sizeof(std::uint32_t),
                            .variants = {cpu::variant_of(advance_on_host)}}};
}

}  // namespace halyard::test
