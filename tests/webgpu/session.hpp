#pragma once

#include <gmock/gmock.h>
#include <halyard/webgpu.h>
#include <webgpu.h>
#include <wgpu.h>

#include <functional>
#include <initializer_list>
#include <mutex>
#include <string>
#include <string_view>
#include <vector>

namespace halyard::test {

inline WGPUStringView string_view_of(std::string_view text) { return {text.data(), text.size()}; }
inline std::string string_of(WGPUStringView text) { return {text.data, text.length}; }

/// Adds one to each word of binding 0.
inline constexpr std::string_view kIncrement = R"(
  @group(0) @binding(0) var<storage, read_write> words: array<u32>;
  @compute @workgroup_size(1) fn main(@builtin(global_invocation_id) id: vec3u) { words[id.x]++; })";

/// All of a buffer, or a view.
struct BoundResource {
  BoundResource(WGPUBuffer buffer) : entry{.buffer = buffer, .size = WGPU_WHOLE_SIZE} {}
  BoundResource(WGPUTextureView view) : entry{.textureView = view} {}

  WGPUBindGroupEntry entry;
};

/// A device that was opened with no extension, and so keeps to the specification. A test fails on
/// an error that it does not ask for, and on a message of the Vulkan validation layer.
class WebGpuSession : public testing::Test {
 protected:
  void SetUp() override { open(true); }
  void TearDown() override;
  void open(bool validate);

  /// Releases the object when the test ends.
  template <class Handle>
  Handle keep(Handle handle, void (*release)(Handle)) {
    const std::scoped_lock lock(mutex_);
    releases_.emplace_back([=] { release(handle); });
    return handle;
  }

  WGPUWaitStatus wait(WGPUFuture future, std::uint64_t timeout_ns = UINT64_MAX) const;
  /// The message of the validation error that `body` causes, or nothing.
  std::string error_of(const std::function<void()>& body) const;
  HalyardWebGpuCounters counters() const;

  /// It can also be copied to and from, unless it can be mapped. The caller releases it.
  WGPUBuffer new_buffer(std::uint64_t size, WGPUBufferUsage usage = WGPUBufferUsage_Storage) const;
  WGPUBuffer buffer(std::uint64_t size, WGPUBufferUsage usage = WGPUBufferUsage_Storage);
  WGPUShaderModule module(std::string_view code);
  WGPUComputePipeline pipeline(std::string_view code);
  /// For group 0 of the pipeline. The caller releases it.
  WGPUBindGroup new_group(WGPUComputePipeline pipeline,
                          std::initializer_list<BoundResource> resources) const;

  void submit(const std::function<void(WGPUCommandEncoder)>& encode) const;
  /// Submits a pass that has no commands.
  void run_pass(const WGPURenderPassDescriptor& descriptor) const;
  void dispatch(WGPUComputePipeline pipeline, std::initializer_list<BoundResource> resources,
                std::uint32_t groups = 1) const;
  std::vector<std::uint32_t> read(WGPUBuffer from) const;

  std::vector<WGPUFeatureName> features_;  ///< To ask for.
  WGPUInstance instance_ = nullptr;
  WGPUAdapter adapter_ = nullptr;
  WGPUDevice device_ = nullptr;
  WGPUQueue queue_ = nullptr;
  std::vector<WGPUDeviceLostReason> losses_;
  std::vector<std::string> log_;  ///< A test clears what it expects.

 private:
  std::mutex mutex_;
  std::vector<std::function<void()>> releases_;
};

/// Records what a call of wgpuBufferMapAsync is told.
struct MapResult {
  WGPUBufferMapCallbackInfo callback(WGPUCallbackMode mode = WGPUCallbackMode_WaitAnyOnly);

  std::vector<WGPUMapAsyncStatus> statuses;
};

}  // namespace halyard::test
