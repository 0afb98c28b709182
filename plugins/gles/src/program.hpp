#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "owner.hpp"
#include "payload.hpp"

namespace halyard::gles {

/// A payload's text. It is compiled for each program, whose macros it depends on.
struct Module {
  explicit Module(const HalyardModuleDesc& desc);

  std::string code;
};

/// A kernel or a render pipeline.
class Program {
 public:
  Program(const Gl& gl, const HalyardKernelDesc& desc);
  Program(const Gl& gl, const HalyardRenderPipelineDesc& desc);
  /// A kernel of the backend's own, which has one vector of push constants and needs no macros.
  Program(const Gl& gl, const std::string& code);
  /// The same for drawing.
  Program(const Gl& gl, const std::string& vertex, const std::string& fragment);

  CodeName name;
  std::vector<Slot> slots;
  GLsizei push_vectors = 1;
  // Of uniforms, or -1 for one that the program does not use.
  GLint push_location = -1;
  GLint first_instance_location = -1;

 private:
  std::string define_push(std::uint32_t size);
  void attach(const Gl& gl, GLenum stage, const std::string& code) const;
  void link(const Gl& gl);
};

}  // namespace halyard::gles
