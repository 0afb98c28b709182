#include "job/loading/device_shaders.hpp"

#include <algorithm>

#include "halyard/capability.hpp"
#include "job/input/failure.hpp"

namespace halyard::jobs {

namespace fs = std::filesystem;

PackedShader pack_for(const JobShader& shader, const DeviceInfo& device,
                      const fs::path& source_cache) {
  compiler::PackDesc desc{.cache_directory = source_cache, .glsl_es = takes_glsl_es(device)};
  for (const fs::path& file : shader.files) {
    if (can_run(device, file)) desc.sources.push_back({.path = file});
  }
  PackedShader packed = shader.packed;
  if (desc.sources.empty() && !desc.glsl_es) return packed;
  desc.sources.push_back(shader.bytes ? compiler::Source{"interfaces.hyb", *shader.bytes}
                                      : compiler::Source{shader.files[0]});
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
  switch (compiler::language_of(file)) {
    case compiler::Language::cpp:
    case compiler::Language::shared_object:
      // Such a device is opened only by name, which is the user's consent to run the job's code.
      return device.has(capability::host_code) && (takes("elf-x86_64") || takes("elf-aarch64"));
    case compiler::Language::cuda:
    case compiler::Language::ptx: return takes("ptx");
    case compiler::Language::cubin: return takes("cubin");
    default: return false;
  }
}

}  // namespace halyard::jobs
