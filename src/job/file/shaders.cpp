#include <fmt/ranges.h>

#include <algorithm>

#include "halyard/compiler.hpp"
#include "halyard/names.hpp"
#include "job/file/interface_file.hpp"
#include "job/file/reader.hpp"
#include "job/input/failure.hpp"
#include "job/input/spelling.hpp"

namespace halyard::jobs {

namespace fs = std::filesystem;

namespace {

/// Overrides are checked where a command gives them, or fails to.
compiler::PackDesc desc_for(const JobFile& job) {
  return {.wgsl = {.lenient_overrides = true}, .cache_directory = job.source_cache};
}

void pack_into(JobShader& shader, const compiler::PackDesc& desc) {
  std::vector<std::byte> bytes = pack_counting(desc, shader.place, shader.packed);
  shader.bytes =
      std::make_shared<std::string>(reinterpret_cast<const char*>(bytes.data()), bytes.size());
  shader.packed.bundle = must(Bundle::from_bytes(std::move(bytes)), shader.place);
}

}  // namespace

bool answers_to(const OverrideInfo& info, std::string_view key) {
  return key == info.name || (info.id && key == std::to_string(*info.id));
}

JobStage with_overrides(const JobFile& job, const JobStage& stage,
                        std::span<const JobConstant> constants) {
  const EntryPoint& entry = *stage.entry;
  compiler::PackDesc desc = desc_for(job);
  for (const JobConstant& it : constants) {
    const auto is_meant = [&](const OverrideInfo& info) { return answers_to(info, it.key); };
    if (std::ranges::any_of(entry.overrides, is_meant))
      desc.wgsl.overrides.push_back({it.key, it.number});
  }
  const JobShader& declared = job.shaders[stage.shader];
  if (desc.wgsl.overrides.empty() || !declared.bytes) return stage;

  auto shader =
      std::make_shared<JobShader>(JobShader{declared.name, declared.place, declared.files});
  for (const fs::path& file : shader->files) {
    if (compiler::holds_only_kernels(compiler::language_of(file))) {
      throw bad_input("its overrides would not reach " + file.string()).at(shader->place);
    }
    add_source(desc, file);
  }
  if (shader->files.size() == 1 && desc.sources.size() == 1)
    desc.sources[0].entry_points = {{entry.name}};
  pack_into(*shader, desc);
  const auto entries = shader->packed.bundle.entry_points();
  const auto found = std::ranges::find_if(entries, [&](const EntryPoint& it) {
    return it.name == entry.name && it.stage == entry.stage;
  });
  if (found == entries.end())
    throw bad_input("it has changed while the job was read").at(shader->place);
  return {stage.shader, &*found, std::move(shader)};
}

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
  if (shader.files.size() == 1 &&
      compiler::language_of(shader.files[0]) == compiler::Language::bundle) {
    shader.packed.bundle = must(Bundle::from_file(shader.files[0]), shader.place);
    return shader;
  }

  compiler::PackDesc desc = desc_for(job_);
  for (const fs::path& file : shader.files) {
    if (!compiler::holds_only_kernels(compiler::language_of(file))) {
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
  pack_into(shader, desc);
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
    name.fail(fmt::format("{:?} is not a {} shader", name.string(), to_string(stage)));
  };
  if (entry && std::ranges::count(entries, entry->string(), &EntryPoint::name) != 0) {
    refuse_stage(*entry);
  }
  if (names.empty()) refuse_stage(shader_name);
  // Packing renames "main" after its file, but that is still its name in the source.
  if (names.size() == 1 && (!entry || entry->string() == "main")) return {index, last};
  if (entry) entry->fail(unknown_name("entry point", entry->string(), names));
  command.fail(fmt::format(R"(shader {:?} has {} {} entry points; choose one with "entry": {:?})",
                           shader_name.string(), names.size(), to_string(stage),
                           fmt::join(names, ", ")));
}

}  // namespace halyard::jobs
