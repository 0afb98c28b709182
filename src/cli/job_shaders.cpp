#include "job_shaders.hpp"

#include <fmt/ranges.h>

#include <algorithm>

#include "cache_folders.hpp"
#include "failure.hpp"
#include "halyard/capability.hpp"
#include "halyard/compiler.hpp"
#include "interface_file.hpp"
#include "interface_names.hpp"
#include "job_reader.hpp"
#include "spelling.hpp"

namespace halyard::cli {
namespace {

namespace fs = std::filesystem;
using compiler::Language;
using compiler::language_of;

bool needs_compiling(const compiler::Source& source) {
  constexpr std::array kReady{Language::bundle, Language::shared_object, Language::ptx,
                              Language::cubin};
  return std::ranges::count(kReady, language_of(source.path)) == 0;
}

/// Adds what was compiled and what was cached to the counts in `shader`.
std::vector<std::byte> pack_counting(const compiler::PackDesc& desc, std::string_view place,
                                     PackedShader& shader) {
  auto packed = must(compiler::pack(desc), place);
  warn_of_cache_error(packed);
  shader.sources += std::ranges::count_if(desc.sources, needs_compiling);
  shader.cache_hits += packed.cache_hits;
  return std::move(packed.bytes);
}

}  // namespace

JobShader JobReader::read_shader(const Node& node) const {
  JobShader shader{.name = node.key(), .place = node.place()};
  if (node.is_list()) {
    for (const Node& item : node.items()) shader.files.push_back(read_path(item));
    if (shader.files.empty()) node.fail("the list is empty");
  } else {
    shader.files = {read_path(node)};
  }
  const auto earlier = std::ranges::find(job_.shaders, shader.files, &JobShader::files);
  if (earlier != job_.shaders.end()) {
    shader.packed = earlier->packed;
    shader.bytes = earlier->bytes;
    return shader;
  }
  if (shader.files.size() == 1 && language_of(shader.files[0]) == Language::bundle) {
    shader.packed.bundle = must(Bundle::from_file(shader.files[0]), shader.place);
    return shader;
  }

  compiler::PackDesc desc{.cache_directory = job_.source_cache};
  for (const fs::path& file : shader.files) {
    if (!compiler::holds_only_kernels(language_of(file))) {
      add_source(desc, file);
      continue;
    }
    // It may go unread on this device, but a wrong name is a mistake on all of them.
    std::error_code ignored;
    if (!fs::is_regular_file(file, ignored)) node.fail(file.string() + ": no such file");
  }
  if (desc.sources.empty() && desc.interfaces.empty()) {
    node.fail(
        "C++ and CUDA kernels state no interface; list them with a shader, a bundle or an "
        R"(interface file that does, as in ["scale.comp", "scale.cpp"])");
  }
  std::vector<std::byte> bytes = pack_counting(desc, shader.place, shader.packed);
  shader.bytes.assign(reinterpret_cast<const char*>(bytes.data()), bytes.size());
  shader.packed.bundle = must(Bundle::from_bytes(std::move(bytes)), shader.place);
  return shader;
}

JobStage JobReader::read_stage(const Node& command, const Node& shader_name, const Node* entry,
                               Stage stage) const {
  const std::size_t index = look_up(shader_name, "shader", shader_names_);
  const auto entries = job_.shaders[index].packed.bundle.entry_points();
  std::vector<std::string_view> names;
  const EntryPoint* last = nullptr;
  for (const EntryPoint& each : entries) {
    if (each.stage != stage) continue;
    if (entry && each.name == entry->string()) return {index, &each};
    names.push_back(each.name);
    last = &each;
  }
  const auto refuse_stage = [&](const Node& name) {
    name.fail(fmt::format("{:?} is not a {} shader", name.string(), name_of(stage)));
  };
  if (entry && std::ranges::count(entries, entry->string(), &EntryPoint::name) != 0) {
    refuse_stage(*entry);
  }
  if (names.empty()) refuse_stage(shader_name);
  // Packing renames "main" after its file, but that is still its name in the source.
  if (names.size() == 1 && (!entry || entry->string() == "main")) return {index, last};
  if (entry) entry->fail(unknown_name("entry point", entry->string(), names));
  command.fail(fmt::format(R"(shader {:?} has {} {} entry points; choose one with "entry": {:?})",
                           shader_name.string(), names.size(), name_of(stage),
                           fmt::join(names, ", ")));
}

PackedShader pack_for(const JobShader& shader, const DeviceInfo& device,
                      const fs::path& source_cache) {
  compiler::PackDesc desc{.cache_directory = source_cache, .glsl_es = takes_glsl_es(device)};
  for (const fs::path& file : shader.files) {
    if (can_run(device, file)) desc.sources.push_back({.path = file});
  }
  PackedShader packed = shader.packed;
  if (desc.sources.empty() && !desc.glsl_es) return packed;
  desc.sources.push_back(shader.bytes.empty() ? compiler::Source{shader.files[0]}
                                              : compiler::Source{"interfaces.hyb", shader.bytes});
  packed.bundle = must(Bundle::from_bytes(pack_counting(desc, shader.place, packed)), shader.place);
  return packed;
}

bool takes_glsl_es(const DeviceInfo& device) {
  return std::ranges::count(device.shader_formats, "glsl-es") != 0;
}

bool can_run(const DeviceInfo& device, const fs::path& file) {
  const auto takes = [&](std::string_view format) {
    return std::ranges::count(device.shader_formats, format) != 0;
  };
  switch (language_of(file)) {
    case Language::cpp:
    case Language::shared_object:
      // Such a device is opened only by name, which is the user's consent to run the job's code.
      return device.has(capability::host_code) && (takes("elf-x86_64") || takes("elf-aarch64"));
    case Language::cuda:
    case Language::ptx: return takes("ptx");
    case Language::cubin: return takes("cubin");
    default: return false;
  }
}

}  // namespace halyard::cli
