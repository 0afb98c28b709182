#include "runtime/rules/specialisation.hpp"

#include <algorithm>
#include <bit>
#include <functional>

#include "runtime/handles/failure.hpp"
#include "runtime/handles/internals.hpp"
#include "runtime/rules/limit_rules.hpp"
#include "runtime/rules/matrix_rules.hpp"

namespace halyard::detail {
namespace {

std::string name_of(const ConstantInfo& constant) {
  if (constant.name.empty()) return join({"id ", constant.id});
  return join({"\"", constant.name, "\" (id ", constant.id, ")"});
}

bool answers_to(const ConstantInfo& constant, const Constant::Key& key) {
  if (const auto* id = std::get_if<std::uint32_t>(&Internals::value(key))) {
    return constant.id == *id;
  }
  return !constant.name.empty() && constant.name == std::get<std::string>(Internals::value(key));
}

bool answers_to(const OverrideInfo& info, const Constant::Key& key) {
  const auto* id = std::get_if<std::uint32_t>(&Internals::value(key));
  return id != nullptr ? info.id == *id : info.name == std::get<std::string>(Internals::value(key));
}

/// An override can be given only the value that it was packed with.
Result<> check_override(const OverrideInfo& info, const Scalar& value) {
  const Name name{"override", info.name};
  const auto bits = value.to_bits(info.type);
  if (!bits) return fail({name}, bits.error());
  if (info.value && Scalar(*info.value).to_bits(info.type).value_or(~*bits) == *bits) return {};
  return fail(
      ErrorCode::invalid_argument,
      {name,
       " was fixed when the bundle was packed; give the value to pack, or use the WGSL source"});
}

Result<> check_declared(std::span<const EntryPoint* const> entries, const Constant& given) {
  const Constant::Key& key = given.key;
  bool declared = false;
  for (const EntryPoint* entry : entries) {
    for (const ConstantInfo& constant : entry->constants) declared |= answers_to(constant, key);
    for (const OverrideInfo& info : entry->overrides) {
      if (!answers_to(info, key)) continue;
      HALYARD_TRY(check_override(info, given.value));
      declared = true;
    }
  }
  if (declared) return {};
  std::vector<std::string> all;
  const auto add = [&](std::string name) {
    if (std::ranges::count(all, name) == 0) all.push_back(std::move(name));
  };
  for (const EntryPoint* entry : entries) {
    for (const ConstantInfo& constant : entry->constants) add(name_of(constant));
    for (const OverrideInfo& info : entry->overrides) add('"' + info.name + '"');
  }
  const auto* name = std::get_if<std::string>(&Internals::value(key));
  const auto* id = std::get_if<std::uint32_t>(&Internals::value(key));
  return fail(ErrorCode::not_found,
              {"it has no constant ", id != nullptr ? join({"with id ", *id}) : '"' + *name + '"',
               "; its constants are: ", listed(all, std::identity())});
}

/// Defaults are stated too: GLSL can declare one id twice, as a group size and as a named constant,
/// with a different default each time.
Result<Constants> constants_for(const EntryPoint& entry, std::span<const Constant> given) {
  Constants constants;
  constants.reserve(entry.constants.size());
  for (const ConstantInfo& declared : entry.constants) {
    constants.push_back({declared.id, size_of(declared.type), declared.default_bits});
  }
  std::vector<bool> seen(constants.size());
  for (const Constant& constant : given) {
    const auto found = std::ranges::find_if(
        entry.constants, [&](const ConstantInfo& it) { return answers_to(it, constant.key); });
    if (found == entry.constants.end()) continue;
    const auto index = static_cast<std::size_t>(found - entry.constants.begin());
    if (seen[index]) {
      return fail(ErrorCode::invalid_argument, {"constant ", name_of(*found), " is given twice"});
    }
    seen[index] = true;
    const auto bits = constant.value.to_bits(found->type);
    if (!bits) return fail({"constant ", name_of(*found)}, bits.error());
    constants[index].bits = *bits;
  }
  return constants;
}

/// No device states a limit, and drivers crash on far more. This is the most that CUDA allows.
constexpr std::uint32_t kMaxPrivateMemory = 512 << 10;

/// An entry point's sizes under one set of constants.
class Sizes {
 public:
  Sizes(const EntryPoint& entry, const Constants& constants)
      : entry_(entry), values_(values_of(constants)) {}

  /// From 1 to `most`; what is over that is taken for a negative number.
  Result<std::uint32_t> positive(const Size& size, std::string_view what,
                                 std::uint32_t most = INT32_MAX) const {
    const auto value = bundle::evaluate(size, values_);
    if (value && *value != 0 && *value <= most) return *value;
    return fail(ErrorCode::invalid_argument,
                {what, causes({&size, 1}), " is ",
                 value ? std::to_string(static_cast<std::int32_t>(*value))
                       : "undefined, by a division or a shift",
                 "; it must be at least 1"});
  }

  /// The sum of the terms, up to `most`.
  Result<std::uint32_t> memory(std::span<const MemoryTerm> terms, std::string_view what,
                               std::string_view limit, std::uint32_t most) const {
    std::uint64_t sum = 0;
    std::vector<Size> lengths;
    for (const MemoryTerm& term : terms) {
      std::uint64_t bytes = product(term.bytes, 1);
      for (const Size& length : term.lengths) {
        const auto value = positive(lengths.emplace_back(length), "an array's length");
        HALYARD_TRY(value);
        bytes = product(bytes, *value);
      }
      sum = std::min(sum + bytes, kHuge);
    }
    if (sum <= most) return static_cast<std::uint32_t>(sum);
    return fail(ErrorCode::limit_exceeded,
                {what, causes(lengths), " is ", sum, ", over ", limit, " of ", most});
  }

