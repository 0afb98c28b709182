#include "cli/shaders/interface_json.hpp"

#include "cli/console/json_text.hpp"
#include "halyard/names.hpp"

namespace halyard::cli {
namespace {

Json describe(const Size& size) {
  if (size.steps.empty()) return size.fixed;
  Json steps = Json::array();
  for (const auto& [op, value] : size.steps) {
    if (op == SizeOp::constant) {
      steps.push_back({{"constant", value}});
    } else {
      steps.push_back(op == SizeOp::number ? Json(value) : Json(to_string(op)));
    }
  }
  return steps;
}

Json describe(const MemoryTerm& term) {
  if (term.lengths.empty()) return term.bytes;
  Json lengths = Json::array();
  for (const Size& length : term.lengths) lengths.push_back(describe(length));
  return {{"bytes", term.bytes}, {"lengths", lengths}};
}

Json describe(const Varying& varying) {
  Json json{{"name", varying.name},
            {"location", varying.location},
            {"type", to_string(varying.type)},
            {"components", varying.components},
            {"first_component", varying.first_component}};
  if (varying.second_source) json["second_source"] = true;
  return json;
}

Json describe(const BlockField& field) {
  Json repeats = Json::array();
  for (const auto& [stride, count] : field.repeats) {
    repeats.push_back({{"stride", stride}, {"count", count}});
  }
  return {{"type", to_string(field.type)}, {"offset", field.offset}, {"repeats", repeats}};
}

Json describe(const PushMember& member) {
  return {{"name", member.name}, {"type", to_string(member.type)}, {"offsets", member.offsets}};
}

Json describe(const BindingInfo& binding) {
  Json json{{"names", binding.names},
            {"kind", to_string(binding.kind)},
            {"access", to_string(binding.access)},
            {"set", binding.set},
            {"binding", binding.binding}};
  if (!is_buffer(binding.kind) || binding.array_size != 0) json["array_size"] = binding.array_size;
  if (!binding.array_length.steps.empty()) json["array_length"] = describe(binding.array_length);
  if (is_buffer(binding.kind)) {
    json["min_size"] = binding.min_size;
    json["fields"] = Json::array();
    for (const BlockField& field : binding.block.fields) json["fields"].push_back(describe(field));
    json["reinterpreted"] = binding.block.reinterpreted;
    json["packed"] = binding.block.packed;
    for (const PushMember& member : binding.members) json["members"].push_back(describe(member));
    return json;
  }
  json["compares"] = binding.compares;
  if (binding.kind == BindingKind::sampler) return json;
  json["dimension"] = to_string(binding.dimension);
  json["numeric"] = to_string(binding.numeric);
  json["multisampled"] = binding.multisampled;
  json["format"] = to_string(binding.format);
  return json;
}

Json describe(const SamplerPair& pair) {
  return {{"texture", pair.texture}, {"sampler", pair.sampler}};
}

Json describe(const OverrideInfo& info) {
  Json json{{"name", info.name}, {"type", to_string(info.type)}, {"missing", info.missing}};
  if (info.id) json["id"] = *info.id;
  if (info.value) json["value"] = *info.value;
  return json;
}

Json describe(const ConstantInfo& constant) {
  return {{"name", constant.name},
          {"id", constant.id},
          {"type", to_string(constant.type)},
          {"default_bits", constant.default_bits}};
}

Json describe(const MatrixUse& use) {
  Json types = Json::array();
  for (const MatrixType& type : use.types) {
    types.push_back({{"role", to_string(type.role)},
                     {"component", to_string(type.component)},
                     {"rows", describe(type.rows)},
                     {"columns", describe(type.columns)},
                     {"scope", describe(type.scope)}});
  }
  return {{"types", types}, {"saturates", use.saturates}};
}

Json describe(const Variant& variant) {
  Json json{{"name", variant.name},
            {"format", variant.format},
            {"size", variant.code.size()},
            {"symbol", variant.symbol},
            {"capabilities", variant.capabilities}};
  if (variant.prints) json["prints"] = true;
  for (const MatrixUse& use : variant.matrices) json["matrices"].push_back(describe(use));
  return json;
}

template <class Items>
Json describe_all(const Items& items) {
  Json list = Json::array();
  for (const auto& item : items) list.push_back(describe(item));
  return list;
}

Json to_json(const EntryPoint& entry) {
  Json json{{"name", entry.name},
            {"stage", to_string(entry.stage)},
            {"bindings", describe_all(entry.bindings)},
            {"push_size", entry.push_size},
            {"push_members", describe_all(entry.push_members)},
            {"constants", describe_all(entry.constants)},
            {"group_size", describe_all(entry.group_size)},
            {"array_lengths", describe_all(entry.array_lengths)},
            {"workgroup_memory", describe_all(entry.workgroup_memory)},
            {"private_memory", describe_all(entry.private_memory)},
            {"task_payload", describe_all(entry.task_payload)},
            {"inputs", describe_all(entry.inputs)},
            {"outputs", describe_all(entry.outputs)},
            {"sampler_pairs", describe_all(entry.sampler_pairs)},
            {"writes_point_size", entry.writes_point_size},
            {"max_vertices", entry.max_vertices},
            {"max_primitives", entry.max_primitives},
            {"uses_addresses", entry.uses_addresses},
            {"variants", describe_all(entry.variants)},
            {"timed_variants", describe_all(entry.timed_variants)}};
  if (!entry.overrides.empty()) json["overrides"] = describe_all(entry.overrides);
  if (entry.writes_depth) json["writes_depth"] = true;
  return json;
}

}  // namespace

std::string interface_json(std::span<const EntryPoint> entry_points) {
  Json list = Json::array();
  for (const EntryPoint& entry : entry_points) list.push_back(to_json(entry));
  return to_text(Json{{"entry_points", list}});
}

}  // namespace halyard::cli
