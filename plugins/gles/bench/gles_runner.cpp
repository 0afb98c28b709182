// It shares the backend's table of functions and its owners, and none of its logic.
#include "gles_runner.hpp"

#include <cstring>
#include <deque>
#include <optional>
#include <stdexcept>
#include <utility>

#include "failure.hpp"
#include "owner.hpp"

namespace halyard::bench {
namespace {

using gles::Gl;

constexpr const char* kStepCode = R"(
layout(local_size_x = 256) in;
layout(binding = 0, std430) readonly buffer Source { uint source[]; };
layout(binding = 1, std430) writeonly buffer Result { uint result[]; };
void main() {
  uint value = source[gl_GlobalInvocationID.x];
  for (uint i = 0u; i < rounds; ++i) value = (value ^ value >> 15) * 0x2c1b3c6du + salt;
  result[gl_GlobalInvocationID.x] = value;
}
)";

class GlesJob final : public Job {
 public:
  GlesJob(const gles::Egl& egl, const Gl& gl, const Workload& workload)
      : gl_(gl),
        workload_(workload),
        bind_whole_(
            reinterpret_cast<PFNGLBINDBUFFERBASEPROC>(egl.GetProcAddress("glBindBufferBase"))),
        unmap_(reinterpret_cast<PFNGLUNMAPBUFFERPROC>(egl.GetProcAddress("glUnmapBuffer"))) {
    for (const KernelSpec& spec : workload.kernels) {
      std::string code = "#version 310 es\n";
      for (const auto& [name, value] : spec.constants) {
        code += "const uint " + name + " = " + std::to_string(value) + "u;\n";
      }
      code += kStepCode;
      const char* const text = code.c_str();
      const gles::CodeName shader(gl.CreateShader(GL_COMPUTE_SHADER), gl.DeleteShader);
      gl.ShaderSource(shader, 1, &text, nullptr);
      gl.CompileShader(shader);
      gl.AttachShader(programs_.emplace_back(gl.CreateProgram(), gl.DeleteProgram), shader);
      gl.LinkProgram(programs_.back());
    }
    for (const BufferSpec& spec : workload.buffers) {
      gl.BindBuffer(GL_COPY_WRITE_BUFFER, buffers_.emplace_back(gl.GenBuffers, gl.DeleteBuffers));
      gl.BufferData(GL_COPY_WRITE_BUFFER, static_cast<GLsizeiptr>(spec.size),
                    spec.contents.empty() ? nullptr : spec.contents.data(), GL_DYNAMIC_COPY);
    }
    gl.check("loading a workload");
  }

  void submit(std::size_t /*slot_set*/) override {
    const Step* last = nullptr;
    for (const Step& step : workload_.steps) {
      if (last && step.level != last->level) gl_.MemoryBarrier(GL_SHADER_STORAGE_BARRIER_BIT);
      if (!last || step.kernel != last->kernel) gl_.UseProgram(programs_[step.kernel]);
      bind_whole_(GL_SHADER_STORAGE_BUFFER, 0, buffers_[step.bind[0]]);
      bind_whole_(GL_SHADER_STORAGE_BUFFER, 1, buffers_[step.bind[1]]);
      gl_.DispatchCompute(step.groups, 1, 1);
      last = &step;
    }
    gl_.MemoryBarrier(GL_SHADER_STORAGE_BARRIER_BIT | GL_BUFFER_UPDATE_BARRIER_BIT);
    gl_.DeleteSync(std::exchange(fence_, gl_.FenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0)));
    gl_.Flush();
  }

  bool poll() override { return gl_.ClientWaitSync(fence_, 0, 0) != GL_TIMEOUT_EXPIRED; }
  void wait() override { gl_.Finish(); }

  void read(BufferId buffer, std::span<std::uint32_t> words) override {
    gl_.BindBuffer(GL_COPY_READ_BUFFER, buffers_[buffer]);
    const void* const mapped = gl_.MapBufferRange(
        GL_COPY_READ_BUFFER, 0, static_cast<GLsizeiptr>(words.size_bytes()), GL_MAP_READ_BIT);
    gl_.check("running a workload by hand");
    std::memcpy(words.data(), mapped, words.size_bytes());
    unmap_(GL_COPY_READ_BUFFER);
  }

 private:
  const Gl& gl_;
  const Workload& workload_;
  PFNGLBINDBUFFERBASEPROC bind_whole_;
  PFNGLUNMAPBUFFERPROC unmap_;
  std::deque<gles::CodeName> programs_;
  std::deque<gles::Name> buffers_;
  GLsync fence_ = nullptr;  ///< The last one goes with the context.
};

class GlesRunner final : public Runner {
 public:
  explicit GlesRunner(const std::string& device) {
    std::string refusals;
    for (EGLDisplay display : egl_.displays()) {
      try {
        context_.emplace(egl_, gles::ContextDesc{.display = display, .robust = true});
        gl_ = std::make_unique<Gl>(egl_);
        if (gl_->text(GL_RENDERER) == device) return;
      } catch (const gles::Failure& failure) {
        refusals += std::string("; ") + failure.what();
      }
    }
    throw std::runtime_error("EGL has no device called " + device + refusals);
  }

  std::string_view name() const override { return "OpenGL ES by hand"; }
  std::unique_ptr<Job> load(const Workload& workload) override {
    return std::make_unique<GlesJob>(egl_, *gl_, workload);
  }

 private:
  gles::Egl egl_;
  std::optional<gles::EglContext> context_;
  std::unique_ptr<Gl> gl_;
};

}  // namespace

std::unique_ptr<Runner> open_gles_runner(const std::string& device) {
  return std::make_unique<GlesRunner>(device);
}

}  // namespace halyard::bench
