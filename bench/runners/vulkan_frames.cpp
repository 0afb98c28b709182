// The floor for drawing: three descriptor sets that are written beforehand, the last with a dynamic
// offset, and no call that changes nothing. Only the command buffer is recorded for each frame.
#include <array>
#include <utility>
#include <vector>

#include "runners/frame_jobs.hpp"
#include "runners/vulkan_gpu.hpp"

namespace halyard::bench {
namespace raw {
namespace {

using Layout = vk::ImageLayout;
using Descriptor = vk::DescriptorType;

constexpr vk::Format kColorFormat = vk::Format::eR8G8B8A8Unorm;
constexpr vk::Format kDepthFormat = vk::Format::eD32Sfloat;
constexpr auto kGraphics = vk::PipelineBindPoint::eGraphics;

/// A layout, and the use that goes with it.
struct ImageUse {
  Layout layout;
  vk::PipelineStageFlags stages;
  vk::AccessFlags access;
};

constexpr ImageUse kSampled{Layout::eShaderReadOnlyOptimal, Stage::eFragmentShader,
                            Access::eShaderRead};
constexpr ImageUse kCopied{Layout::eGeneral, Stage::eTransfer,
                           Access::eTransferRead | Access::eTransferWrite};
constexpr ImageUse kColorTarget{Layout::eColorAttachmentOptimal, Stage::eColorAttachmentOutput,
                                Access::eColorAttachmentRead | Access::eColorAttachmentWrite};
constexpr ImageUse kDepthTarget{
    Layout::eDepthStencilAttachmentOptimal, Stage::eEarlyFragmentTests | Stage::eLateFragmentTests,
    Access::eDepthStencilAttachmentRead | Access::eDepthStencilAttachmentWrite};
/// Contents that can be discarded, once the shaders that sample them have finished.
constexpr ImageUse kDiscarded{Layout::eUndefined, Stage::eFragmentShader, {}};

/// A square texture and its view.
struct Image {
  Image(const Gpu& gpu, const Frame::Image& spec)
      : extent{spec.size, spec.size, 1},
        whole{spec.is_depth() ? vk::ImageAspectFlagBits::eDepth : vk::ImageAspectFlagBits::eColor,
              0, 1, 0, 1},
        as_target(spec.is_depth() ? kDepthTarget : kColorTarget) {
    using Usage = vk::ImageUsageFlagBits;
    const vk::Format format = spec.is_depth() ? kDepthFormat : kColorFormat;
    const Usage target = spec.is_depth() ? Usage::eDepthStencilAttachment : Usage::eColorAttachment;
    image =
        gpu.device().createImage({.imageType = vk::ImageType::e2D,
                                  .format = format,
                                  .extent = extent,
                                  .mipLevels = 1,
                                  .arrayLayers = 1,
                                  .usage = Usage::eSampled | Usage::eTransferSrc |
                                           (spec.texels.empty() ? target : Usage::eTransferDst)});
    memory = gpu.allocate(image.getMemoryRequirements(), Memory::eDeviceLocal);
    image.bindMemory(memory, 0);
    view = gpu.device().createImageView({.image = image,
                                         .viewType = vk::ImageViewType::e2D,
                                         .format = format,
                                         .subresourceRange = whole});
  }

  void change(const vk::raii::CommandBuffer& commands, const ImageUse& from,
              const ImageUse& to) const {
    commands.pipelineBarrier(from.stages, to.stages, {}, {}, {},
                             vk::ImageMemoryBarrier{.srcAccessMask = from.access,
                                                    .dstAccessMask = to.access,
                                                    .oldLayout = from.layout,
                                                    .newLayout = to.layout,
                                                    .image = image,
                                                    .subresourceRange = whole});
  }
  vk::BufferImageCopy texels() const {
    return {.imageSubresource = {whole.aspectMask, 0, 0, 1}, .imageExtent = extent};
  }

  vk::Extent3D extent;
  vk::ImageSubresourceRange whole;
  ImageUse as_target;
  vk::raii::DeviceMemory memory = nullptr;
  vk::raii::Image image = nullptr;
  vk::raii::ImageView view = nullptr;
};

class VulkanFrames final : public Job {
 public:
  VulkanFrames(const Frame& frame, DeviceIdentity identity, Robustness robustness)
      : frame_(frame), gpu_(identity, robustness, std::uint64_t{4} << 20) {
    create_images();
    create_meshes();
    create_sets();
    const Bundle shaders = frame_shaders();
    for (const Frame::State& state : frame.states)
      pipelines_.push_back(create_pipeline(shaders, state));
  }

