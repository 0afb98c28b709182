// Buffers, images and semaphores that pass between an application and Halyard.
#include <gmock/gmock.h>

#include <atomic>
#include <thread>

#include "interop/application.hpp"

namespace manual {
#include "interop_example.inc"
}

namespace halyard::test {
namespace {

constexpr VkBufferUsageFlags kStorageAndCopies = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT |
                                                 VK_BUFFER_USAGE_TRANSFER_SRC_BIT |
                                                 VK_BUFFER_USAGE_TRANSFER_DST_BIT;
constexpr VkImageUsageFlags kImageCopies =
    VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT;
constexpr VkImageLayout kSource = VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL;
constexpr VkImageLayout kDestination = VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL;

void clear_image(VkCommandBuffer commands, VkImage image, const VkClearColorValue& value) {
  const VkImageSubresourceRange all{VK_IMAGE_ASPECT_COLOR_BIT, 0, VK_REMAINING_MIP_LEVELS, 0,
                                    VK_REMAINING_ARRAY_LAYERS};
  vkCmdClearColorImage(commands, image, kDestination, &value, 1, &all);
}

class Sharing : public Application {
 protected:
  void SetUp() override { share_device(); }

  void fill(VkBuffer buffer, std::uint32_t value) {
    submit({[&](VkCommandBuffer commands) {
      vkCmdFillBuffer(commands, buffer, 0, VK_WHOLE_SIZE, value);
    }});
  }
  vulkan::ExternalImage small_image(VkImageUsageFlags usage = kImageCopies) {
    return create_image(
        {.label = "theirs", .format = VK_FORMAT_R32_UINT, .size = {2, 2}, .usage = usage});
  }
};

TEST_F(Sharing, AKernelRunsBetweenTheApplicationsWriteAndItsRead) {
  const OwnBuffer theirs = create_buffer(100, kStorageAndCopies);
  const OwnBuffer copy = create_buffer(100, kStorageAndCopies);
  const Buffer state = must(vulkan::adopt_buffer(device_, theirs.external));
  Graph graph;
  advance(graph, state, 5);
  const Program program = must(device_.compile(graph));

  for (const std::uint32_t frame : {7U, 8U, 9U}) {
    fill(theirs.external.buffer, frame);
    must(vulkan::enter(device_));
    must(device_.submit(program));
    must(vulkan::leave(device_));
    submit({[&](VkCommandBuffer commands) {
      const VkBufferCopy all{0, 0, 400};
      vkCmdCopyBuffer(commands, theirs.external.buffer, copy.external.buffer, 1, &all);
    }});
    finish();
    EXPECT_EQ(copy.contents(), advanced(Words(100, frame), 5));
  }
  EXPECT_EQ(must(vulkan::handle(state)), theirs.external.buffer);
}

TEST_F(Sharing, WithoutEnteringTheLayerSeesTheHazard) {
  const OwnBuffer theirs = create_buffer(100, kStorageAndCopies);
  Graph graph;
  advance(graph, must(vulkan::adopt_buffer(device_, theirs.external)), 5);
  fill(theirs.external.buffer, 7);
  run(graph);
  EXPECT_THAT(take_errors(), testing::Contains(testing::HasSubstr("SYNC-HAZARD")));
}

TEST_F(Sharing, WorkWaitsForATimelineSemaphoreAndSignalsAnother) {
  const OwnBuffer theirs = create_buffer(100, kStorageAndCopies);
  Graph graph;
  advance(graph, must(vulkan::adopt_buffer(device_, theirs.external)), 5);
  const vulkan::Semaphore ready{create_semaphore(VK_SEMAPHORE_TYPE_TIMELINE), 3};
  const vulkan::Semaphore done{create_semaphore(VK_SEMAPHORE_TYPE_TIMELINE), 42};

  must(vulkan::enter(device_, {.wait = {ready}}));
  const Fence ran = must(device_.submit(graph));
  const Fence left = must(vulkan::leave(device_, {.signal = {done}}));
  signal_from_host({ready.semaphore, 2});
  EXPECT_ERROR(ran.wait(std::chrono::milliseconds(20)), timeout);
  std::uint64_t value = 1;
  vkGetSemaphoreCounterValue(vk_.device, done.semaphore, &value);
  EXPECT_EQ(value, 0);

  signal_from_host(ready);
  must(left.wait());
  const VkSemaphoreWaitInfo until{
      VK_STRUCTURE_TYPE_SEMAPHORE_WAIT_INFO, nullptr, 0, 1, &done.semaphore, &done.value};
  EXPECT_EQ(vkWaitSemaphores(vk_.device, &until, UINT64_MAX), VK_SUCCESS);
  EXPECT_TRUE(must(ran.poll()));
}

TEST_F(Sharing, ImagesOfEachUsageKeepTheirContentsThroughEntryAndExit) {
  const Extent size{4, 4, 3};
  for (const VkImageUsageFlags usage :
       {0, int{VK_IMAGE_USAGE_SAMPLED_BIT}, int{VK_IMAGE_USAGE_STORAGE_BIT},
        int{VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT}}) {
    const auto theirs = create_image({.format = VK_FORMAT_R32_UINT,
                                      .size = size,
                                      .dimension = Dimension::d2_array,
                                      .mips = 2,
                                      .usage = usage | kImageCopies});
    const Texture texture = must(vulkan::adopt_image(device_, theirs));
    EXPECT_EQ(texture.shape().format, Format::r32uint);
    submit({[&](VkCommandBuffer commands) {
      transition(commands, theirs.image, VK_IMAGE_LAYOUT_UNDEFINED, kDestination);
      clear_image(commands, theirs.image, {.uint32 = {77}});
    }});

    must(vulkan::enter(device_, {.textures = {{texture, kDestination}}}));
    const Words layer = random_words(16, usage);
    must(device_.upload(texture.layer(1), bytes_of(layer)));
    Words corner(4);
    must(device_.read(texture.mip(1).layer(2), writable_bytes_of(corner)));
    must(vulkan::leave(device_, {.textures = {{texture, kSource}}}));

    Words expected(48, 77);
    overwrite(expected, 16, layer);
    EXPECT_EQ(texels_of(theirs.image, size), expected);
    EXPECT_EQ(corner, Words(4, 77));
  }
}

TEST_F(Sharing, ADepthImageEntersUndefinedAndIsDrawnTo) {
  const auto theirs =
      create_image({.format = VK_FORMAT_D32_SFLOAT_S8_UINT,
                    .size = {2, 2},
                    .usage = VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT | kImageCopies});
  const Texture depth = must(vulkan::adopt_image(device_, theirs));
  Graph graph;
  graph.begin_pass({.depth_stencil = {.view = depth, .clear_depth = 0.25F}});
  graph.end_pass();
  must(vulkan::enter(device_, {.textures = {{depth}}}));
  run(graph);
  must(vulkan::leave(device_, {.textures = {{depth, VK_IMAGE_LAYOUT_GENERAL}}}));
  must(vulkan::enter(device_, {.textures = {{depth, VK_IMAGE_LAYOUT_GENERAL}}}));
  std::vector<float> depths(4);
  must(device_.read(depth, writable_bytes_of(depths)));
  EXPECT_EQ(depths, std::vector(4, 0.25F));
}

TEST_F(Sharing, WorkOnATextureThatTheApplicationHasIsRefused) {
  const Texture texture = must(vulkan::adopt_image(device_, small_image()));
  const Buffer result = zeroed("result", 16);
  Graph fixed;
  fixed.copy(texture, result);
  const Program program = must(device_.compile(fixed));
  Graph late;
  const TextureSlot slot = late.texture_slot("slot", texture.shape());
  late.copy(slot, result);
  const Program with_slot = must(device_.compile(late));

  for (int turn = 0; turn < 2; ++turn) {
    EXPECT_ERROR(device_.submit(fixed), in_use, "theirs", "application");
    EXPECT_ERROR(device_.submit(program), in_use, "theirs");
    EXPECT_ERROR(device_.submit(with_slot, {{slot, texture}}), in_use, "theirs");
    EXPECT_ERROR(device_.upload(texture, bytes_of(Words(4))), in_use, "theirs");
    must(vulkan::enter(device_, {.textures = {{texture}}}));
    run(program);
    run(with_slot, {{slot, texture}});
    must(vulkan::leave(device_, {.textures = {{texture, kSource}}}));
  }
}

TEST_F(Sharing, ARefusedTurnChangesNothing) {
  const Texture texture = must(vulkan::adopt_image(device_, small_image()));
  const Texture own = must(device_.create_texture({.label = "own", .format = Format::r32uint}));
  const std::uint64_t submissions = device_.counters().submissions;
  EXPECT_ERROR(vulkan::enter(device_, {.textures = {{texture}, {own}}}), invalid_argument, "own",
               "already");
  EXPECT_ERROR(vulkan::enter(device_, {.textures = {{texture}, {texture}}}), invalid_argument,
               "twice");
  EXPECT_ERROR(vulkan::enter(device_, {.textures = {vulkan::TextureLayout{}}}), invalid_argument,
               "Texture");
  EXPECT_ERROR(vulkan::enter(device_, {.wait = {vulkan::Semaphore{}}}), invalid_argument,
               "VkSemaphore");
  EXPECT_ERROR(vulkan::leave(device_, {.textures = {{own, kSource}, {texture, kSource}}}),
               invalid_argument, "theirs", "already");
  EXPECT_ERROR(vulkan::leave(device_, {.textures = {{own}}}), invalid_argument, "own", "undefined");
  const Device other = must(vulkan::adopt_device(external_));
  EXPECT_ERROR(vulkan::enter(other, {.textures = {{texture}}}), invalid_argument, "another device");

  EXPECT_EQ(device_.counters().submissions, submissions);
  EXPECT_OK(device_.upload(own, bytes_of(1U)));
  EXPECT_OK(vulkan::enter(device_, {.textures = {{texture}}}));
}

TEST_F(Sharing, WhatCannotBeAdoptedIsNamed) {
  EXPECT_ERROR(vulkan::adopt_buffer(device_, {.label = "none", .size = 4}), invalid_argument,
               "none", "null");
  EXPECT_ERROR(vulkan::adopt_image(device_, {.label = "none"}), invalid_argument, "none", "null");
  auto buffer = create_buffer(1, kStorageAndCopies).external;
  buffer.size = 0;
  EXPECT_ERROR(vulkan::adopt_buffer(device_, buffer), invalid_argument, "theirs", "zero");

  auto image = small_image();
  Graph graph;
  graph.begin_pass({.color = {{.view = must(vulkan::adopt_image(device_, image))}}});
  graph.end_pass();
  EXPECT_FALSE(graph.validate()) << "its usage has no drawing";
  image.mips = 3;
  EXPECT_ERROR(vulkan::adopt_image(device_, image), invalid_argument, "theirs", "mips");
  image.usage = 0;
  EXPECT_ERROR(vulkan::adopt_image(device_, image), invalid_argument, "usage");
  image.format = VK_FORMAT_R5G6B5_UNORM_PACK16;
  EXPECT_ERROR(vulkan::adopt_image(device_, image), unsupported, "VkFormat", 4);
}

TEST_F(Sharing, ABufferHasAnAddressOnlyIfItsUsageDoes) {
  const auto plain = create_buffer(4, kStorageAndCopies).external;
  EXPECT_ERROR(must(vulkan::adopt_buffer(device_, plain)).address(), unsupported, "theirs",
               "usage");
  const auto addressed = create_buffer(4, VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT).external;
  const VkBufferDeviceAddressInfo query{VK_STRUCTURE_TYPE_BUFFER_DEVICE_ADDRESS_INFO, nullptr,
                                        addressed.buffer};
  EXPECT_EQ(must(must(vulkan::adopt_buffer(device_, addressed)).address()),
            vkGetBufferDeviceAddress(vk_.device, &query));
}

TEST_F(Sharing, OwnersAreKeptUntilTheWorkHasFinished) {
  std::weak_ptr<void> buffer_owner;
  std::weak_ptr<void> image_owner;
  const vulkan::Semaphore gate{create_semaphore(VK_SEMAPHORE_TYPE_TIMELINE), 1};
  {
    const auto buffer = create_buffer(4, kStorageAndCopies).external;
    const auto image = small_image(VK_IMAGE_USAGE_TRANSFER_DST_BIT);
    buffer_owner = buffer.owner;
    image_owner = image.owner;
    const Texture texture = must(vulkan::adopt_image(device_, image));
    Graph graph;
    graph.copy(must(vulkan::adopt_buffer(device_, buffer)), texture);
    must(vulkan::enter(device_, {.wait = {gate}, .textures = {{texture}}}));
    must(device_.submit(graph));
  }
  EXPECT_FALSE(buffer_owner.expired() || image_owner.expired());
  signal_from_host(gate);
  must(device_.wait_idle());
  EXPECT_TRUE(buffer_owner.expired() && image_owner.expired());
}

using OwnDevice = Application;

TEST_F(OwnDevice, TheApplicationWorksOnHalyardsBufferAndTexture) {
  device_ = must(open_device(validated({.name = "vulkan"})));
  vk_ = must(vulkan::handles(device_));
  const Words texels = random_words(4, 1);
  const Buffer buffer = holding("buffer", texels);
  const Texture texture = must(device_.create_texture({.format = Format::r32uint, .size = {2, 2}}));
  EXPECT_EQ(must(vulkan::image_format(texture)), VK_FORMAT_R32_UINT);

  must(vulkan::leave(device_, {.textures = {{texture, kDestination}}}));
  const VkBufferImageCopy region{.imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1},
                                 .imageExtent = {2, 2, 1}};
  VkBuffer from = must(vulkan::handle(buffer));
  VkImage to = must(vulkan::handle(texture));
  must(vulkan::with_queue(device_, [&](VkQueue queue) {
    EXPECT_EQ(queue, vk_.queue);
    submit({[&](VkCommandBuffer commands) {
      vkCmdCopyBufferToImage(commands, from, to, kDestination, 1, &region);
    }});
  }));
  must(vulkan::enter(device_, {.textures = {{texture, kDestination}}}));
  Words read(4);
  must(device_.read(texture, writable_bytes_of(read)));
  EXPECT_EQ(read, texels);
}

TEST_F(OwnDevice, NoOtherThreadSubmitsWhileTheApplicationHasTheQueue) {
  device_ = must(open_device(validated({.name = "vulkan"})));
  std::atomic<bool> submitted = false;
  std::jthread other;
  must(vulkan::with_queue(device_, [&](VkQueue /*queue*/) {
    other = std::jthread([&] { submitted = vulkan::enter(device_).has_value(); });
    std::this_thread::sleep_for(std::chrono::milliseconds(50));
    EXPECT_FALSE(submitted);
  }));
  other.join();
  EXPECT_TRUE(submitted);
}

TEST_F(OwnDevice, OtherBackendsAndEmptyHandlesHaveNoVulkanObjects) {
  const Device cpu = must(open_device({.name = "cpu"}));
  EXPECT_ERROR(vulkan::handles(cpu), unsupported, "cpu");
  EXPECT_ERROR(vulkan::enter(cpu), unsupported, "cpu");
  EXPECT_ERROR(vulkan::with_queue(cpu, [](VkQueue /*queue*/) {}), unsupported, "cpu");
  EXPECT_ERROR(vulkan::adopt_buffer(cpu, {}), unsupported, "cpu");
  EXPECT_ERROR(vulkan::adopt_image(cpu, {}), unsupported, "cpu");
  EXPECT_ERROR(vulkan::handle(must(cpu.create_buffer({.size = 4}))), unsupported, "cpu");
  EXPECT_ERROR(vulkan::handles(Device()), invalid_argument, "Device");
  EXPECT_ERROR(vulkan::handle(Buffer()), invalid_argument, "Buffer");
  EXPECT_ERROR(vulkan::handle(Texture()), invalid_argument, "Texture");
}

using Manual = Application;

TEST_F(Manual, ItsExampleDrawsOverAFrameBetweenBinarySemaphores) {
  create_instance();
  device_ = manual::create_device(vk_.instance, vk_.physical_device, 0);
  vk_ = must(vulkan::handles(device_));
  const auto theirs = create_image({.format = VK_FORMAT_B8G8R8A8_UNORM,
                                    .size = {2, 2},
                                    .usage = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | kImageCopies});
  const Texture frame = manual::adopt_frame(device_, theirs.image, {2, 2});
  Graph overlay;
  overlay.begin_pass({.color = {{.view = frame, .clear = Color{1, 0, 0, 1}}}});
  overlay.end_pass();

  VkSemaphore drawn = create_semaphore(VK_SEMAPHORE_TYPE_BINARY);
  VkSemaphore finished = create_semaphore(VK_SEMAPHORE_TYPE_BINARY);
  const auto draw = [&](VkCommandBuffer commands) {
    transition(commands, theirs.image, VK_IMAGE_LAYOUT_UNDEFINED,
               VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL);
  };
  for (int round = 0; round < 3; ++round) {
    submit({.record = draw, .signal = {drawn}});
    manual::draw_overlay(device_, overlay, frame, drawn, finished);
    EXPECT_EQ(texels_of(theirs.image, {2, 2}, {finished}), Words(4, 0xFFFF0000));
  }
}

}  // namespace
}  // namespace halyard::test
