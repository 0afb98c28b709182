// wgpu-native in its best ordinary use: three bind groups that are made beforehand, the last with a
// dynamic offset, and no call that changes nothing.
#include <array>
#include <concepts>
#include <utility>
#include <vector>

#include "runners/frame_jobs.hpp"
#include "runners/wgpu_drawing.hpp"

namespace halyard::bench {
namespace wgpu {
namespace {

class WgpuFrames final : public Job {
 public:
  WgpuFrames(const Frame& frame, DeviceIdentity identity, Encoding encoding)
      : frame_(frame), gpu_(identity) {
    create_layouts();
    create_images();
    create_buffers();
    const auto module = gpu_.create_module(embedded_text("frame.wgsl"));
    for (const Frame::State& state : frame.states)
      pipelines_.push_back(create_pipeline(module.get(), state));
    for (const Frame::Pass& pass : frame.passes) {
      if (encoding != Encoding::once) break;
      bundles_.push_back(record_bundle(gpu_, pass.color != Frame::kNone, pass.depth != Frame::kNone,
                                       [&](auto encoder) { encode(encoder, kInBundle, pass, 0); }));
    }
    gpu_.submit([](WGPUCommandEncoder) {});  // Sends the uploads.
    gpu_.wait();
  }

  void submit(std::size_t number) override {
    if (frame_.moves) {
      const std::array ambient = frame_.ambient_in(number);
      wgpuQueueWriteBuffer(gpu_.queue(), ambient_.get(), 0, ambient.data(), sizeof ambient);
    }
    if (frame_.streams_meshes) {
      const Bytes bytes = bytes_of(frame_.meshes);
      wgpuQueueWriteBuffer(gpu_.queue(), vertices_.front().get(), 0, bytes.data(), bytes.size());
    }
    gpu_.submit([&](WGPUCommandEncoder encoder) {
      for (std::size_t index = 0; index < frame_.passes.size(); ++index) {
        const Frame::Pass& pass = frame_.passes[index];
        const auto begun = begin_pass(encoder, find(pass.color), find(pass.depth), pass.clear_depth,
                                      WGPUStoreOp_Store);
        if (bundles_.empty()) {
          encode(begun.get(), kInPass, pass, number);
        } else {
          WGPURenderBundle bundle = bundles_[index].get();
          wgpuRenderPassEncoderExecuteBundles(begun.get(), 1, &bundle);
        }
        wgpuRenderPassEncoderEnd(begun.get());
      }
    });
  }
  bool poll() override { return completion_.poll(gpu_); }
  void wait() override { gpu_.wait(); }
  void read(BufferId /*buffer*/, std::span<std::uint32_t> words) override {
    images_[frame_.result()].read(gpu_, words);
  }

 private:
  enum Group : std::uint8_t { kView, kMaterial, kObject };

  const Image* find(std::uint32_t image) const {
    return image == Frame::kNone ? nullptr : &images_[image];
  }

  void create_layouts() {
    const auto uniform = [](bool dynamic, std::uint64_t size) {
      return WGPUBindGroupLayoutEntry{.visibility = WGPUShaderStage_Vertex,
                                      .buffer = {.type = WGPUBufferBindingType_Uniform,
                                                 .hasDynamicOffset = dynamic,
                                                 .minBindingSize = size}};
    };
    // A depth texture can be sampled as an unfilterable one.
    const std::array<WGPUBindGroupLayoutEntry, 2> material{
        {{.visibility = WGPUShaderStage_Fragment,
          .texture = {.sampleType = WGPUTextureSampleType_UnfilterableFloat,
                      .viewDimension = WGPUTextureViewDimension_2D}},
         {.binding = 1,
          .visibility = WGPUShaderStage_Fragment,
          .sampler = {.type = WGPUSamplerBindingType_NonFiltering}}}};
    group_layouts_[kView] =
        gpu_.create_layout(std::array{uniform(false, sizeof Frame::kAmbient)}).group;
    group_layouts_[kMaterial] = gpu_.create_layout(material).group;
    group_layouts_[kObject] =
        gpu_.create_layout(std::array{uniform(true, Frame::Object::kBoundBytes)}).group;
    const std::array handles{group_layouts_[0].get(), group_layouts_[1].get(),
                             group_layouts_[2].get()};
    const WGPUPipelineLayoutDescriptor desc{.bindGroupLayoutCount = handles.size(),
                                            .bindGroupLayouts = handles.data()};
    layout_ = own(wgpuDeviceCreatePipelineLayout(gpu_.device(), &desc));
  }

  Owned<WGPUBindGroup> create_group(Group group,
                                    std::initializer_list<WGPUBindGroupEntry> entries) const {
    const WGPUBindGroupDescriptor desc{.layout = group_layouts_[group].get(),
                                       .entryCount = entries.size(),
                                       .entries = entries.begin()};
    return own(wgpuDeviceCreateBindGroup(gpu_.device(), &desc));
  }

  void create_images() {
    const auto sampler = own(wgpuDeviceCreateSampler(gpu_.device(), nullptr));
    for (const Frame::Image& it : frame_.images) {
      const WGPUTextureUsage usage =
          it.texels.empty() ? WGPUTextureUsage_RenderAttachment | WGPUTextureUsage_CopySrc
                            : WGPUTextureUsage_CopyDst;
      const Image& image = images_.emplace_back(gpu_, it.is_depth() ? kDepthFormat : kColorFormat,
                                                it.size, usage | WGPUTextureUsage_TextureBinding);
      if (!it.texels.empty()) image.write(gpu_, bytes_of(it.texels));
      materials_.push_back(create_group(kMaterial, {{.textureView = image.view.get()},
                                                    {.binding = 1, .sampler = sampler.get()}}));
    }
  }

