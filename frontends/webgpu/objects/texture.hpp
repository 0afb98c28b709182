#pragma once

#include <memory>

#include "objects/context.hpp"
#include "rules/texture_rules.hpp"

namespace halyard::webgpu {

class Texture final : public Resource {
 public:
  /// Who has the memory. A surface lends the same memory to the textures of many frames.
  enum class Owner : std::uint8_t { itself, surface, swapchain };

  Texture(Context& its_device, std::string_view label)
      : Resource(Kind::texture, its_device, label) {}
  ~Texture() override { free_memory(); }

  void create(const WGPUTextureDescriptor& descriptor);
  /// Checks the descriptor, and leaves `native` to the caller.
  void describe_as(const WGPUTextureDescriptor& descriptor);
  halyard::Texture allocate() const;
  void free_memory() const override;

  WGPUTextureDescriptor given{};  ///< For the getters. Its pointers dangle.
  TextureInfo info;
  halyard::Texture native;
  Owner owner = Owner::itself;
};

class TextureView : public Child {
 public:
  TextureView(Context& its_device, std::string_view label)
      : Child(Kind::texture_view, its_device, label) {}

  void create(const WGPUTextureViewDescriptor& descriptor, Texture* of);

  ViewDesc native_part() const { return info.part.native(info.format, info.swizzle); }

  Ref<Texture> texture;
  ViewInfo info;
};

struct SamplerContent {
  std::uint64_t id;
  SamplerDesc desc;
  halyard::Sampler native;
};

class Sampler : public Child {
 public:
  Sampler(Context& its_device, std::string_view label) : Child(Kind::sampler, its_device, label) {}

  void create(const WGPUSamplerDescriptor& descriptor);

  std::shared_ptr<const SamplerContent> content;
};

}  // namespace halyard::webgpu
