// Sharing with Vulkan code. One Device stands for the application, and another adopts what it has.
#include <halyard/vulkan.hpp>

#include "checks.hpp"

namespace compatibility {
namespace {

using namespace halyard;

template <class Function>
Function function_of(const vulkan::Handles& vk, const char* name) {
  return reinterpret_cast<Function>(vk.get_instance_proc_addr(vk.instance, name));
}

void use_a_shader_module(const Setting& setting, const vulkan::Handles& vk) {
  EntryPoint stated = *must(setting.shaders.find("scale"));
  const Bytes code = stated.variants.at(0).code;
  const VkShaderModuleCreateInfo info{.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                      .codeSize = code.size(),
                                      .pCode = reinterpret_cast<const std::uint32_t*>(code.data())};
  VkShaderModule module = VK_NULL_HANDLE;
  function_of<PFN_vkCreateShaderModule>(vk, "vkCreateShaderModule")(vk.device, &info, nullptr,
                                                                    &module);
  stated.variants = {vulkan::variant_of(module, "main")};
  stated.timed_variants.clear();
  const Kernel kernel = must(setting.device.create_kernel({.raw = stated}));
  function_of<PFN_vkDestroyShaderModule>(vk, "vkDestroyShaderModule")(vk.device, module, nullptr);
  check(tripled_by(setting.device, kernel) == Words{3, 6, 9, 12});
}

Device adopt(const vulkan::Handles& vk, int& locks) {
  vulkan::ExternalDevice external{.handles = {.get_instance_proc_addr = vk.get_instance_proc_addr,
                                              .instance = vk.instance,
                                              .physical_device = vk.physical_device,
                                              .device = VK_NULL_HANDLE,
                                              .queue = VK_NULL_HANDLE,
                                              .queue_family = vk.queue_family},
                                  .api_version = VK_API_VERSION_1_3,
                                  .instance_extensions = {},
                                  .extensions = {},
                                  .features = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2},
                                  .lock_queue = [&locks] { ++locks; },
                                  .unlock_queue = [] {},
                                  .owner = {},
                                  .added_structs = {}};
  must(vulkan::request_features(external));
  check(external.features.pNext != nullptr);
  external.handles = vk;
  return must(vulkan::adopt_device(external));
}

void take_turns(const Device& owner, const Device& guest, VkSemaphore timeline) {
  const Buffer buffer = holding(owner, {});
  const Texture texture = must(owner.create_texture(
      {.format = Format::rgba8unorm, .size = {2, 2}, .data = bytes_of(kInput)}));
  const Buffer its_buffer =
      must(vulkan::adopt_buffer(guest, vulkan::ExternalBuffer{
                                           .label = "buffer",
                                           .buffer = must(vulkan::handle(buffer)),
                                           .size = buffer.size(),
                                           .usage = VK_BUFFER_USAGE_TRANSFER_DST_BIT,
                                           .owner = {},
                                       }));
  const Texture its_texture =
      must(vulkan::adopt_image(guest, vulkan::ExternalImage{
                                          .label = "image",
                                          .image = must(vulkan::handle(texture)),
                                          .format = must(vulkan::image_format(texture)),
                                          .size = {2, 2},
                                          .dimension = Dimension::d2,
                                          .mips = 1,
                                          .samples = 1,
                                          .usage = VK_IMAGE_USAGE_TRANSFER_SRC_BIT,
                                          .owner = {},
                                      }));
  Graph graph;
  graph.copy(its_texture, its_buffer);
  check(fails(guest.submit(graph), ErrorCode::in_use));

  const vulkan::Semaphore turn{.semaphore = timeline, .value = 1};
  const vulkan::TextureLayout ours{.texture = texture, .layout = VK_IMAGE_LAYOUT_GENERAL};
  const vulkan::TextureLayout theirs{its_texture, VK_IMAGE_LAYOUT_GENERAL};
  must(vulkan::leave(owner, vulkan::LeaveDesc{.signal = {turn}, .textures = {ours}}));
  must(vulkan::enter(guest, vulkan::EnterDesc{.wait = {turn}, .textures = {theirs}}));
  must(guest.submit(graph));
  must(must(vulkan::leave(guest, {.textures = {theirs}})).wait());
  must(vulkan::enter(owner, {.textures = {ours}}));
  check(words_in(owner, buffer) == kInput);
}

}  // namespace

void use_vulkan(const Setting& setting) {
  const vulkan::Handles vk = must(vulkan::handles(setting.device));
  VkQueue lent = VK_NULL_HANDLE;
  must(vulkan::with_queue(setting.device, [&](VkQueue queue) { lent = queue; }));
  check(lent == vk.queue);
  use_a_shader_module(setting, vk);

  const VkSemaphoreTypeCreateInfo type{.sType = VK_STRUCTURE_TYPE_SEMAPHORE_TYPE_CREATE_INFO,
                                       .semaphoreType = VK_SEMAPHORE_TYPE_TIMELINE};
  const VkSemaphoreCreateInfo info{VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO, &type};
  VkSemaphore timeline = VK_NULL_HANDLE;
  function_of<PFN_vkCreateSemaphore>(vk, "vkCreateSemaphore")(vk.device, &info, nullptr, &timeline);
  int locks = 0;
  take_turns(setting.device, adopt(vk, locks), timeline);
  check(locks > 0);
  function_of<PFN_vkDestroySemaphore>(vk, "vkDestroySemaphore")(vk.device, timeline, nullptr);
}

}  // namespace compatibility
