// The rules that are relaxed for programs written for wgpu hold for all others.
#include "webgpu/session.hpp"

namespace halyard::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

using WebGpuStrictness = WebGpuSession;

TEST_F(WebGpuStrictness, WritableBindingsMayNotOverlap) {
  WGPUComputePipeline both = pipeline(R"(
    @group(0) @binding(0) var<storage, read_write> a: u32;
    @group(0) @binding(1) var<storage, read_write> b: u32;
    @compute @workgroup_size(1) fn main() { a = 1; b = 2; })");
  WGPUBuffer words = buffer(4);
  EXPECT_THAT(error_of([&] { dispatch(both, {words, words}); }),
              HasSubstr("overlaps another writable binding of buffer 'cargo'"));
  EXPECT_THAT(read(words), ElementsAre(0));
}

TEST_F(WebGpuStrictness, AnAutomaticLayoutServesOnlyItsPipelineEvenInARepeat) {
  WGPUComputePipeline own = pipeline(kIncrement);
  WGPUComputePipeline twin = pipeline(kIncrement);
  WGPUBindGroup group = keep(new_group(own, {buffer(4)}), wgpuBindGroupRelease);
  const auto run = [&](WGPUComputePipeline chosen) {
    submit([&](WGPUCommandEncoder encoder) {
      WGPUComputePassEncoder pass = wgpuCommandEncoderBeginComputePass(encoder, nullptr);
      wgpuComputePassEncoderSetPipeline(pass, chosen);
      wgpuComputePassEncoderSetBindGroup(pass, 0, group, 0, nullptr);
      wgpuComputePassEncoderDispatchWorkgroups(pass, 1, 1, 1);
      wgpuComputePassEncoderEnd(pass);
      wgpuComputePassEncoderRelease(pass);
    });
  };
  for (int each = 0; each < 3; ++each) run(own);
  EXPECT_THAT(error_of([&] { run(twin); }), HasSubstr("an automatic layout serves only its own"));
}

TEST_F(WebGpuStrictness, AMappingForReadingGivesNoWritableOrOverlappingRange) {
  WGPUBuffer staging = buffer(32, WGPUBufferUsage_MapRead);
  MapResult result;
  wait(wgpuBufferMapAsync(staging, WGPUMapMode_Read, 0, 32, result.callback()));
  EXPECT_EQ(wgpuBufferGetMappedRange(staging, 0, 16), nullptr);
  EXPECT_NE(wgpuBufferGetConstMappedRange(staging, 0, 16), nullptr);
  EXPECT_EQ(wgpuBufferGetConstMappedRange(staging, 8, 16), nullptr);
  EXPECT_THAT(std::exchange(log_, {}),
              ElementsAre(HasSubstr("only for reading"), HasSubstr("overlaps")));
}

class WebGpuAsWgpu : public WebGpuSession {
 protected:
  // NOLINTBEGIN(concurrency-mt-unsafe): no other thread runs yet
  WebGpuAsWgpu() { setenv("HALYARD_RULES", "wgpu", 1); }
  ~WebGpuAsWgpu() override { unsetenv("HALYARD_RULES"); }
  // NOLINTEND(concurrency-mt-unsafe)
};

TEST_F(WebGpuAsWgpu, AnAdapterComesAtOnceAndAMappingForReadingGivesAnyRange) {
  bool has_come = false;
  const auto on_adapter = [](WGPURequestAdapterStatus, WGPUAdapter adapter, WGPUStringView,
                             void* to, void*) {
    *static_cast<bool*>(to) = true;
    wgpuAdapterRelease(adapter);
  };
  wgpuInstanceRequestAdapter(instance_, nullptr,
                             {nullptr, WGPUCallbackMode_AllowProcessEvents, on_adapter, &has_come});
  EXPECT_TRUE(has_come);

  WGPUBuffer staging = buffer(32, WGPUBufferUsage_MapRead);
  MapResult result;
  wait(wgpuBufferMapAsync(staging, WGPUMapMode_Read, 0, 32, result.callback()));
  EXPECT_NE(wgpuBufferGetMappedRange(staging, 0, 16), nullptr);
}

TEST_F(WebGpuStrictness, NullHandlesAndUnknownValuesAreErrors) {
  const auto encoding = [&](const auto& encode) { return error_of([&] { submit(encode); }); };
  EXPECT_THAT(encoding([](auto encoder) { wgpuCommandEncoderClearBuffer(encoder, nullptr, 0, 4); }),
              HasSubstr("the buffer is null"));
  EXPECT_THAT(encoding([](auto encoder) {
                wgpuRenderPassEncoderRelease(wgpuCommandEncoderBeginRenderPass(encoder, nullptr));
              }),
              HasSubstr("the descriptor is null"));
  EXPECT_THAT(error_of([&] { buffer(4, WGPUBufferUsage{1} << 40); }), HasSubstr("unknown flags"));
  WGPUChainedStruct unknown{nullptr, WGPUSType_ShaderSourceWGSL};
  const WGPUSamplerDescriptor descriptor{.nextInChain = &unknown, .maxAnisotropy = 1};
  EXPECT_THAT(error_of([&] { wgpuSamplerRelease(wgpuDeviceCreateSampler(device_, &descriptor)); }),
              HasSubstr("sType"));
}

}  // namespace
}  // namespace halyard::test
