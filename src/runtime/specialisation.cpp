#include "runtime/specialisation.hpp"

#include <algorithm>
#include <bit>

#include "plan/layout.hpp"
#include "runtime/failure.hpp"
#include "runtime/internals.hpp"

namespace halyard::detail {
namespace {

std::string name_of(const ConstantInfo& constant) {
  if (constant.name.empty()) return join({"id ", constant.id});
  return join({"\"", constant.name, "\" (id ", constant.id, ")"});
}

Result<const ConstantInfo*> find_constant(const EntryPoint& entry, const Constant::Key& key) {
  const auto* name = std::get_if<std::string>(&Internals::value(key));
  const auto* id = std::get_if<std::uint32_t>(&Internals::value(key));
  for (const ConstantInfo& constant : entry.constants) {
    if (id != nullptr ? constant.id == *id : !name->empty() && constant.name == *name) {
      return &constant;
    }
  }
  return fail(ErrorCode::not_found,
              {"it has no constant ", id != nullptr ? join({"with id ", *id}) : '"' + *name + '"',
               "; its constants are: ", listed(entry.constants, name_of)});
}

/// Defaults are stated too: GLSL can declare one id twice, as a group size and as a named constant,
/// with a different default each time.
Result<std::vector<HalyardConstant>> convert_constants(const EntryPoint& entry,
                                                       std::span<const Constant> given) {
  std::vector<HalyardConstant> constants;
  constants.reserve(entry.constants.size());
  for (const ConstantInfo& declared : entry.constants) {
    constants.push_back({declared.id, size_of(declared.type), declared.default_bits});
  }
  std::vector<bool> seen(constants.size());
  for (const auto& [key, value] : given) {
    const auto found = find_constant(entry, key);
    HALYARD_TRY(found);
    const ConstantInfo& declared = **found;
    const auto index = static_cast<std::size_t>(&declared - entry.constants.data());
    if (seen[index]) {
      return fail(ErrorCode::invalid_argument, {"constant ", name_of(declared), " is given twice"});
    }
    seen[index] = true;
    const auto bits = value.to_bits(declared.type);
    if (!bits) return fail({"constant ", name_of(declared)}, bits.error());
    constants[index].bits = *bits;
  }
  return constants;
}

/// Sizes stop here, far above any limit, so that sums and products of them cannot wrap.
constexpr std::uint64_t kHuge = std::uint64_t{1} << 48;

std::uint64_t product(std::uint64_t a, std::uint64_t b) {
  return b != 0 && a > kHuge / b ? kHuge : a * b;
}

std::uint64_t evaluate(const SizeTerm& term, std::span<const HalyardConstant> constants) {
  if (!term.constant_id) return product(term.scale, 1);
  // Reading a bundle has checked that the constant exists.
  return product(term.scale,
                 std::ranges::find(constants, *term.constant_id, &HalyardConstant::id)->bits);
}

Result<> check_limit(std::string_view what, std::uint64_t value, std::string_view limit,
                     std::uint64_t most) {
  if (value <= most) return {};
  return fail(ErrorCode::limit_exceeded,
              {what, " is ", value, ", over the device's ", limit, " of ", most});
}

Result<> check_interface(const EntryPoint& entry, const Limits& limits) {
  const plan::LayoutShape needs = plan::needs_of(entry);
  HALYARD_TRY(check_limit("its number of storage buffers", needs.storage_bindings,
                          "max_storage_bindings", limits.max_storage_bindings));
  HALYARD_TRY(check_limit("its number of uniform buffers", needs.uniform_bindings,
                          "max_uniform_bindings", limits.max_uniform_bindings));
  return check_limit("the size of its push constants", entry.push_size, "max_push_size",
                     limits.max_push_size);
}

Result<std::uint32_t> subgroup_size_for(std::uint32_t size, std::uint64_t invocations,
                                        const DeviceInfo& device) {
  const Limits& limits = device.limits;
  if (size == 0 || (size == limits.min_subgroup_size && size == limits.max_subgroup_size &&
                    !device.has(capability::subgroup_size_control))) {
    return 0;
  }
  if (!std::has_single_bit(size)) {
    return fail(ErrorCode::invalid_argument, {"subgroup size ", size, " is not a power of two"});
  }
  if (size < limits.min_subgroup_size || size > limits.max_subgroup_size) {
    return fail(
        ErrorCode::limit_exceeded,
        {"subgroup size ", size, " is outside the device's min_subgroup_size and ",
         "max_subgroup_size, ", limits.min_subgroup_size, " to ", limits.max_subgroup_size});
  }
  if (!device.has(capability::subgroup_size_control)) {
    return fail(ErrorCode::unsupported,
                {"subgroup size ", size, " needs ", capability::subgroup_size_control});
  }
  HALYARD_TRY(check_limit("its number of subgroups in a group", (invocations + size - 1) / size,
                          "max_subgroups_per_group", limits.max_subgroups_per_group));
  return size;
}

}  // namespace

Result<Specialisation> specialise(const EntryPoint& entry, const KernelDesc& desc,
                                  const DeviceInfo& device) {
  const auto constants = convert_constants(entry, desc.constants);
  HALYARD_TRY(constants);
  const Limits& limits = device.limits;
  HALYARD_TRY(check_interface(entry, limits));

  Specialisation result{.constants = *constants};
  std::uint64_t invocations = 1;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const std::uint64_t size = evaluate(entry.group_size[axis], *constants);
    const std::string what = std::string("its group size in ") + "xyz"[axis];
    if (size == 0) return fail(ErrorCode::invalid_argument, {what, " is 0"});
    HALYARD_TRY(check_limit(what, size, "max_group_size", limits.max_group_size[axis]));
    result.group_size[axis] = static_cast<std::uint32_t>(size);
    invocations = product(invocations, size);
  }
  HALYARD_TRY(check_limit("its number of invocations in a group", invocations,
                          "max_group_invocations", limits.max_group_invocations));

  std::uint64_t memory = 0;
  for (const SizeTerm& term : entry.workgroup_memory) {
    memory = std::min(memory + evaluate(term, *constants), kHuge);
  }
  HALYARD_TRY(check_limit("the size of its workgroup memory", memory, "max_workgroup_memory",
                          limits.max_workgroup_memory));

  const auto subgroup_size = subgroup_size_for(desc.subgroup_size, invocations, device);
  HALYARD_TRY(subgroup_size);
  result.subgroup_size = *subgroup_size;
  return result;
}

}  // namespace halyard::detail