  void create_buffers() {
    ambient_ = upload(gpu_, bytes_of(Frame::kAmbient), WGPUBufferUsage_Uniform);
    const auto objects = upload(gpu_, bytes_of(frame_.objects), WGPUBufferUsage_Uniform);
    view_ = create_group(kView, {{.buffer = ambient_.get(), .size = WGPU_WHOLE_SIZE}});
    object_ =
        create_group(kObject, {{.buffer = objects.get(), .size = Frame::Object::kBoundBytes}});
    for (const Frame::Mesh& mesh : frame_.meshes) {
      indices_.push_back(upload(gpu_, bytes_of(Frame::kIndices), WGPUBufferUsage_Index));
      vertices_.push_back(upload(gpu_,
                                 frame_.streams_meshes ? bytes_of(frame_.meshes) : bytes_of(mesh),
                                 WGPUBufferUsage_Vertex));
      if (frame_.streams_meshes) break;
    }
  }

  Owned<WGPURenderPipeline> create_pipeline(WGPUShaderModule module,
                                            const Frame::State& state) const {
    const WGPUBlendComponent sum{WGPUBlendOperation_Add, WGPUBlendFactor_One, WGPUBlendFactor_One};
    const WGPUBlendState blend{sum, sum};
    const WGPUColorTargetState target{.format = kColorFormat,
                                      .blend = state.adds ? &blend : nullptr,
                                      .writeMask = WGPUColorWriteMask_All};
    const WGPUFragmentState fragment{
        .module = module, .entryPoint = view("shade"), .targetCount = 1, .targets = &target};
    const WGPUDepthStencilState depth{
        .format = kDepthFormat,
        .depthWriteEnabled = state.adds ? WGPUOptionalBool_False : WGPUOptionalBool_True,
        .depthCompare = kCompareFunctions[std::to_underlying(state.compare)]};
    const WGPURenderPipelineDescriptor desc{
        .layout = layout_.get(),
        .vertex = {.module = module,
                   .entryPoint = view("place"),
                   .bufferCount = 1,
                   .buffers = &kCornerLayout},
        .primitive = {.topology = WGPUPrimitiveTopology_TriangleList,
                      .frontFace = WGPUFrontFace_CCW,
                      .cullMode = state.culls_back ? WGPUCullMode_Back : WGPUCullMode_None},
        .depthStencil = state.has_depth ? &depth : nullptr,
        .multisample = {.count = 1, .mask = ~0U},
        .fragment = state.has_color ? &fragment : nullptr};
    return own(wgpuDeviceCreateRenderPipeline(gpu_.device(), &desc));
  }

  template <class Encoder>
  void encode(Encoder encoder, const DrawCalls<Encoder>& calls, const Frame::Pass& pass,
              std::size_t number) const {
    calls.set_bind_group(encoder, kView, view_.get(), 0, nullptr);
    Bound bound;
    for (const Frame::Draw& draw : pass.draws) {
      if (draw.is_culled_in(number)) continue;
      const std::uint32_t mesh = frame_.streams_meshes ? 0 : draw.mesh;
      if (changes(bound.state, draw.state))
        calls.set_pipeline(encoder, pipelines_[draw.state].get());
      if (changes(bound.image, draw.image))
        calls.set_bind_group(encoder, kMaterial, materials_[draw.image].get(), 0, nullptr);
      if (changes(bound.object, draw.object)) {
        const auto offset = static_cast<std::uint32_t>(draw.object * sizeof(Frame::Object));
        calls.set_bind_group(encoder, kObject, object_.get(), 1, &offset);
      }
      if (changes(bound.mesh, mesh)) {
        calls.set_vertex_buffer(encoder, 0, vertices_[mesh].get(), 0, WGPU_WHOLE_SIZE);
        calls.set_index_buffer(encoder, indices_[mesh].get(), WGPUIndexFormat_Uint16, 0,
                               WGPU_WHOLE_SIZE);
      }
      if (const auto& cut = draw.scissor) {
        if constexpr (std::same_as<Encoder, WGPURenderPassEncoder>) {
          wgpuRenderPassEncoderSetScissorRect(encoder, cut->x, cut->y, cut->width, cut->height);
        } else {
          throw std::runtime_error("a render bundle cannot set a scissor");
        }
      }
      calls.draw_indexed(encoder, Frame::kIndices.size(), 1, 0,
                         static_cast<std::int32_t>(4 * (draw.mesh - mesh)), 0);
    }
  }

  const Frame& frame_;
  Completion completion_;
  Gpu gpu_;
  std::array<Owned<WGPUBindGroupLayout>, 3> group_layouts_;
  Owned<WGPUPipelineLayout> layout_;
  std::vector<Image> images_;
  std::vector<Owned<WGPUBuffer>> vertices_;
  std::vector<Owned<WGPUBuffer>> indices_;
  Owned<WGPUBuffer> ambient_;
  Owned<WGPUBindGroup> view_;
  std::vector<Owned<WGPUBindGroup>> materials_;
  Owned<WGPUBindGroup> object_;
  std::vector<Owned<WGPURenderPipeline>> pipelines_;
  std::vector<Owned<WGPURenderBundle>> bundles_;
};

}  // namespace
}  // namespace wgpu

std::unique_ptr<Job> load_on_wgpu(const Frame& frame, DeviceIdentity identity, Encoding encoding) {
  return std::make_unique<wgpu::WgpuFrames>(frame, identity, encoding);
}

}  // namespace halyard::bench
