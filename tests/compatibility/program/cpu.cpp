// A function of the program's as a kernel.
#include <halyard/cpu.hpp>
#include <halyard/cpu_kernel.hpp>

#include "checks.hpp"

HALYARD_CPU_KERNEL void scale_on_cpu(const HalyardCpuDispatch* dispatch, std::uint64_t first,
                                     std::uint64_t end, void* /*scratch*/) {
  namespace cpu = halyard::cpu;
  const auto source = cpu::binding<const std::uint32_t>(dispatch, 0);
  const auto target = cpu::binding<std::uint32_t>(dispatch, 1);
  for (std::uint64_t group = first; group < end; ++group) {
    const std::uint32_t start = cpu::group_id(dispatch, group)[0] * dispatch->group_size[0];
    for (std::uint32_t i = start; i < start + dispatch->group_size[0]; ++i) {
      target[i] = (source[i] * cpu::push<std::uint32_t>(dispatch)) +
                  cpu::constant<std::uint32_t>(dispatch, 0);
    }
  }
}

namespace compatibility {

void use_cpu() {
  using namespace halyard;
  const Device device =
      must(open_device({.name = "cpu", .backends = {.options = {{"cpu.threads", "1"}}}}));
  const EntryPoint stated{
      .bindings = {{.access = Access::read}, {.access = Access::write, .binding = 1}},
      .push_size = 4,
      .constants = {{.name = "offset", .type = ScalarType::uint32}},
      .group_size = {4},
      .variants = {cpu::variant_of(scale_on_cpu)}};
  const Kernel kernel = must(device.create_kernel({.constants = {{"offset", 1}}, .raw = stated}));
  check(tripled_by(device, kernel) == Words{4, 7, 10, 13});

  // The thread that waits may have done the work.
  const WorkerStatistics worker = must(device.workers()).at(0);
  check(worker.groups <= 1 && worker.steals + worker.wake_ups < 1000);
  check(worker.busy_nanoseconds + worker.idle_nanoseconds < 3'600'000'000'000);
}

}  // namespace compatibility
