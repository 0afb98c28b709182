#include "adapter.hpp"

#include <array>
#include <set>

#include "halyard/backend_array.hpp"
#include "halyard/backend_profiling.h"

namespace halyard::cuda {
namespace {

constexpr std::uint32_t kOldestArchitecture = 70;
constexpr std::uint32_t kNvidia = 0x10de;
constexpr std::array kFormats{"cubin", "ptx"};

constexpr HalyardProfilingInfo kTiming{.struct_size = sizeof(HalyardProfilingInfo),
                                       .timing = HALYARD_TIMING_SPANS,
                                       .tick_ns = 1,
                                       .tick_bits = {64, 64}};

/// What every device that meets the floor has.
constexpr std::array kCapabilities{
    // Of the backend.
    "buffer-address", "code-statistics", "profiling", "transfer-queue",
    // Of the instruction set.
    "float16", "float64", "int8", "int16", "int64", "packed-dot", "packed-dot-accelerated",
    "storage8", "storage16", "subgroup-arithmetic", "subgroup-ballot", "subgroup-basic",
    "subgroup-shuffle", "subgroup-shuffle-relative", "subgroup-vote"};

/// The architectures of Tegra chips, such as Jetson's. Being integrated does not tell: GB10 is, and
/// runs desktop code.
bool is_tegra(std::uint32_t architecture) {
  return std::set<std::uint32_t>{53, 62, 72, 87, 88, 101, 110}.contains(architecture);
}

/// The targets whose code a device runs. PTX runs on every later device, and machine code on later
/// ones of its major version, as does all code for a family ("f"). "a" is for one device alone, and
/// a Tegra shares machine code with no other.
std::vector<std::string> targets_of(std::uint32_t device) {
  const std::set<std::uint32_t> known{50, 52, 53, 60, 61,  62,  70,  72,  75,  80,    86,
                                      87, 88, 89, 90, 100, 103, 110, 120, 121, device};
  std::vector<std::string> targets;
  for (const std::uint32_t target : known) {
    if (target > device) break;
    const std::string ptx = "compute_" + std::to_string(target);
    const std::string cubin = "sm_" + std::to_string(target);
    targets.push_back(ptx);
    if (target / 10 != device / 10) continue;
    if (target != device && (is_tegra(target) || is_tegra(device))) continue;
    targets.push_back(cubin);
    if (target >= 100) targets.insert(targets.end(), {ptx + "f", cubin + "f"});
    if (target >= 90 && target == device) targets.insert(targets.end(), {ptx + "a", cubin + "a"});
  }
  return targets;
}

}  // namespace

Adapter::Adapter(const Functions& cu, int ordinal)
    : cu_(cu),
      driver_("NVIDIA, CUDA " + cu.library.version()),
      capabilities_(kCapabilities.begin(), kCapabilities.end()) {
  cu.DeviceGet(&handle_, ordinal);
  std::array<char, 256> name{};
  cu.DeviceGetName(name.data(), name.size() - 1, handle_);
  name_ = name.data();
  std::size_t memory = 0;
  cu.DeviceTotalMem(&memory, handle_);
  targets_ = targets_of(architecture());
  for (const std::string& target : targets_) capabilities_.push_back(target.c_str());

  const bool integrated = attribute(CU_DEVICE_ATTRIBUTE_INTEGRATED) != 0;
  const std::uint32_t warp = attribute(CU_DEVICE_ATTRIBUTE_WARP_SIZE);
  const std::uint32_t threads = attribute(CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK);
  info_ = {.name = name_.c_str(),
           .vendor = "NVIDIA",
           .driver = driver_.c_str(),
           .vendor_id = kNvidia,
           .kind = integrated ? HALYARD_DEVICE_INTEGRATED_GPU : HALYARD_DEVICE_DISCRETE_GPU,
           .robustness = HALYARD_ROBUSTNESS_NONE,
           .plan_parts = HALYARD_PLAN_DEPENDENCIES,
           .rebinds = HALYARD_USAGE_STORAGE | HALYARD_USAGE_UNIFORM | HALYARD_USAGE_TRANSFER |
                      std::uint32_t{HALYARD_REBINDS_PUSH},
           .unified_memory = integrated,
           .memory_size = memory,
           .capabilities = abi::array_of(capabilities_),
           .shader_formats = abi::array_of(kFormats),
           .max_buffer_size = memory,
           .max_storage_range = memory,
           .max_uniform_range = memory,
           // Kernels load 16 bytes at a time, and a misaligned load loses the context.
           .storage_alignment = 16,
           .uniform_alignment = 16,
           // All of these fit in a kernel's 4,096 bytes of parameters, with room for constants.
           .max_storage_bindings = 128,
           .max_uniform_bindings = 64,
           .max_push_size = 256,
           .max_groups = {attribute(CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_X),
                          attribute(CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_Y),
                          attribute(CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_Z)},
           .max_group_size = {attribute(CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_X),
                              attribute(CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Y),
                              attribute(CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Z)},
           .max_group_invocations = threads,
           .max_workgroup_memory = attribute(CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN),
           .min_subgroup_size = warp,
           .max_subgroup_size = warp,
           .max_subgroups_per_group = threads / warp,
           .profiling = &kTiming};
}

std::uint32_t Adapter::attribute(CUdevice_attribute which) const {
  int value = 0;
  cu_.DeviceGetAttribute(&value, which, handle_);
  return value;
}

std::uint32_t Adapter::architecture() const {
  return (10 * attribute(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR)) +
         attribute(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR);
}

std::string Adapter::why_unusable() const {
  if (architecture() < kOldestArchitecture) return "has a compute capability below 7.0";
  if (attribute(CU_DEVICE_ATTRIBUTE_UNIFIED_ADDRESSING) == 0) return "lacks unified addressing";
  if (attribute(CU_DEVICE_ATTRIBUTE_COMPUTE_MODE) == CU_COMPUTEMODE_PROHIBITED) {
    return "is in the compute mode \"prohibited\"";
  }
  return {};
}

}  // namespace halyard::cuda