 private:
  /// Such as `, from constant "n" (id 0),`.
  std::string causes(std::span<const Size> sizes) const {
    std::string text;
    for (const ConstantInfo& constant : entry_.constants) {
      const auto names_it = [&](const Size& size) {
        return std::ranges::count(size.steps, SizeStep{SizeOp::constant, constant.id}) != 0;
      };
      if (std::ranges::any_of(sizes, names_it)) {
        text += join({text.empty() ? ", from" : " and", " constant ", name_of(constant)});
      }
    }
    return text.empty() ? text : text + ",";
  }

  const EntryPoint& entry_;
  std::vector<bundle::ConstantValue> values_;
};

Result<> check_arrays(const EntryPoint& entry, const Sizes& sizes) {
  for (const Size& length : entry.array_lengths) {
    HALYARD_TRY(sizes.positive(length, "an array's length"));
  }
  HALYARD_TRY(sizes.memory(entry.private_memory, "the size of each invocation's arrays",
                           "Halyard's limit", kMaxPrivateMemory));
  return {};
}

/// Whether a kernel gets subgroups of that size without asking for them.
bool is_given_anyway(std::uint32_t size, const Variant& variant, const Limits& limits) {
  return size == limits.default_subgroup_size &&
         (limits.min_subgroup_size == limits.max_subgroup_size ||
          std::ranges::count(variant.capabilities, capability::spirv_1_6) == 0);
}

/// What to require of the backend, or zero.
Result<std::uint32_t> subgroup_size_for(std::uint32_t size, std::uint64_t invocations,
                                        const Variant& variant, const DeviceInfo& device) {
  const Limits& limits = device.limits;
  const bool has_control = device.has(capability::subgroup_size_control);
  if (size == 0 || (!has_control && is_given_anyway(size, variant, limits))) return 0;
  if (!std::has_single_bit(size)) {
    return fail(ErrorCode::invalid_argument, {"subgroup size ", size, " is not a power of two"});
  }
  if (size < limits.min_subgroup_size || size > limits.max_subgroup_size) {
    return fail(
        ErrorCode::limit_exceeded,
        {"subgroup size ", size, " is outside the device's min_subgroup_size and ",
         "max_subgroup_size, ", limits.min_subgroup_size, " to ", limits.max_subgroup_size});
  }
  if (!has_control) {
    return fail(ErrorCode::unsupported,
                {"subgroup size ", size, " needs ", capability::subgroup_size_control,
                 "; without that, the device promises only its default_subgroup_size, ",
                 limits.default_subgroup_size, ", and only to SPIR-V before 1.6"});
  }
  HALYARD_TRY(check_limit("its number of subgroups in a group", (invocations + size - 1) / size,
                          "max_subgroups_per_group", limits.max_subgroups_per_group));
  return size;
}

}  // namespace

Result<std::vector<Constants>> convert_constants(std::span<const EntryPoint* const> entries,
                                                 std::span<const Constant> given) {
  for (const Constant& constant : given) HALYARD_TRY(check_declared(entries, constant));
  std::vector<Constants> all;
  for (const EntryPoint* entry : entries) {
    auto constants = constants_for(*entry, given);
    HALYARD_TRY(constants);
    all.push_back(std::move(*constants));
  }
  return all;
}

std::vector<bundle::ConstantValue> values_of(const Constants& constants) {
  std::vector<bundle::ConstantValue> values;
  values.reserve(constants.size());
  for (const HalyardConstant& constant : constants) {
    values.push_back({constant.id, static_cast<std::uint32_t>(constant.bits)});
  }
  return values;
}

Result<Workgroup> specialise(const EntryPoint& entry, const Variant& variant,
                             const Constants& constants, std::uint32_t subgroup_size,
                             const DeviceInfo& device) {
  const Limits& limits = device.limits;
  const Sizes sizes(entry, constants);
  Workgroup group;
  std::uint64_t invocations = 1;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const std::string what = std::string("its group size in ") + "xyz"[axis];
    const auto size = sizes.positive(entry.group_size[axis], what, UINT32_MAX);
    HALYARD_TRY(size);
    HALYARD_TRY(check_limit(what, *size, "max_group_size", limits.max_group_size[axis]));
    group.size[axis] = *size;
    invocations = product(invocations, *size);
  }
  const bool meshes = entry.stage == Stage::task || entry.stage == Stage::mesh;
  HALYARD_TRY(check_limit("its number of invocations in a group", invocations,
                          meshes ? "max_mesh_invocations" : "max_group_invocations",
                          meshes ? limits.max_mesh_invocations : limits.max_group_invocations));
  HALYARD_TRY(check_arrays(entry, sizes));
  const auto shared =
      sizes.memory(entry.workgroup_memory, "the size of its workgroup memory",
                   meshes ? "the device's max_mesh_memory" : "the device's max_workgroup_memory",
                   meshes ? limits.max_mesh_memory : limits.max_workgroup_memory);
  HALYARD_TRY(shared);
  group.memory = *shared;
  const auto payload = sizes.memory(entry.task_payload, "the size of its task payload",
                                    "the device's max_task_payload", limits.max_task_payload);
  HALYARD_TRY(payload);
  if (meshes) {
    HALYARD_TRY(check_limit("the size of its workgroup memory and task payload",
                            std::uint64_t{*shared} + *payload, "max_mesh_memory",
                            limits.max_mesh_memory));
  }

  const auto required = subgroup_size_for(subgroup_size, invocations, variant, device);
  HALYARD_TRY(required);
  group.subgroup_size = *required;
  // A kernel that names a size counts on every lane being there too.
  group.full_subgroups =
      uses_matrices(variant) || (subgroup_size != 0 && group.size[0] % subgroup_size == 0);
  return group;
}

}  // namespace halyard::detail
