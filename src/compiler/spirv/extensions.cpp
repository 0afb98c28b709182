#include "compiler/spirv/extensions.hpp"

#include <algorithm>
#include <array>

#include <fmt/format.h>

#include "compiler/spirv/editor.hpp"
#include "halyard/capability.hpp"

namespace halyard::compiler::spirv {
namespace {

struct ExtensionRow {
  std::string_view extension;
  std::string_view capability{};
};

constexpr std::string_view kAddresses = "SPV_KHR_physical_storage_buffer";
/// The same in all but name, and not part of Vulkan 1.2.
constexpr std::string_view kOldAddresses = "SPV_EXT_physical_storage_buffer";
/// Only non-semantic instructions may use it.
constexpr std::string_view kForwardReferences = "SPV_KHR_relaxed_extended_instruction";

constexpr auto kExtensionRows = std::to_array<ExtensionRow>({
    {"SPV_EXT_descriptor_indexing"},
    {"SPV_EXT_shader_viewport_index_layer"},
    {"SPV_KHR_16bit_storage"},
    {"SPV_KHR_8bit_storage"},
    {"SPV_KHR_device_group"},
    {"SPV_KHR_float_controls"},
    {"SPV_KHR_multiview"},
    {kAddresses},
    {"SPV_KHR_shader_draw_parameters"},
    {"SPV_KHR_storage_buffer_storage_class"},
    {"SPV_KHR_variable_pointers"},
    {"SPV_KHR_vulkan_memory_model"},

    {"SPV_EXT_demote_to_helper_invocation", capability::demote_to_helper},
    {"SPV_EXT_mesh_shader", capability::mesh_shader},
    {"SPV_EXT_shader_atomic_float_add", capability::float32_atomic_add},
    {"SPV_EXT_shader_atomic_float16_add", capability::float16_atomic_add},
    {"SPV_EXT_shader_atomic_float_min_max", capability::float32_atomic_min_max},
    {"SPV_KHR_cooperative_matrix", capability::cooperative_matrix},
    {"SPV_KHR_fragment_shader_barycentric", capability::barycentrics},
    {"SPV_KHR_integer_dot_product", capability::packed_dot},
    {"SPV_KHR_shader_clock", capability::shader_clock},
});

constexpr auto kNonSemantic = std::to_array<std::string_view>(
    {"SPV_KHR_non_semantic_info", "SPV_GOOGLE_decorate_string", "SPV_GOOGLE_hlsl_functionality1",
     "SPV_GOOGLE_user_type", kForwardReferences});

Result<Binary> edit_declarations(const Binary& binary) {
  const Module module(binary);
  Editor editor(module);
  editor.remove_extension(kForwardReferences);
  if (module.declares(kOldAddresses)) {
    editor.remove_extension(kOldAddresses);
    editor.add_extension(kAddresses);
  }
  return editor.finish();
}

}  // namespace

Edited shed_extensions(const Module& module) {
  const Binary& binary = module.binary();
  const auto declared = [&](std::string_view name) { return module.declares(name); };
  if (std::ranges::any_of(kNonSemantic, declared)) {
    const auto stripped = strip_non_semantic(binary);
    return stripped ? edit_declarations(*stripped) : stripped;
  }
  if (declared(kOldAddresses)) return edit_declarations(binary);
  return std::nullopt;
}

std::string capability_for(std::string_view extension) {
  const auto* row = std::ranges::find(kExtensionRows, extension, &ExtensionRow::extension);
  return row == kExtensionRows.end() ? fmt::format("spirv-extension-{}", extension)
                                     : std::string(row->capability);
}

}  // namespace halyard::compiler::spirv
