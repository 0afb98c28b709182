#include "kernel.hpp"

#include <algorithm>
#include <bit>
#include <cstring>
#include <string>

#include "device.hpp"

namespace halyard::cuda {

namespace {

struct Statistic {
  CUfunction_attribute attribute;
  const char* name;
  const char* description;
};

constexpr auto kStatistics = std::to_array<Statistic>({
    {CU_FUNC_ATTRIBUTE_NUM_REGS, "Registers", "Registers for each thread"},
    {CU_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES, "Local memory",
     "Bytes for each thread, for spills and its stack"},
    {CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES, "Static shared memory",
     "Bytes for each group, besides the entry point's workgroup memory"},
    {CU_FUNC_ATTRIBUTE_CONST_SIZE_BYTES, "Constant memory", "Bytes of the kernel's own constants"},
    {CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK, "Largest group",
     "The most threads that its registers and launch bounds allow"},
});

}  // namespace

using std::to_string;

static_assert(std::endian::native == std::endian::little, "a value's first bytes are its low ones");

Kernel::Kernel(const Device& device, const Module& module, const HalyardKernelDesc& desc)
    : function_(module.function(desc.symbol)),
      group_size_(std::to_array(desc.group_size)),
      shared_bytes_(desc.workgroup_memory),
      bindings_(desc.bindings.count) {
  find_parameters(device.context.cu);
  match_parameters(desc);
  fit_group(device);
}

/// The driver has no count of parameters: it refuses the index after the last.
void Kernel::find_parameters(const Functions& cu) {
  for (Parameter next;;) {
    const CUresult result =
        cu.FuncGetParamInfo.unchecked(function_, parameters_.size(), &next.offset, &next.size);
    if (result == CUDA_ERROR_INVALID_VALUE) return;
    cu.FuncGetParamInfo.check(result);
    parameters_.push_back(next);
    blank_.resize(std::max(blank_.size(), next.offset + next.size));
  }
}

void Kernel::match_parameters(const HalyardKernelDesc& desc) {
  const abi::Items<HalyardConstant> constants = desc.constants;
  const std::uint32_t first_constant = bindings_ + (desc.push_size != 0 ? 1 : 0);
  if (parameters_.size() > first_constant + constants.size()) {
    throw Failure(HALYARD_INVALID_SHADER,
                  "the kernel has " + to_string(parameters_.size()) +
                      " parameters, but its interface supplies " + to_string(bindings_) +
                      " for bindings, " + to_string(first_constant - bindings_) +
                      " for push constants and " + to_string(constants.size()) + " for constants");
  }

  for (std::uint32_t index = 0; index < parameters_.size(); ++index) {
    const std::size_t size = parameters_[index].size;
    const auto mismatch = [&](const std::string& wanted) {
      return Failure(HALYARD_INVALID_SHADER, "the kernel's parameter " + to_string(index) +
                                                 " has " + to_string(size) +
                                                 " bytes, but stands for " + wanted);
    };
    if (index < bindings_) {
      if (size != 8 && size != 16) throw mismatch("a binding: a pointer, or a pointer and a size");
    } else if (index < first_constant) {
      // The interface's size is rounded up to 4, and a struct's to its alignment.
      if (size + 3 < desc.push_size || size > (std::size_t{desc.push_size} + 15) / 16 * 16) {
        throw mismatch(to_string(desc.push_size) + " bytes of push constants");
      }
    } else {
      const HalyardConstant& constant = constants[index - first_constant];
      const bool is_bool = size == 1 && constant.bits <= 1;
      if (size != constant.size && !is_bool) {
        throw mismatch("the constant with id " + to_string(constant.id) + ", which has " +
                       to_string(constant.size));
      }
      set(blank_.data(), index, std::as_bytes(std::span(&constant.bits, 1)));
    }
  }
}

void Kernel::fit_group(const Device& device) const {
  const Functions& cu = device.context.cu;
  const auto attribute = [&](CUfunction_attribute which) -> std::uint32_t {
    int value = 0;
    cu.FuncGetAttribute(&value, which, function_);
    return value;
  };

  const std::uint32_t threads = group_size_[0] * group_size_[1] * group_size_[2];
  const std::uint32_t most = attribute(CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK);
  if (threads > most) {
    throw Failure(HALYARD_UNSUPPORTED,
                  "a group has " + to_string(threads) + " threads, but the kernel's " +
                      to_string(attribute(CU_FUNC_ATTRIBUTE_NUM_REGS)) +
                      " registers a thread, or its __launch_bounds__, allow " + to_string(most));
  }

  if (shared_bytes_ <= attribute(CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES)) return;
  const std::uint32_t fixed = attribute(CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES);
  const std::uint32_t limit = device.adapter.info().max_workgroup_memory;
  if (fixed + shared_bytes_ > limit) {
    throw Failure(HALYARD_UNSUPPORTED,
                  to_string(shared_bytes_) + " bytes of workgroup memory and the kernel's own " +
                      to_string(fixed) + " are over the device's " + to_string(limit));
  }
  // Kernels with other constants share the function, so all of them ask for the same: the most.
  cu.FuncSetAttribute(function_, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES,
                      static_cast<int>(limit - fixed));
}

void Kernel::list_statistics(const Functions& cu,
                             void (*receive)(void*, const HalyardCodeStatistic*),
                             void* context) const {
  for (const auto& [attribute, name, description] : kStatistics) {
    int value = 0;
    cu.FuncGetAttribute(&value, attribute, function_);
    const HalyardCodeStatistic statistic{sizeof(HalyardCodeStatistic), "kernel", name, description,
                                         static_cast<double>(value)};
    receive(context, &statistic);
  }
}

void Kernel::set(std::byte* arguments, std::size_t index, std::span<const std::byte> value) const {
  if (index >= parameters_.size()) return;
  const auto [offset, size] = parameters_[index];
  std::memcpy(arguments + offset, value.data(), std::min(size, value.size()));
}

void Kernel::set_binding(std::byte* arguments, std::uint32_t index, const Region& region) const {
  const std::array<std::uint64_t, 2> value{region.address, region.size};
  set(arguments, index, std::as_bytes(std::span(value)));
}

void Kernel::set_push(std::byte* arguments, std::span<const std::byte> push) const {
  if (!push.empty()) set(arguments, bindings_, push);
}

CUDA_KERNEL_NODE_PARAMS Kernel::launch(Groups groups, std::byte* arguments,
                                       std::vector<void*>& pointers) const {
  pointers.clear();
  for (const Parameter& parameter : parameters_) pointers.push_back(arguments + parameter.offset);
  return {.func = function_,
          .gridDimX = groups[0],
          .gridDimY = groups[1],
          .gridDimZ = groups[2],
          .blockDimX = group_size_[0],
          .blockDimY = group_size_[1],
          .blockDimZ = group_size_[2],
          .sharedMemBytes = shared_bytes_,
          .kernelParams = pointers.empty() ? nullptr : pointers.data()};
}

}  // namespace halyard::cuda