  void submit(std::size_t number) override {
    if (streamed_ != nullptr) std::ranges::copy(frame_.meshes, streamed_);
    commands_.begin({.flags = vk::CommandBufferUsageFlagBits::eOneTimeSubmit});
    for (const Frame::Pass& pass : frame_.passes) {
      begin(pass);
      record_draws(pass, number);
      commands_.endRendering();
      for (const std::uint32_t target : {pass.color, pass.depth}) {
        if (target != Frame::kNone)
          images_[target].change(commands_, images_[target].as_target, kSampled);
      }
    }
    commands_.end();
    gpu_.submit(commands_);
  }
  bool poll() override { return gpu_.poll(); }
  void wait() override { gpu_.wait(); }

  void read(BufferId /*buffer*/, std::span<std::uint32_t> words) override {
    const Image& result = images_[frame_.result()];
    const Allocation pixels = gpu_.allocate(words.size_bytes(), Memory::eDeviceLocal);
    gpu_.transfer([&](const vk::raii::CommandBuffer& commands) {
      result.change(commands, kSampled, kCopied);
      commands.copyImageToBuffer(result.image, kCopied.layout, pixels.buffer, result.texels());
    });
    gpu_.read({pixels.buffer}, std::as_writable_bytes(words));
  }

 private:
  enum Set : std::uint8_t { kView, kMaterial, kObject };

  Allocation upload(Bytes bytes) const {
    Allocation made = gpu_.allocate(bytes.size(), Memory::eDeviceLocal);
    gpu_.write({made.buffer}, bytes);
    return made;
  }

  void create_images() {
    for (const Frame::Image& spec : frame_.images) {
      const Image& image = images_.emplace_back(gpu_, spec);
      if (spec.texels.empty()) continue;
      const Allocation texels = upload(bytes_of(spec.texels));
      gpu_.transfer([&](const vk::raii::CommandBuffer& commands) {
        image.change(commands, kDiscarded, kCopied);
        commands.copyBufferToImage(texels.buffer, image.image, kCopied.layout, image.texels());
        image.change(commands, kCopied, kSampled);
      });
    }
  }

  void create_meshes() {
    for (const Frame::Mesh& mesh : frame_.meshes) {
      indices_.push_back(upload(bytes_of(Frame::kIndices)));
      if (frame_.streams_meshes) break;
      vertices_.push_back(upload(bytes_of(mesh)));
    }
    if (!frame_.streams_meshes) return;
    vertices_.push_back(gpu_.allocate(bytes_of(frame_.meshes).size(),
                                      Memory::eHostVisible | Memory::eHostCoherent));
    streamed_ = static_cast<Frame::Mesh*>(vertices_.back().memory.mapMemory(0, vk::WholeSize));
  }

  void create_sets() {
    const auto add_layout = [&](std::initializer_list<vk::DescriptorSetLayoutBinding> bindings) {
      return *set_layouts_.emplace_back(gpu_.device().createDescriptorSetLayout(
          {.bindingCount = count(bindings), .pBindings = bindings.begin()}));
    };
    constexpr auto kVertex = vk::ShaderStageFlagBits::eVertex,
                   kFragment = vk::ShaderStageFlagBits::eFragment;
    const std::array layouts{add_layout({{0, Descriptor::eUniformBuffer, 1, kVertex}}),
                             add_layout({{0, Descriptor::eSampledImage, 1, kFragment},
                                         {1, Descriptor::eSampler, 1, kFragment}}),
                             add_layout({{0, Descriptor::eUniformBufferDynamic, 1, kVertex}})};
    layout_ = gpu_.device().createPipelineLayout(
        {.setLayoutCount = count(layouts), .pSetLayouts = layouts.data()});
    const std::array<vk::DescriptorPoolSize, 4> sizes{{{Descriptor::eUniformBuffer, 1},
                                                       {Descriptor::eUniformBufferDynamic, 1},
                                                       {Descriptor::eSampledImage, count(images_)},
                                                       {Descriptor::eSampler, count(images_)}}};
    pool_ = gpu_.device().createDescriptorPool(
        {.maxSets = count(images_) + 2, .poolSizeCount = count(sizes), .pPoolSizes = sizes.data()});

    const auto allocate = [&](Set set) {
      return gpu_.device()
          .allocateDescriptorSets(
              {.descriptorPool = pool_, .descriptorSetCount = 1, .pSetLayouts = &layouts[set]})
          .front()
          .release();
    };
    const auto write = [&](vk::DescriptorSet set, std::uint32_t binding, Descriptor type,
                           const vk::DescriptorImageInfo& image,
                           const vk::DescriptorBufferInfo& buffer) {
      gpu_.device().updateDescriptorSets(vk::WriteDescriptorSet{.dstSet = set,
                                                                .dstBinding = binding,
                                                                .descriptorCount = 1,
                                                                .descriptorType = type,
                                                                .pImageInfo = &image,
                                                                .pBufferInfo = &buffer},
                                         {});
    };
    view_ = allocate(kView);
    write(view_, 0, Descriptor::eUniformBuffer, {}, {ambient_.buffer, 0, vk::WholeSize});
    object_ = allocate(kObject);
    write(object_, 0, Descriptor::eUniformBufferDynamic, {},
          {objects_.buffer, 0, Frame::Object::kBoundBytes});
    for (const Image& image : images_) {
      const vk::DescriptorSet set = materials_.emplace_back(allocate(kMaterial));
      write(set, 0, Descriptor::eSampledImage, {{}, image.view, kSampled.layout}, {});
      write(set, 1, Descriptor::eSampler, {sampler_}, {});
    }
  }

