#include "program.hpp"

#include <algorithm>
#include <numeric>

#include "failure.hpp"
#include "objects.hpp"
#include "texture.hpp"

namespace halyard::gles {
namespace {

/// A program has to have a fragment shader.
constexpr const char* kNoFragmentShader = "#version 310 es\nvoid main() {}\n";

void require_success(GLuint name, GLenum step, PFNGLGETSHADERIVPROC ask,
                     PFNGLGETSHADERINFOLOGPROC read_log, const std::string& otherwise) {
  GLint succeeded = GL_FALSE;
  ask(name, step, &succeeded);
  if (succeeded != GL_FALSE) return;
  std::string log(sizeof(HalyardError::message), '\0');
  GLsizei length = 0;
  read_log(name, static_cast<GLsizei>(log.size()), &length, log.data());
  log.resize(length);
  throw Failure(HALYARD_INVALID_SHADER,
                otherwise + ": " + log.substr(0, log.find_last_not_of('\n') + 1));
}

/// OpenGL ES lets the stages that draw have fewer buffers than the device's limit, or none.
void check_storage_buffers(const Gl& gl, const HalyardShader& shader, std::string_view code,
                           abi::Items<HalyardBinding> bindings,
                           std::span<const std::uint32_t> own) {
  Slots alone(bindings);
  alone.define(code, own);
  const auto count = std::ranges::count(alone.used(), +HALYARD_BINDING_STORAGE_BUFFER,
                                        [](const Slot& slot) { return slot.declared.kind; });
  const bool is_vertex = shader.stage == HALYARD_STAGE_VERTEX;
  const std::int64_t most = gl.number(is_vertex ? GL_MAX_VERTEX_SHADER_STORAGE_BLOCKS
                                                : GL_MAX_FRAGMENT_SHADER_STORAGE_BLOCKS);
  if (count <= most) return;
  throw Failure(HALYARD_UNSUPPORTED, std::string(is_vertex ? "its vertex" : "its fragment") +
                                         " shader uses " + std::to_string(count) +
                                         " storage buffers, and the driver allows " +
                                         std::to_string(most) + " in that stage");
}

}  // namespace

Module::Module(const HalyardModuleDesc& desc) {
  if (desc.native != nullptr) {
    throw Failure(HALYARD_UNSUPPORTED, "GLSL ES is given as text, not as a native object");
  }
  code.assign(static_cast<const char*>(desc.code), desc.code_size);
  code.resize(std::min(code.size(), code.find('\0')));
}

Program::Program(const Gl& gl, const HalyardKernelDesc& desc)
    : name(gl.CreateProgram(), gl.DeleteProgram) {
  const std::string& code = from_abi(desc.module).code;
  std::vector<std::uint32_t> own(desc.bindings.count);
  std::iota(own.begin(), own.end(), 0);
  Slots numbering(desc.bindings);
  attach(gl, GL_COMPUTE_SHADER,
         with_macros(code, numbering.define(code, own) + define_constants(desc.constants) +
                               define_push(desc.push_size) + define_group_size(desc.group_size)));
  slots = numbering.used();
  link(gl);
}

Program::Program(const Gl& gl, const HalyardRenderPipelineDesc& desc)
    : name(gl.CreateProgram(), gl.DeleteProgram) {
  const abi::Items<HalyardShader> shaders = desc.shaders;
  const bool has_fragment = shaders.size() > 1;
  Slots numbering(desc.bindings);
  for (const HalyardShader& shader : shaders) {
    const std::string& code = from_abi(shader.module).code;
    std::vector<std::uint32_t> own;
    for (const std::uint32_t index : abi::Items<std::uint32_t>(shader.bindings))
      own.push_back(index);
    check_storage_buffers(gl, shader, code, desc.bindings, own);
    std::string macros = numbering.define(code, own) + define_constants(shader.constants) +
                         define_push(desc.push_size);
    const bool is_vertex = shader.stage == HALYARD_STAGE_VERTEX;
    if (is_vertex) {
      macros += define_outputs(has_fragment ? from_abi(shaders[1].module).code : "",
                               gl.ClipControl != nullptr);
    }
    attach(gl, is_vertex ? GL_VERTEX_SHADER : GL_FRAGMENT_SHADER, with_macros(code, macros));
  }
  if (!has_fragment) attach(gl, GL_FRAGMENT_SHADER, kNoFragmentShader);
  slots = numbering.used();
  link(gl);
}

Program::Program(const Gl& gl, const std::string& code)
    : name(gl.CreateProgram(), gl.DeleteProgram) {
  attach(gl, GL_COMPUTE_SHADER, code);
  link(gl);
}

Program::Program(const Gl& gl, const std::string& vertex, const std::string& fragment)
    : name(gl.CreateProgram(), gl.DeleteProgram) {
  attach(gl, GL_VERTEX_SHADER, vertex);
  attach(gl, GL_FRAGMENT_SHADER, fragment);
  link(gl);
}

std::string Program::define_push(std::uint32_t size) {
  push_vectors = static_cast<GLsizei>(std::max((size + 15) / 16, 1U));
  return "#define HALYARD_PUSH_VECTORS " + std::to_string(push_vectors) + '\n';
}

void Program::attach(const Gl& gl, GLenum stage, const std::string& code) const {
  const CodeName shader(gl.CreateShader(stage), gl.DeleteShader);
  const char* const text = code.c_str();
  gl.ShaderSource(shader, 1, &text, nullptr);
  gl.CompileShader(shader);
  gl.check("compiling a shader");
  const std::string noun = stage == GL_COMPUTE_SHADER  ? "compute"
                           : stage == GL_VERTEX_SHADER ? "vertex"
                                                       : "fragment";
  require_success(shader, GL_COMPILE_STATUS, gl.GetShaderiv, gl.GetShaderInfoLog,
                  "the driver refuses its " + noun + " shader");
  gl.AttachShader(name, shader);
}

void Program::link(const Gl& gl) {
  for (const Slot& slot : slots) {
    const std::uint32_t kind = slot.declared.kind;
    if (slot.number < kSpareUnit ||
        (kind != HALYARD_BINDING_SAMPLED_TEXTURE && kind != HALYARD_BINDING_COMBINED_TEXTURE)) {
      continue;
    }
    throw Failure(HALYARD_UNSUPPORTED, "it has more than " + std::to_string(kSpareUnit) +
                                           " pairs of a texture and a sampler");
  }
  gl.LinkProgram(name);
  gl.check("linking a program");
  require_success(name, GL_LINK_STATUS, gl.GetProgramiv, gl.GetProgramInfoLog,
                  "the driver cannot link it");
  push_location = gl.GetUniformLocation(name, "halyard_push");
  first_instance_location = gl.GetUniformLocation(name, "halyard_first_instance");
}

}  // namespace halyard::gles
