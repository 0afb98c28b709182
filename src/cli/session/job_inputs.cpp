#include "cli/session/job_inputs.hpp"

#include "os/libraries.hpp"

namespace halyard::cli {

void protect_inputs(const JobFile& job, const DeviceOptions& device, OutputFiles& files) {
  files.protect_all(device.plugins);
  files.protect(job.path);
  for (const JobBuffer& buffer : job.buffers) files.protect(buffer.file);
  for (const JobTexture& texture : job.textures) files.protect(texture.file);
  for (const JobShader& shader : job.shaders) {
    files.protect_all(shader.files);
    files.protect_all(shader.packed.dependencies);
  }
}

void replace_and_protect_inputs(JobFile& job, std::span<const std::string> assignments,
                                const DeviceOptions& device, OutputFiles& files) {
  protect_inputs(job, device, files);
  replace_inputs(job, assignments);
  protect_inputs(job, device, files);
}

void protect_inputs(std::span<const PackedShader> loaded, OutputFiles& files) {
  for (const PackedShader& shader : loaded) files.protect_all(shader.dependencies);

  // The library finds plugins in several places, and the dynamic loader knows which it took.
  files.protect_all(os::loaded_libraries());
}

}  // namespace halyard::cli
