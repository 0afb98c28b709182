// Adopting an application's device, and asking it for features.
#include <gmock/gmock.h>

#include <atomic>
#include <thread>

#include "halyard/compiler.hpp"
#include "interop/application.hpp"

namespace halyard::test {
namespace {

using testing::Contains;
using testing::StrEq;

class AdoptedDevice : public Application {
 protected:
  void expect_a_kernel_runs() {
    const Words start = random_words(100, 1);
    const Buffer state = holding("state", start);
    Graph graph;
    advance(graph, state, 5);
    run(graph);
    run(must(device_.compile(graph)));
    EXPECT_EQ(words_in(state), advanced(advanced(start, 5), 5));
  }

  /// Those of the same device when Halyard opens it, less what takes a window or a second queue.
  std::vector<std::string> usual_capabilities() const {
    for (DeviceInfo& info : must(list_devices()).devices) {
      if (info.backend != "vulkan" || info.driver != device_.info().driver) continue;
      std::erase(info.capabilities, capability::present);
      std::erase(info.capabilities, capability::transfer_queue);
      return info.capabilities;
    }
    return {};
  }

  void chain(auto& features) {
    features.pNext = std::exchange(external_.features.pNext, &features);
  }

  VkPhysicalDeviceVulkan11Features v11_{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_FEATURES};
  VkPhysicalDeviceVulkan12Features v12_{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES};
  VkPhysicalDeviceVulkan13Features v13_{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES};
};

TEST_F(AdoptedDevice, WithWhatWasRequestedItHasEveryCapability) {
  share_device();
  EXPECT_EQ(device_.info().capabilities, usual_capabilities());
  EXPECT_NE(device_.info().robustness, Robustness::none);
  EXPECT_EQ(must(vulkan::handles(device_)).device, vk_.device);
  EXPECT_EQ(must(vulkan::handles(device_)).queue, vk_.queue);
  expect_a_kernel_runs();
}

TEST_F(AdoptedDevice, RequestsGoInTheApplicationsOwnStructs) {
  create_instance();
  chain(v11_);
  chain(v12_);
  chain(v13_);
  v12_.imagelessFramebuffer = VK_TRUE;
  external_.extensions = {VK_EXT_ROBUSTNESS_2_EXTENSION_NAME};
  must(vulkan::request_features(external_));
  must(vulkan::request_features(external_));

  EXPECT_TRUE(v11_.storageBuffer16BitAccess && v12_.timelineSemaphore && v12_.shaderInt8);
  EXPECT_TRUE(v13_.synchronization2 && v13_.dynamicRendering && v13_.shaderIntegerDotProduct);
  EXPECT_TRUE(v12_.imagelessFramebuffer);
  EXPECT_FALSE(v11_.protectedMemory || v12_.samplerFilterMinmax || v13_.privateData);
  EXPECT_THAT(external_.extensions, Contains(StrEq(VK_EXT_ROBUSTNESS_2_EXTENSION_NAME)).Times(1));
  create_own_device();  // The layer refuses a chain with a feature in two structs.
  device_ = must(vulkan::adopt_device(external_));
  EXPECT_EQ(device_.info().capabilities, usual_capabilities());
}

TEST_F(AdoptedDevice, OnVulkan12RequestsTakeExtensions) {
  create_instance(VK_API_VERSION_1_2);
  VkPhysicalDeviceImagelessFramebufferFeatures theirs{
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_IMAGELESS_FRAMEBUFFER_FEATURES, nullptr, VK_TRUE};
  chain(theirs);
  must(vulkan::request_features(external_));
  EXPECT_THAT(external_.extensions, Contains(StrEq(VK_KHR_SYNCHRONIZATION_2_EXTENSION_NAME)));
  create_own_device();
  device_ = must(vulkan::adopt_device(external_));
  EXPECT_TRUE(device_.info().has(capability::graphics));
  EXPECT_FALSE(device_.info().has(capability::spirv_1_6));
  expect_a_kernel_runs();
}

TEST_F(AdoptedDevice, WhatTheDescGoesWithoutIsNotRequested) {
  create_instance();
  chain(v12_);
  must(vulkan::request_features(external_, {.disable = {"int8"}, .robust = false}));
  EXPECT_FALSE(v12_.shaderInt8 || external_.features.features.robustBufferAccess);
  EXPECT_TRUE(v12_.bufferDeviceAddress);
}

TEST_F(AdoptedDevice, ItHasOnlyWhatTheApplicationTurnedOn) {
  create_instance();
  VkPhysicalDeviceTimelineSemaphoreFeatures timeline{
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_TIMELINE_SEMAPHORE_FEATURES, nullptr, VK_TRUE};
  VkPhysicalDeviceShaderFloat16Int8Features narrow{
      .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_FLOAT16_INT8_FEATURES,
      .shaderInt8 = VK_TRUE};
  v13_.synchronization2 = VK_TRUE;
  chain(timeline);
  chain(narrow);
  chain(v13_);
  create_own_device();
  device_ = must(vulkan::adopt_device(external_));

  EXPECT_TRUE(device_.info().has(capability::int8));
  for (const auto name : {capability::float16, capability::int64, capability::packed_dot,
                          capability::buffer_address, capability::shader_clock}) {
    EXPECT_FALSE(device_.info().has(name)) << name;
  }
  EXPECT_EQ(device_.info().robustness, Robustness::none);
  EXPECT_ERROR(device_.create_texture({.format = Format::r8unorm}), unsupported, "graphics");
  expect_a_kernel_runs();
}

TEST_F(AdoptedDevice, DrawingTakesOnlyDynamicRenderingMore) {
  create_instance(VK_API_VERSION_1_2);
  VkPhysicalDeviceSynchronization2Features barriers{
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SYNCHRONIZATION_2_FEATURES, nullptr, VK_TRUE};
  VkPhysicalDeviceDynamicRenderingFeatures rendering{
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DYNAMIC_RENDERING_FEATURES, nullptr, VK_TRUE};
  v12_.timelineSemaphore = VK_TRUE;
  chain(v12_);
  chain(barriers);
  chain(rendering);
  // The last is of no use without its feature.
  external_.extensions = {VK_KHR_SYNCHRONIZATION_2_EXTENSION_NAME,
                          VK_KHR_DYNAMIC_RENDERING_EXTENSION_NAME,
                          VK_EXT_EXTENDED_DYNAMIC_STATE_EXTENSION_NAME};
  create_own_device();
  device_ = must(vulkan::adopt_device(external_));
  EXPECT_FALSE(device_.info().has(capability::dynamic_cull_mode));

  const char* vertex =
      "#version 450\nlayout(location = 0) in vec2 at; void main() { gl_Position = vec4(at, 0, 1); "
      "}";
  const char* fragment =
      "#version 450\nlayout(location = 0) out uint value; void main() { value = 7; }";
  const Bundle shaders = must(
      Bundle::from_bytes(must(compiler::pack({{{"a.vert", vertex}, {"b.frag", fragment}}})).bytes));
  const RenderPipeline pipeline = must(device_.create_render_pipeline(
      {.vertex = {shaders},
       .fragment = {shaders},
       .vertex_buffers = {{.stride = 8, .attributes = {{0, VertexFormat::float32x2}}}},
       .targets = {{Format::r32uint}}}));
  const Texture target = must(device_.create_texture({.format = Format::r32uint, .size = {2, 1}}));
  const std::vector<float> over_the_left_half{0, -3, 0, 3, -3, 0};
  Graph graph;
  graph.begin_pass({.color = {{.view = target}}});
  graph.draw(pipeline, {.count = 3, .vertices = {graph.data(bytes_of(over_the_left_half))}});
  graph.end_pass();
  run(graph);
  Words texels(2);
  must(device_.read(target, writable_bytes_of(texels)));
  EXPECT_EQ(texels, (Words{7, 0}));
}

TEST_F(AdoptedDevice, OneBelowTheFloorIsRefusedWithWhatItLacks) {
  create_instance();
  v12_.timelineSemaphore = VK_TRUE;
  chain(v12_);
  create_own_device();
  EXPECT_ERROR(vulkan::adopt_device(external_), unsupported, "synchronization2");
  v12_.timelineSemaphore = VK_FALSE;
  EXPECT_ERROR(vulkan::adopt_device(external_), unsupported, "timeline semaphores");
}

TEST_F(AdoptedDevice, MistakesInItsDescriptionAreNamed) {
  share_device();
  const auto with = [&](const std::function<void(vulkan::ExternalDevice&)>& change) {
    vulkan::ExternalDevice changed = external_;
    change(changed);
    return vulkan::adopt_device(changed);
  };
  EXPECT_ERROR(vulkan::adopt_device({}), invalid_argument, "get_instance_proc_addr");
  EXPECT_ERROR(with([](auto& it) { it.handles.queue = {}; }), invalid_argument, "queue");
  EXPECT_ERROR(with([](auto& it) { it.handles.queue_family = 77; }), unsupported, "family", 77);
  EXPECT_ERROR(with([](auto& it) { it.api_version = VK_API_VERSION_1_1; }), unsupported, "1.1");
  EXPECT_ERROR(with([](auto& it) { it.lock_queue = [] {}; }), invalid_argument, "unlock_queue");
  EXPECT_ERROR(with([](auto& it) { it.extensions = {nullptr}; }), invalid_argument, "extension");
  EXPECT_ERROR(with([](auto& it) { it.features = {}; }), invalid_argument, "sType");
  EXPECT_ERROR(vulkan::adopt_device(external_, {.name = "cpu"}), invalid_argument, "name");
  EXPECT_ERROR(vulkan::adopt_device(external_, {.validate = true}), invalid_argument, "validate");
  EXPECT_ERROR(vulkan::request_features(external_), invalid_argument, "before");
}

TEST_F(AdoptedDevice, ClosingWaitsForNoWorkOfTheApplicationsAndThenLetsGo) {
  external_.owner = std::make_shared<int>();
  share_device();
  Buffer last = zeroed("last", 4);
  const vulkan::Semaphore gate{create_semaphore(VK_SEMAPHORE_TYPE_TIMELINE), 1};
  must(device_.wait_idle());
  submit({.wait = gate});

  close();
  EXPECT_GT(external_.owner.use_count(), 1);
  last = {};
  EXPECT_EQ(external_.owner.use_count(), 1);
  signal_from_host(gate);
}

TEST_F(AdoptedDevice, TwoThreadsShareTheQueueUnderTheApplicationsLock) {
  std::mutex mutex;
  std::atomic<std::uint64_t> locks = 0;
  external_.lock_queue = [&] {
    mutex.lock();
    ++locks;
  };
  external_.unlock_queue = [&] { mutex.unlock(); };
  share_device();
  {
    const std::jthread engine([&] {
      for (int frame = 0; frame < 200; ++frame) {
        const std::scoped_lock lock(mutex);
        submit({});
      }
    });
    for (int round = 0; round < 10; ++round) expect_a_kernel_runs();
  }
  EXPECT_EQ(locks, device_.counters().submissions);
  close();
}

}  // namespace
}  // namespace halyard::test
