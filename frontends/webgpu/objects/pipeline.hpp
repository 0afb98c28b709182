#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "objects/layouts.hpp"
#include "objects/shader_module.hpp"
#include "rules/render_rules.hpp"

namespace halyard::webgpu {

/// A pipeline's descriptor, copied so that another thread can build it.
struct PipelineRequest {
  PipelineRequest(const Context& device, const WGPUComputePipelineDescriptor& descriptor);
  PipelineRequest(const Context& device, const WGPURenderPipelineDescriptor& descriptor);

  std::string label;
  std::optional<PipelineLayoutContent> layout;  ///< Empty for an automatic one.
  std::vector<StageRequest> stages;
  std::optional<RenderState> render;
};

struct PipelineContent {
  /// A buffer whose size can only be checked when it is used, as its layout has no minimum.
  struct SizeNeed {
    std::uint32_t group;
    std::size_t slot;
    std::uint64_t size;
  };

  std::uint64_t id = unique_id();
  bool is_automatic = false;
  LayoutList groups{};
  std::vector<SizeNeed> sizes{};
  std::uint32_t writable_slots = 0;
  std::uint32_t push_size = 0;
  std::uint64_t immediate_words = 0;  ///< A bit for each that has to be set.
  RenderState render{};
  // One of these, which the driver may still be compiling. Or neither, if no pass can match it.
  Kernel kernel{};
  halyard::RenderPipeline native{};
};

std::shared_ptr<const PipelineContent> build_pipeline(Context& device,
                                                      const PipelineRequest& request);

class Pipeline : public Child {
 public:
  using Child::Child;

  void create(const auto& descriptor) { adopt(build_pipeline(*device, {*device, descriptor})); }
  void adopt(std::shared_ptr<const PipelineContent> built);

  /// Zero, or a number that only the layouts from `layout_of_group` have.
  std::uint64_t exclusive() const { return name.part; }
  Ref<BindGroupLayout> layout_of_group(std::uint32_t index) const;

  std::shared_ptr<const PipelineContent> content;
};

class ComputePipeline : public Pipeline {
 public:
  ComputePipeline(Context& its_device, std::string_view label)
      : Pipeline(Kind::compute_pipeline, its_device, label) {}
};

class RenderPipeline : public Pipeline {
 public:
  RenderPipeline(Context& its_device, std::string_view label)
      : Pipeline(Kind::render_pipeline, its_device, label) {}
};

}  // namespace halyard::webgpu
