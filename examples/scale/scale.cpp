// scale.comp for the CPU, which takes its interface from that file.
#include <algorithm>

#include "halyard/cpu_kernel.hpp"

HALYARD_CPU_KERNEL void scale(const HalyardCpuDispatch* dispatch, std::uint64_t first,
                              std::uint64_t end, void* /*scratch*/) {
  const auto source = halyard::cpu::binding<const float>(dispatch, 0);
  const auto target = halyard::cpu::binding<float>(dispatch, 1);
  const float factor = halyard::cpu::push<float>(dispatch);
  const std::uint64_t width = dispatch->group_size[0];
  const auto stop = std::min<std::uint64_t>({end * width, source.size(), target.size()});
  for (std::uint64_t i = first * width; i < stop; ++i) target[i] = source[i] * factor;
}
