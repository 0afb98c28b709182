#include <fmt/ranges.h>

#include <bit>

#include "cli/commands/commands.hpp"
#include "cli/console/failure.hpp"
#include "cli/console/terminal.hpp"
#include "cli/shaders/interface_json.hpp"
#include "halyard/bundle.hpp"
#include "halyard/compiler.hpp"
#include "halyard/names.hpp"
#include "halyard/profile_report.hpp"
#include "job/formats/array_type.hpp"
#include "job/input/input_file.hpp"
#include "job/input/input_limits.hpp"

namespace halyard::cli {
namespace {

/// By its contents, since SPIR-V files go by many endings.
Bundle open(const std::string& file) {
  const std::string contents = InputFile(file).read_rest(kMaxInspectedSize);
  const Bytes bytes = bytes_of(contents);
  if (contents.starts_with("\x03\x02\x23\x07") || contents.starts_with("\x07\x23\x02\x03")) {
    return must(Bundle::from_bytes(must(compiler::reflect(bytes), file)), file);
  }
  if (!contents.starts_with("\x89HYB")) {
    throw bad_input("is neither a bundle nor SPIR-V; `halyard pack` makes a bundle of a source")
        .at(file);
  }
  return must(Bundle::from_bytes({bytes.begin(), bytes.end()}), file);
}

/// Such as `add(constant 0, 1)`.
std::string text_of(const Size& size) {
  if (size.steps.empty()) return fmt::to_string(size.fixed);
  std::vector<std::string> stack;
  for (const auto& [op, value] : size.steps) {
    if (op == SizeOp::number || op == SizeOp::constant) {
      stack.push_back(fmt::format("{}{}", op == SizeOp::constant ? "constant " : "", value));
      continue;
    }
    const auto operands = stack.end() - (op == SizeOp::select ? 3 : 2);
    *operands = fmt::format("{}({})", to_string(op), fmt::join(operands, stack.end(), ", "));
    stack.erase(operands + 1, stack.end());
  }
  return stack.front();
}

std::string text_of(const MemoryTerm& term) {
  std::string text = fmt::to_string(term.bytes);
  for (const Size& length : term.lengths) text += " * " + text_of(length);
  return text;
}

/// Such as `a: 16 x 8 float16`.
std::string text_of(const MatrixType& type) {
  return fmt::format("{}: {} x {} {}", to_string(type.role), text_of(type.rows),
                     text_of(type.columns), to_string(type.component));
}

template <class Items>
std::string sizes_text(const Items& items, std::string_view separator) {
  std::vector<std::string> parts;
  parts.reserve(items.size());
  for (const auto& item : items) parts.push_back(text_of(item));
  return fmt::to_string(fmt::join(parts, separator));
}

std::string default_text(const ConstantInfo& constant) {
  const std::uint64_t bits = constant.default_bits;
  switch (constant.type) {
    case ScalarType::boolean: return bits != 0 ? "true" : "false";
    case ScalarType::int8:
    case ScalarType::int16:
    case ScalarType::int32:
    case ScalarType::int64: {
      const std::uint32_t spare = 64 - 8 * size_of(constant.type);
      return fmt::to_string(static_cast<std::int64_t>(bits << spare) >> spare);
    }
    case ScalarType::float16: return fmt::format("bits {:#06x}", bits);
    case ScalarType::float32:
      return fmt::to_string(std::bit_cast<float>(static_cast<std::uint32_t>(bits)));
    case ScalarType::float64: return fmt::to_string(std::bit_cast<double>(bits));
    default: return fmt::to_string(bits);
  }
}

/// Such as "combined_texture[4], read, 2d-array, floating, compares".
std::string type_text(const BindingInfo& binding) {
  std::string text(to_string(binding.kind));
  if (binding.array_size == kUnsized) {
    text += binding.array_length.steps.empty() ? "[]" : "[specialised]";
  } else if (binding.array_size != 0) {
    text += fmt::format("[{}]", binding.array_size);
  }
  text +=
      fmt::format(", {}", binding.access == Access::none ? "unused" : to_string(binding.access));
  if (binding.min_size != 0) text += fmt::format(", at least {} bytes", binding.min_size);
  if (const auto types = types_in(binding.block); !types.empty()) {
    text += fmt::format(", of {}", fmt::join(types, " and "));
  }
  if (!is_buffer(binding.kind) && binding.kind != BindingKind::sampler) {
    text += fmt::format(
        ", {}, {}", to_string(binding.dimension),
        binding.format == Format::none ? to_string(binding.numeric) : to_string(binding.format));
  }
  if (binding.multisampled) text += ", multisampled";
  if (binding.compares) text += ", compares";
  return text;
}

void show(const EntryPoint& entry) {
  const auto row = [](std::string_view name, const std::string& text) {
    say(fmt::format("  {:<18}{}\n", name, printable(text)));
  };
  const auto named = [](const std::string& name) { return name.empty() ? "" : name + ": "; };

  say(fmt::format("{} ({})\n", printable(entry.name), to_string(entry.stage)));
  if (entry.stage != Stage::vertex && entry.stage != Stage::fragment) {
    row("group size", sizes_text(entry.group_size, ", "));
  }
  if (!entry.workgroup_memory.empty()) {
    row("workgroup memory", sizes_text(entry.workgroup_memory, " + ") + " bytes");
  }
  if (!entry.private_memory.empty()) {
    row("private arrays", sizes_text(entry.private_memory, " + ") + " bytes");
  }
  if (!entry.task_payload.empty()) {
    row("task payload", sizes_text(entry.task_payload, " + ") + " bytes");
  }
  if (!entry.array_lengths.empty()) row("array lengths", sizes_text(entry.array_lengths, ", "));
  if (entry.stage == Stage::mesh) {
    row("gives at most",
        fmt::format("{} vertices, {} primitives", entry.max_vertices, entry.max_primitives));
  }
  const auto varyings = [&](std::string_view noun, std::span<const Varying> list) {
    for (const Varying& each : list) {
      row(fmt::format("{} {}.{}", noun, each.location, each.first_component),
          fmt::format("{}{} x {}{}", named(each.name), to_string(each.type), each.components,
                      each.second_source ? ", the second source" : ""));
    }
  };
  varyings("input", entry.inputs);
  varyings("output", entry.outputs);
  if (entry.writes_point_size) row("point size", "written");
  for (const BindingInfo& binding : entry.bindings) {
    row(fmt::format("binding {}.{}", binding.set, binding.binding),
        named(fmt::to_string(fmt::join(binding.names, ", "))) + type_text(binding));
  }
  for (const PushMember& member : entry.push_members) {
    row("push", fmt::format("{}{} at {}", named(member.name), to_string(member.type),
                            fmt::join(member.offsets, ", ")));
  }
  for (const ConstantInfo& constant : entry.constants) {
    row(fmt::format("constant {}", constant.id),
        fmt::format("{}{} = {}", named(constant.name), to_string(constant.type),
                    default_text(constant)));
  }
  for (const OverrideInfo& it : entry.overrides) {
    row("override", fmt::format("{}{}{}", named(it.name), to_string(it.type),
                                it.missing ? ", which has no value"
                                : it.value ? fmt::format(" = {}", *it.value)
                                           : ""));
  }
  if (entry.uses_addresses) row("addresses", "reaches memory through buffer addresses");
  const auto variants = [&](std::string_view noun, std::span<const Variant> list) {
    for (const Variant& each : list) {
      row(noun, fmt::format("{}{}, {} bytes{}{}", named(each.name), each.format, each.code.size(),
                            each.capabilities.empty() ? "" : ", needs ",
                            fmt::join(each.capabilities, ", ")));
      for (const MatrixUse& use : each.matrices) {
        row("  matrices", sizes_text(use.types, ", ") + (use.saturates ? ", saturating" : ""));
      }
    }
  };
  variants("variant", entry.variants);
  variants("timed variant", entry.timed_variants);
}

}  // namespace

void inspect(const InspectOptions& options) {
  const Bundle bundle = open(options.file);
  if (options.json) return say(interface_json(bundle.entry_points()));
  for (const EntryPoint& entry : bundle.entry_points()) {
    if (&entry != bundle.entry_points().data()) say("\n");
    show(entry);
  }
}

}  // namespace halyard::cli
