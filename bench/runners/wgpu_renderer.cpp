// wgpu-native in its best ordinary use: one shader module and one explicit layout for all
// pipelines, one bind group with a dynamic offset, and no call that changes nothing.
#include <fmt/format.h>

#include <array>
#include <utility>
#include <vector>

#include "runners/renderer.hpp"
#include "runners/wgpu_drawing.hpp"

namespace halyard::bench {
namespace wgpu {
namespace {

/// By BlendOp.
constexpr std::array kBlendOperations{WGPUBlendOperation_Add, WGPUBlendOperation_Subtract,
                                      WGPUBlendOperation_ReverseSubtract, WGPUBlendOperation_Min,
                                      WGPUBlendOperation_Max};

struct Pipeline {
  Owned<WGPURenderPipeline> handle;
  Permutation state;
};

class PictureJob final : public Job {
 public:
  PictureJob(const Gpu& gpu, const Layout& layout, const std::vector<Pipeline>& pipelines,
             const Picture& picture, Encoding encoding)
      : gpu_(gpu),
        pipelines_(pipelines),
        picture_(picture),
        color_(gpu, kColorFormat, picture.size,
               WGPUTextureUsage_RenderAttachment | WGPUTextureUsage_CopySrc),
        depth_(gpu, kDepthFormat, picture.size, WGPUTextureUsage_RenderAttachment),
        corners_(upload(gpu, bytes_of(kCorners), WGPUBufferUsage_Vertex)),
        tiles_(upload(gpu, bytes_of(picture.tiles), WGPUBufferUsage_Uniform)) {
    const WGPUBindGroupEntry entry{.buffer = tiles_.get(), .size = Tile::kBoundBytes};
    const WGPUBindGroupDescriptor desc{
        .layout = layout.group.get(), .entryCount = 1, .entries = &entry};
    group_ = own(wgpuDeviceCreateBindGroup(gpu.device(), &desc));
    if (encoding == Encoding::once) {
      bundle_ = record_bundle(gpu, true, true, [&](auto encoder) { encode(encoder, kInBundle); });
    }
    gpu.submit([](WGPUCommandEncoder) {});  // Sends the uploads.
    gpu.wait();
  }

  void submit(std::size_t /*slot_set*/) override {
    gpu_.submit([&](WGPUCommandEncoder encoder) {
      const auto pass = begin_pass(encoder, &color_, &depth_, kClearDepth, WGPUStoreOp_Discard);
      if (WGPURenderBundle bundle = bundle_.get()) {
        wgpuRenderPassEncoderExecuteBundles(pass.get(), 1, &bundle);
      } else {
        encode(pass.get(), kInPass);
      }
      wgpuRenderPassEncoderEnd(pass.get());
    });
  }
  bool poll() override { return completion_.poll(gpu_); }
  void wait() override { gpu_.wait(); }

  void read(BufferId /*buffer*/, std::span<std::uint32_t> words) override {
    color_.read(gpu_, words);
  }

 private:
  template <class Encoder>
  void encode(Encoder encoder, const DrawCalls<Encoder>& calls) const {
    calls.set_vertex_buffer(encoder, 0, corners_.get(), 0, sizeof kCorners);
    const Pipeline* bound = nullptr;
    for (std::size_t draw = 0; draw < picture_.tiles.size(); ++draw) {
      const Pipeline& pipeline = pipelines_[picture_.pipelines[draw]];
      if (std::exchange(bound, &pipeline) != &pipeline) {
        calls.set_pipeline(encoder, pipeline.handle.get());
      }
      const auto offset = static_cast<std::uint32_t>(draw * sizeof(Tile));
      calls.set_bind_group(encoder, 0, group_.get(), 1, &offset);
      calls.draw(encoder, pipeline.state.vertices(), 1, pipeline.state.first_vertex(), 0);
    }
  }

  const Gpu& gpu_;
  const std::vector<Pipeline>& pipelines_;
  const Picture& picture_;
  Image color_;
  Image depth_;
  Owned<WGPUBuffer> corners_;
  Owned<WGPUBuffer> tiles_;
  Owned<WGPUBindGroup> group_;
  Owned<WGPURenderBundle> bundle_;
  Completion completion_;
};

class WgpuRenderer final : public Renderer {
 public:
  explicit WgpuRenderer(DeviceIdentity identity) : gpu_(identity) {
    const WGPUBindGroupLayoutEntry tile{.visibility = WGPUShaderStage_Vertex,
                                        .buffer = {.type = WGPUBufferBindingType_Uniform,
                                                   .hasDynamicOffset = true,
                                                   .minBindingSize = Tile::kBoundBytes}};
    layout_ = gpu_.create_layout({&tile, 1});
  }

  std::string_view name() const override { return "wgpu"; }

  void start_over(std::uint32_t salt) override {
    pipelines_.clear();
    module_ =
        gpu_.create_module(fmt::format("{}const SALT = {}u;\n", embedded_text("tile.wgsl"), salt));
    gpu_.wait();
  }

  void add_pipeline(const Permutation& state) override {
    const WGPUBlendComponent equation{kBlendOperations[std::to_underlying(state.op)],
                                      WGPUBlendFactor_One, WGPUBlendFactor_One};
    const WGPUBlendState blend{equation, equation};
    const WGPUColorTargetState target{
        .format = kColorFormat,
        .blend = state.blends ? &blend : nullptr,
        .writeMask = WGPUColorWriteMask_All & ~(state.writes_alpha ? 0 : WGPUColorWriteMask_Alpha)};
    const WGPUFragmentState fragment{
        .module = module_.get(), .entryPoint = view("shade"), .targetCount = 1, .targets = &target};
    const WGPUDepthStencilState depth{
        .format = kDepthFormat,
        .depthWriteEnabled = state.writes_depth ? WGPUOptionalBool_True : WGPUOptionalBool_False,
        .depthCompare = kCompareFunctions[std::to_underlying(state.compare)]};
    const WGPURenderPipelineDescriptor desc{
        .layout = layout_.pipeline.get(),
        .vertex = {.module = module_.get(),
                   .entryPoint = view("place"),
                   .bufferCount = 1,
                   .buffers = &kCornerLayout},
        .primitive = {.topology = state.strip ? WGPUPrimitiveTopology_TriangleStrip
                                              : WGPUPrimitiveTopology_TriangleList,
                      .frontFace = WGPUFrontFace_CCW,
                      .cullMode = state.culls_back ? WGPUCullMode_Back : WGPUCullMode_None},
        .depthStencil = &depth,
        .multisample = {.count = 1, .mask = ~0U},
        .fragment = &fragment};
    pipelines_.push_back({own(wgpuDeviceCreateRenderPipeline(gpu_.device(), &desc)), state});
    gpu_.throw_any_error();
  }

  std::unique_ptr<Job> load(const Picture& picture, Encoding encoding) override {
    return std::make_unique<PictureJob>(gpu_, layout_, pipelines_, picture, encoding);
  }

 private:
  Gpu gpu_;
  Layout layout_;
  Owned<WGPUShaderModule> module_;
  std::vector<Pipeline> pipelines_;
};

}  // namespace
}  // namespace wgpu

std::unique_ptr<Renderer> open_wgpu_renderer(DeviceIdentity identity) {
  return std::make_unique<wgpu::WgpuRenderer>(identity);
}

}  // namespace halyard::bench
