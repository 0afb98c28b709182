#pragma once

#include <array>
#include <deque>
#include <map>
#include <memory>
#include <optional>

#include "adapter.hpp"
#include "instance.hpp"
#include "owner.hpp"
#include "program.hpp"
#include "texture.hpp"

namespace halyard::gles {

/// The targets of a framebuffer: the colours, and last the depth and stencil.
using Targets = std::array<Layer, HALYARD_MAX_COLOR_TARGETS + 1>;

/// A buffer whose contents matter only within one command.
class ScratchBuffer {
 public:
  explicit ScratchBuffer(const Gl& gl) : gl_(gl), name_(gl.GenBuffers, gl.DeleteBuffers) {}

  GLuint with_room(GLsizeiptr size);

 private:
  const Gl& gl_;
  Name name_;
  GLsizeiptr size_ = 0;
};

/// A device's context, with the objects that commands need and no user sees. Only the device's
/// worker makes, uses and destroys it, but any thread may read what is constant.
struct Context {
  Context(const Instance& instance, const HalyardDeviceDesc& desc);

  const Adapter& adapter;
  const EglContext egl_context;
  const Gl gl;
  /// Otherwise a texture's own parameters choose its mips and aspect, each time it is bound.
  const bool has_views;
  const bool has_depth_clamp;

  std::uint32_t enabled_attributes = 0;  ///< A bit for each location.
  std::map<Targets, Name> framebuffers;  ///< A texture's are removed with it.

  ScratchBuffer indices;  ///< Of an indirect draw.
  ScratchBuffer texels;   ///< On their way from a texture.
  Name pattern;           ///< For the ends of a fill, and queries' results.
  // These are made when they are first needed.
  std::deque<Name> occlusion_queries;  ///< Those of one pass.
  std::optional<Name> timestamp_query;
  std::unique_ptr<Program> fill_kernel;
  std::unique_ptr<Program> read_kernel;
  std::unique_ptr<Program> volume_resizer;
  std::map<std::uint32_t, std::unique_ptr<Texture>> integer_textures;  ///< By their texels' size.
};

}  // namespace halyard::gles
