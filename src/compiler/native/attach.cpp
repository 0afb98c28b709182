#include <algorithm>
#include <charconv>
#include <tuple>

#include <fmt/ranges.h>

#include "compiler/failure.hpp"
#include "compiler/native/code.hpp"

namespace halyard::compiler::native {
namespace {

/// One of the parameters that a CUDA kernel is launched with.
struct Parameter {
  std::string meaning;
  std::uint32_t size = 0;
  std::uint32_t other_size = 0;  ///< Of another way to declare it.
};

/// The size of a C++ struct with these members, which has padding after the last.
std::uint32_t padded_push_size(const EntryPoint& entry, bool with_vectors) {
  std::uint32_t alignment = 1;
  for (const PushMember& member : entry.push_members) {
    const auto count = static_cast<std::uint32_t>(member.offsets.size());
    const bool is_vector = with_vectors && (count == 2 || count == 4);
    alignment = std::clamp(size_of(member.type) * (is_vector ? count : 1), alignment, 16U);
  }
  return (entry.push_size + alignment - 1) / alignment * alignment;
}

std::vector<Parameter> parameters_of(const EntryPoint& entry) {
  std::vector<Parameter> parameters;
  parameters.reserve(entry.bindings.size() + 1 + entry.constants.size());
  for (const BindingInfo& binding : entry.bindings) {
    parameters.push_back({binding.names.empty() ? fmt::format("binding {}", parameters.size())
                                                : fmt::format("binding '{}'", binding.names[0]),
                          8, 16});
  }
  if (entry.push_size != 0) {
    parameters.push_back(
        {"the push constants", padded_push_size(entry, false), padded_push_size(entry, true)});
  }
  for (const ConstantInfo& constant : entry.constants) {
    const std::uint32_t size = size_of(constant.type);
    parameters.push_back({constant.name.empty() ? fmt::format("constant {}", constant.id)
                                                : fmt::format("constant '{}'", constant.name),
                          size, constant.type == ScalarType::boolean ? 1 : size});
  }
  return parameters;
}

Result<> check_parameters(const Kernel& kernel, const EntryPoint& entry) {
  const std::vector<Parameter> wanted = parameters_of(entry);
  const auto mismatch = [&](const std::string& cause) {
    std::vector<std::string_view> order(wanted.size());
    std::ranges::transform(wanted, order.begin(), &Parameter::meaning);
    if (order.empty()) order.emplace_back("nothing");
    return failure(ErrorCode::invalid_shader, "kernel '{}' {}; it is passed, in order: {}",
                   kernel.name, cause, fmt::join(order, ", "));
  };
  if (kernel.parameter_sizes.size() > wanted.size()) {
    return mismatch(fmt::format("has {} parameters, and its interface gives {}",
                                kernel.parameter_sizes.size(), wanted.size()));
  }
  for (std::size_t i = 0; i < kernel.parameter_sizes.size(); ++i) {
    const std::uint32_t given = kernel.parameter_sizes[i];
    const auto& [meaning, size, other_size] = wanted[i];
    if (given == size || given == other_size) continue;
    return mismatch(fmt::format("has {} bytes in parameter {}, which is for {} and takes {}{}",
                                given, i + 1, meaning, size,
                                other_size == size ? "" : fmt::format(" or {}", other_size)));
  }
  return {};
}

/// A cubin is preferred to PTX, which the driver has to compile, and a later target to an earlier.
auto preference_of(const Variant& variant) {
  const std::string& name = variant.name;
  int number = 0;
  const char* const last = name.data() + name.size();
  const char* const end = std::from_chars(name.data() + (name.find('_') + 1), last, number).ptr;
  return std::tuple(variant.format == "cubin", number, end != last);
}

Result<> attach(const Kernel& kernel, const Code& code, Bytes bytes, EntryPoint& entry) {
  if (entry.stage != Stage::compute) {
    return failure(ErrorCode::invalid_argument,
                   "'{}' is a kernel here, and its interface is not a compute shader's",
                   entry.name);
  }
  if (std::ranges::count(entry.variants, code.target, &Variant::name) != 0) {
    return failure(ErrorCode::invalid_argument, "entry point '{}' already has a variant for {}",
                   entry.name, code.target);
  }
  Variant variant{.name = code.target, .format = code.format, .code = bytes, .symbol = kernel.name};
  auto place = entry.variants.end();
  if (code.is_cuda()) {
    if (auto checked = check_parameters(kernel, entry); !checked) return checked;
    variant.capabilities = {code.target};
    place = std::ranges::find_if(entry.variants, [&](const Variant& other) {
      return (other.format == "ptx" || other.format == "cubin") &&
             preference_of(other) < preference_of(variant);
    });
  }
  entry.variants.insert(place, std::move(variant));
  return {};
}

std::unexpected<Error> no_interface(const Kernel& kernel, std::span<const EntryPoint> known) {
  std::string others;
  for (const EntryPoint& entry : known) {
    others += fmt::format("{}'{}'", others.empty() ? " (the sources define " : ", ", entry.name);
  }
  return failure(ErrorCode::not_found,
                 "kernel '{0}' has no interface{1}; pack it with a shader that has an entry point "
                 "of that name, such as {0}.comp, or with an interface file",
                 kernel.name, others.empty() ? "" : others + ')');
}

}  // namespace

Result<> attach_kernels(std::string_view bytes, std::vector<EntryPoint>& entry_points) {
  const auto code = bytes.starts_with("\177ELF") ? read_elf(bytes) : read_ptx(bytes);
  if (!code) return std::unexpected(code.error());
  if (code->kernels.empty()) {
    return failure(ErrorCode::invalid_shader, "it has no kernel; define one as {} void NAME(...)",
                   code->is_cuda() ? R"(extern "C" __global__)" : "HALYARD_CPU_KERNEL");
  }
  // Libraries such as CUB bring kernels of their own, which have C++ names.
  const auto is_mangled = [](const Kernel& kernel) { return kernel.name.starts_with("_Z"); };
  if (std::ranges::all_of(code->kernels, is_mangled)) {
    return failure(ErrorCode::invalid_shader,
                   R"(kernel '{}' has a C++ name; declare it extern "C" __global__)",
                   code->kernels.front().name);
  }
  for (const Kernel& kernel : code->kernels) {
    if (is_mangled(kernel)) continue;
    auto entry = std::ranges::find_if(entry_points, [&](const EntryPoint& each) {
      return each.name == kernel.name && each.stage == Stage::compute;
    });
    // One of another stage is refused below, with a better message than none at all gets.
    if (entry == entry_points.end()) {
      entry = std::ranges::find(entry_points, kernel.name, &EntryPoint::name);
    }
    if (entry == entry_points.end()) return no_interface(kernel, entry_points);
    if (auto attached = attach(kernel, *code, bytes_of(bytes), *entry); !attached) return attached;
  }
  return {};
}

}  // namespace halyard::compiler::native
