#pragma once

#include <array>
#include <compare>
#include <memory>
#include <optional>

#include "formats.hpp"
#include "owner.hpp"

namespace halyard::gles {

struct Context;

/// The last texture unit that every context has. No program is given it.
inline constexpr GLuint kSpareUnit = 47;

/// What a texture object shows to shaders.
struct Shown {
  GLint first_mip = 0;
  GLint last_mip = 0;
  bool stencil = false;  ///< Of a format that has depth too.

  bool operator==(const Shown&) const = default;
};

class Texture {
 public:
  /// With an `original`, it is a view of all of that, and has no memory of its own.
  Texture(Context& context, const HalyardTextureDesc& its_desc, const Texture* original = nullptr);
  Texture(const Texture&) = delete;
  Texture& operator=(const Texture&) = delete;
  ~Texture();

  /// Width, height, and slices or layers.
  std::array<GLsizei, 3> size_of(std::uint32_t mip) const;
  Shown whole() const { return {.last_mip = static_cast<GLint>(desc.mips) - 1}; }
  /// Binds it to the active unit.
  void bind(const Shown& shown);
  /// Another of the same shape, which it keeps.
  Texture& twin();
  /// The same texels in `desc.view_format`.
  Texture& reinterpreted();

  const HalyardTextureDesc desc;  ///< With no label.
  const FormatInfo& info;
  const TexelFormat format;
  const GLenum target;
  const Name name;
  std::uint64_t memory_size = 0;

 private:
  Context& context_;
  Shown shown_;
  std::unique_ptr<Texture> twin_;
  std::unique_ptr<Texture> reinterpreted_;
};

/// One mip of one layer or slice.
struct Layer {
  Texture* texture = nullptr;
  GLint mip = 0;
  GLint z = 0;

  auto operator<=>(const Layer&) const = default;
};

class View {
 public:
  View(const Context& context, Texture& its_texture, const HalyardViewDesc& desc);

  /// Makes it the texture of a unit, which becomes the active one.
  void bind_sampled(const Gl& gl, GLuint unit) const;
  void bind_storage(const Gl& gl, GLuint unit) const;

  const Layer first;

 private:
  GLenum target_;
  Shown shown_;
  /// Empty if it is for a target, if it shows the whole texture, or if the context has no views.
  std::optional<Name> own_;
};

}  // namespace halyard::gles
