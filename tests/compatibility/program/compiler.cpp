// Packing shaders, and what bundles say of them.
#include <halyard/compiler.hpp>

#include "checks.hpp"

namespace compatibility {
namespace {

using namespace halyard;

void check_kernel_interface(const EntryPoint& it) {
  check(it.name == "scale" && it.stage == Stage::compute && it.push_size == 4);
  check(it.bindings.at(0) == BindingInfo{.names = {"source", "items", "Source"},
                                         .kind = BindingKind::storage_buffer,
                                         .access = Access::read,
                                         .set = 0,
                                         .binding = 0,
                                         .min_size = 0,
                                         .array_size = 0,
                                         .dimension = Dimension::d2,
                                         .numeric = Numeric::floating,
                                         .multisampled = false,
                                         .compares = false,
                                         .format = Format::none});
  check(it.push_members.at(0) ==
        PushMember{.name = "factor", .type = ScalarType::uint32, .offsets = {0}});
  check(it.constants.at(1) ==
        ConstantInfo{.name = "offset", .id = 1, .type = ScalarType::uint32, .default_bits = 0});
  check(it.group_size[0].steps.at(0) == SizeStep{.op = SizeOp::constant, .value = 0});
  check(it.group_size[1] == Size(1) && it.group_size[2].fixed == 1 && it.array_lengths.empty());
  check(it.workgroup_memory.empty() && it.private_memory.empty() && it.task_payload.empty());
  check(!it.uses_addresses && it.max_vertices + it.max_primitives == 0);

  const Variant& variant = it.variants.back();
  check(variant.name == "default" && variant.format == "spirv" && variant.native == nullptr);
  const BindingSite& site = variant.binding_sites.at(0);
  check(site.index < 2 && site.set_word != site.binding_word);
  check(4 * std::size_t{site.set_word} < variant.code.size());
}

void check_stored_bundle(const Bundle& bundle) {
  check(bundle.entry_points().size() == 3 && fails(bundle.find("absent"), ErrorCode::not_found));
  const EntryPoint& scale = *must(bundle.find("scale"));
  check_kernel_interface(scale);
  check(scale.timed_variants.size() == 1);
  const EntryPoint& place = *must(bundle.find("place"));
  const EntryPoint& tint = *must(bundle.find("tint"));
  check(place.inputs.at(0) == Varying{.name = "position",
                                      .location = 0,
                                      .type = ScalarType::float32,
                                      .components = 2,
                                      .first_component = 0});
  check(place.outputs == tint.inputs && !place.writes_point_size);
  check(tint.sampler_pairs.at(0) == SamplerPair{.texture = 0, .sampler = 1});
}

compiler::PackDesc all_to_pack(const Setting& setting) {
  using namespace compiler;
  const EntryPoint stated{.name = "stated",
                          .group_size = {64},
                          .workgroup_memory = {MemoryTerm{.bytes = 4, .lengths = {}}}};
  return {.sources = {Source{.path = "scale.comp", .contents = "nonsense"}},
          .defines = {Define{.name = "UNUSED", .value = "1"}},
          .include_directories = {setting.stored},
          .wgsl = WgslOptions{.bounds_checks = true,
                              .zero_workgroup_memory = true,
                              .overrides = std::vector<Override>{}},
          .payloads = {Payload{.source = {"scale.acme", "code"},
                               .format = "acme",
                               .entry = "scale",
                               .symbol = "go",
                               .capabilities = {"acme-2"},
                               .entry_point = {}},
                       {.source = {"stated.acme", "code"}, .format = "acme"}},
          .cache_directory = setting.scratch / "sources",
          .cache_size = 1 << 20,
          .cpu = CpuOptions{.flags = {}, .link_flags = {}},
          .cuda = CudaOptions{.architectures = {}, .flags = {}},
          .interfaces = {stated},
          .timed_variants = false,
          .glsl_es = false};
}

}  // namespace

void use_compiler(const Setting& setting) {
  check_stored_bundle(setting.shaders);
  check(compiler::language_of("a.WGSL") == compiler::Language::wgsl);
  check(compiler::holds_only_kernels(compiler::language_of("a.cu")));

  compiler::PackDesc desc = all_to_pack(setting);
  check(fails(compiler::pack(desc), ErrorCode::invalid_shader));
  desc.sources = {{setting.stored / "scale.comp"}};
  const compiler::Packed packed = must(compiler::pack(desc));
  check(packed.dependencies.at(0) == desc.sources[0].path && !packed.cache_error);
  check(packed.cache_hits == 0 && must(compiler::pack(desc)).cache_hits == 1);

  const Bundle bundle = must(Bundle::from_memory(packed.bytes));
  check(must(bundle.find("stated"))->group_size[0] == 64);
  const Kernel kernel = must(setting.device.create_kernel({.bundle = bundle, .entry = "scale"}));
  check_kernel_interface(kernel.entry_point());
  const VariantChoice::PassedOver& acme = kernel.choice().passed_over.at(0);
  check(acme.variant == "scale.acme" && acme.missing.at(0) == "format acme");
  check(tripled_by(setting.device, kernel) == Words{3, 6, 9, 12});

  const Bundle reflected = must(Bundle::from_bytes(must(compiler::reflect(kernel.variant().code))));
  check(must(reflected.find("main"))->bindings == kernel.entry_point().bindings);
}

}  // namespace compatibility