  vk::raii::Pipeline create_pipeline(const Bundle& shaders, const Frame::State& state) const {
    std::vector<vk::raii::ShaderModule> modules;
    std::vector<vk::PipelineShaderStageCreateInfo> stages;
    for (const EntryPoint& entry : shaders.entry_points()) {
      const bool is_vertex = entry.stage == halyard::Stage::vertex;
      if (!is_vertex && !state.has_color) continue;
      stages.push_back({.stage = is_vertex ? vk::ShaderStageFlagBits::eVertex
                                           : vk::ShaderStageFlagBits::eFragment,
                        .module = modules.emplace_back(
                            create_module(gpu_.device(), entry.variants.front().code)),
                        .pName = entry.variants.front().symbol.c_str()});
    }
    const vk::VertexInputBindingDescription buffer{.stride = 8};
    const vk::VertexInputAttributeDescription corner{.format = vk::Format::eR32G32Sfloat};
    const vk::PipelineVertexInputStateCreateInfo vertices{.vertexBindingDescriptionCount = 1,
                                                          .pVertexBindingDescriptions = &buffer,
                                                          .vertexAttributeDescriptionCount = 1,
                                                          .pVertexAttributeDescriptions = &corner};
    const vk::PipelineInputAssemblyStateCreateInfo assembly{
        .topology = vk::PrimitiveTopology::eTriangleList};
    const auto size = static_cast<float>(frame_.size);
    const vk::Viewport flipped{0, size, size, -size, 0, 1};  // Clip space has y up, as in WebGPU.
    const vk::PipelineViewportStateCreateInfo viewport{
        .viewportCount = 1, .pViewports = &flipped, .scissorCount = 1};
    const vk::PipelineRasterizationStateCreateInfo raster{
        .cullMode = state.culls_back ? vk::CullModeFlagBits::eBack : vk::CullModeFlagBits::eNone,
        .lineWidth = 1};
    const vk::PipelineMultisampleStateCreateInfo samples{};
    const vk::PipelineDepthStencilStateCreateInfo depth{
        .depthTestEnable = state.has_depth,
        .depthWriteEnable = !state.adds,
        .depthCompareOp =
            static_cast<vk::CompareOp>(state.compare)};  // The two are numbered alike.
    const vk::PipelineColorBlendAttachmentState sum{
        .blendEnable = state.adds,
        .srcColorBlendFactor = vk::BlendFactor::eOne,
        .dstColorBlendFactor = vk::BlendFactor::eOne,
        .srcAlphaBlendFactor = vk::BlendFactor::eOne,
        .dstAlphaBlendFactor = vk::BlendFactor::eOne,
        .colorWriteMask = vk::FlagTraits<vk::ColorComponentFlagBits>::allFlags};
    const std::uint32_t colors = state.has_color ? 1 : 0;
    const vk::PipelineColorBlendStateCreateInfo blend{.attachmentCount = colors,
                                                      .pAttachments = &sum};
    const vk::DynamicState scissor = vk::DynamicState::eScissor;
    const vk::PipelineDynamicStateCreateInfo dynamic{.dynamicStateCount = 1,
                                                     .pDynamicStates = &scissor};
    const vk::PipelineRenderingCreateInfo targets{
        .colorAttachmentCount = colors,
        .pColorAttachmentFormats = &kColorFormat,
        .depthAttachmentFormat = state.has_depth ? kDepthFormat : vk::Format::eUndefined};
    return gpu_.device().createGraphicsPipeline(nullptr, {.pNext = &targets,
                                                          .stageCount = count(stages),
                                                          .pStages = stages.data(),
                                                          .pVertexInputState = &vertices,
                                                          .pInputAssemblyState = &assembly,
                                                          .pViewportState = &viewport,
                                                          .pRasterizationState = &raster,
                                                          .pMultisampleState = &samples,
                                                          .pDepthStencilState = &depth,
                                                          .pColorBlendState = &blend,
                                                          .pDynamicState = &dynamic,
                                                          .layout = layout_});
  }

  void begin(const Frame::Pass& pass) const {
    const auto attach = [&](std::uint32_t index,
                            vk::ClearValue clear) -> vk::RenderingAttachmentInfo {
      if (index == Frame::kNone) return {};
      const Image& image = images_[index];
      image.change(commands_, kDiscarded, image.as_target);
      return {.imageView = image.view,
              .imageLayout = image.as_target.layout,
              .loadOp = vk::AttachmentLoadOp::eClear,
              .clearValue = clear};
    };
    const vk::RenderingAttachmentInfo color = attach(pass.color, {});
    const vk::RenderingAttachmentInfo depth =
        attach(pass.depth, {.depthStencil = {pass.clear_depth}});
    const vk::Rect2D area{.extent = {frame_.size, frame_.size}};
    commands_.beginRendering({.renderArea = area,
                              .layerCount = 1,
                              .colorAttachmentCount = color.imageView ? 1U : 0U,
                              .pColorAttachments = &color,
                              .pDepthAttachment = &depth});
    commands_.setScissor(0, area);
  }

  void record_draws(const Frame::Pass& pass, std::size_t number) const {
    commands_.bindDescriptorSets(kGraphics, layout_, kView, view_, {});
    Bound bound;
    for (const Frame::Draw& draw : pass.draws) {
      if (draw.is_culled_in(number)) continue;
      const std::uint32_t mesh = frame_.streams_meshes ? 0 : draw.mesh;
      if (changes(bound.state, draw.state))
        commands_.bindPipeline(kGraphics, pipelines_[draw.state]);
      if (changes(bound.image, draw.image)) {
        commands_.bindDescriptorSets(kGraphics, layout_, kMaterial, materials_[draw.image], {});
      }
      if (changes(bound.object, draw.object)) {
        const auto offset = static_cast<std::uint32_t>(draw.object * sizeof(Frame::Object));
        commands_.bindDescriptorSets(kGraphics, layout_, kObject, object_, offset);
      }
      if (changes(bound.mesh, mesh)) {
        commands_.bindVertexBuffers(0, *vertices_[mesh].buffer, {0});
        commands_.bindIndexBuffer(indices_[mesh].buffer, 0, vk::IndexType::eUint16);
      }
      if (const auto& cut = draw.scissor) {
        const vk::Offset2D corner{static_cast<std::int32_t>(cut->x),
                                  static_cast<std::int32_t>(cut->y)};
        commands_.setScissor(0, vk::Rect2D{corner, {cut->width, cut->height}});
      }
      commands_.drawIndexed(count(Frame::kIndices), 1, 0,
                            static_cast<std::int32_t>(4 * (draw.mesh - mesh)), 0);
    }
  }

  const Frame& frame_;
  Gpu gpu_;
  vk::raii::CommandBuffer commands_ = gpu_.allocate_commands();
  Allocation ambient_ = upload(bytes_of(Frame::kAmbient));
  Allocation objects_ = upload(bytes_of(frame_.objects));
  vk::raii::Sampler sampler_ = gpu_.device().createSampler({});
  std::vector<Image> images_;
  std::vector<Allocation> vertices_;
  std::vector<Allocation> indices_;
  Frame::Mesh* streamed_ = nullptr;
  std::vector<vk::raii::DescriptorSetLayout> set_layouts_;
  vk::raii::PipelineLayout layout_ = nullptr;
  vk::raii::DescriptorPool pool_ = nullptr;
  vk::DescriptorSet view_;
  std::vector<vk::DescriptorSet> materials_;
  vk::DescriptorSet object_;
  std::vector<vk::raii::Pipeline> pipelines_;
};

}  // namespace
}  // namespace raw

std::unique_ptr<Job> load_on_vulkan(const Frame& frame, DeviceIdentity identity,
                                    Robustness robustness) {
  return std::make_unique<raw::VulkanFrames>(frame, identity, robustness);
}

}  // namespace halyard::bench
