#include "vulkan/shim.hpp"

#include <dlfcn.h>

#include <algorithm>
#include <array>
#include <mutex>
#include <span>
#include <tuple>
#include <utility>

namespace halyard::test {

Shim& shim() {
  static Shim settings;
  return settings;
}

namespace {

constexpr std::string_view kPortabilitySubset = "VK_KHR_portability_subset";
constexpr auto kPortabilityFeatures = static_cast<VkStructureType>(1000163000);
constexpr std::string_view kExecutables = "VK_KHR_pipeline_executable_properties";

PFN_vkVoidFunction real_function(VkInstance instance, const char* name) {
  static const auto lookup = reinterpret_cast<PFN_vkGetInstanceProcAddr>(
      dlsym(dlopen("libvulkan.so.1", RTLD_NOW), "vkGetInstanceProcAddr"));
  return lookup ? lookup(instance, name) : nullptr;
}

#define REAL(instance, name) reinterpret_cast<PFN_##name>(real_function(instance, #name))

/// What a replaced function forwards to. Those that share a type differ in their `Id`.
template <class Function, int Id = 0>
Function next = nullptr;

/// Pipelines may be built on several threads.
std::mutex shim_mutex;

std::optional<VkResult> intercept(std::string_view call) {
  const std::scoped_lock lock(shim_mutex);
  return shim().intercept ? shim().intercept(call) : std::nullopt;
}

/// Keeps Shim::live. The allocation callbacks are the last argument of each function that destroys
/// a handle, and the last but one of each that makes one.
template <class... Arguments>
struct Census {
  static constexpr std::size_t kCount = sizeof...(Arguments);
  static constexpr std::array kIsCallbacks{
      false, std::is_same_v<Arguments, const VkAllocationCallbacks*>...};

  static void before(Arguments... arguments) {
    if constexpr (kIsCallbacks[kCount]) {
      const std::scoped_lock lock(shim_mutex);
      const auto found = shim().live.find(std::get<kCount - 2>(std::tie(arguments...)));
      if (found != shim().live.end()) shim().live.erase(found);
    }
  }
  static void after_success(std::string_view call, Arguments... arguments) {
    if constexpr (kIsCallbacks[kCount - 1]) {
      const std::scoped_lock lock(shim_mutex);
      shim().live.emplace(*std::get<kCount - 1>(std::tie(arguments...)), call);
    }
  }
};

/// A function that Shim::intercept sees first.
template <class Function, int Id = 0>
struct Watched;

template <int Id, class Return, class... Arguments>
struct Watched<Return (*)(Arguments...), Id> {
  static inline std::string_view name;

  static Return call(Arguments... arguments) {
    if (const auto result = intercept(name)) return static_cast<Return>(*result);
    const auto real = next<Return (*)(Arguments...), Id>;
    if constexpr (std::is_void_v<Return>) {
      Census<Arguments...>::before(arguments...);
      real(arguments...);
    } else {
      const VkResult result = real(arguments...);
      if (result == VK_SUCCESS) Census<Arguments...>::after_success(name, arguments...);
      return result;
    }
  }
};

// ---- Disguises ----

/// A disguise needs a handle of its own, so each has the device from an instance of its own.
struct Twin {
  VkInstance instance{};
  VkPhysicalDevice device{};
  const Shim::Disguise* disguise = nullptr;
};

std::vector<Twin> twins;
bool copy_engine_is_open = false;
std::uint64_t tick_mask = UINT64_MAX;

const Shim::Disguise* disguise_of(VkPhysicalDevice device) {
  const auto twin = std::ranges::find(twins, device, &Twin::device);
  return twin == twins.end() ? nullptr : twin->disguise;
}

template <class T, class Enumerate>
std::vector<T> collect(const Enumerate& enumerate) {
  std::uint32_t count = 0;
  enumerate(&count, nullptr);
  std::vector<T> items(count);
  enumerate(&count, items.data());
  return items;
}

template <class T>
VkResult hand_over(const std::vector<T>& items, std::uint32_t* count, T* out) {
  const auto size = static_cast<std::uint32_t>(items.size());
  *count = out ? std::min(*count, size) : size;
  if (out) std::copy_n(items.begin(), *count, out);
  return *count == size ? VK_SUCCESS : VK_INCOMPLETE;
}

bool is_hidden(const char* name) { return std::ranges::count(shim().hidden, name) > 0; }

VkResult instance_version(std::uint32_t* version) {
  const VkResult result = Watched<PFN_vkEnumerateInstanceVersion>::call(version);
  *version = shim().instance_version.value_or(*version);
  return result;
}

VkResult instance_layers(std::uint32_t* count, VkLayerProperties* out) {
  if (const auto result = intercept("vkEnumerateInstanceLayerProperties")) return *result;
  auto layers = collect<VkLayerProperties>(next<PFN_vkEnumerateInstanceLayerProperties>);
  std::erase_if(layers, [](const auto& layer) { return is_hidden(layer.layerName); });
  return hand_over(layers, count, out);
}

VkResult instance_extensions(const char* layer, std::uint32_t* count, VkExtensionProperties* out) {
  if (const auto result = intercept("vkEnumerateInstanceExtensionProperties")) return *result;
  if (layer && is_hidden(layer)) return VK_ERROR_LAYER_NOT_PRESENT;
  auto extensions = collect<VkExtensionProperties>(
      std::bind_front(next<PFN_vkEnumerateInstanceExtensionProperties>, layer));
  std::erase_if(extensions, [](const auto& each) { return is_hidden(each.extensionName); });
  for (const auto& name : shim().invented)
    std::ranges::copy(name, extensions.emplace_back().extensionName);
  return hand_over(extensions, count, out);
}

VkResult device_extensions(VkPhysicalDevice device, const char* layer, std::uint32_t* count,
                           VkExtensionProperties* out) {
  if (const auto result = intercept("vkEnumerateDeviceExtensionProperties")) return *result;
  auto extensions = collect<VkExtensionProperties>(
      std::bind_front(next<PFN_vkEnumerateDeviceExtensionProperties>, device, layer));
  std::erase_if(extensions, [](const auto& each) { return is_hidden(each.extensionName); });
  if (const auto* disguise = disguise_of(device); disguise && disguise->portability) {
    std::ranges::copy(kPortabilitySubset, extensions.emplace_back().extensionName);
  }
  if (const auto* disguise = disguise_of(device); disguise && disguise->code_statistics) {
    std::ranges::copy(kExecutables, extensions.emplace_back().extensionName);
  }
  return hand_over(extensions, count, out);
}

VkResult create_instance(const VkInstanceCreateInfo* asked, const VkAllocationCallbacks* allocator,
                         VkInstance* instance) {
  std::vector extensions(asked->ppEnabledExtensionNames,
                         asked->ppEnabledExtensionNames + asked->enabledExtensionCount);
  const std::span layers(asked->ppEnabledLayerNames, asked->enabledLayerCount);
  if (std::ranges::any_of(layers, is_hidden)) return VK_ERROR_LAYER_NOT_PRESENT;
  if (std::ranges::any_of(extensions, is_hidden)) return VK_ERROR_EXTENSION_NOT_PRESENT;
  shim().instance_flags = asked->flags;
  shim().instance_extensions.assign(extensions.begin(), extensions.end());

  VkApplicationInfo application = *asked->pApplicationInfo;
  application.apiVersion = std::min(application.apiVersion, shim().instance_version.value_or(~0U));
  VkInstanceCreateInfo info = *asked;
  info.pApplicationInfo = &application;
  for (const std::string& name : shim().invented) std::erase(extensions, name);
  if (shim().headless) extensions.push_back(VK_EXT_HEADLESS_SURFACE_EXTENSION_NAME);
  info.enabledExtensionCount = static_cast<std::uint32_t>(extensions.size());
  info.ppEnabledExtensionNames = extensions.data();
  const VkResult result = Watched<PFN_vkCreateInstance>::call(&info, allocator, instance);
  if (result != VK_SUCCESS) return result;

  for (const Shim::Disguise& disguise : shim().devices) {
    if (disguise.portability && !(info.flags & VK_INSTANCE_CREATE_ENUMERATE_PORTABILITY_BIT_KHR))
      continue;
    // The first is from the backend's own instance, so that its messenger hears of that device.
    Twin twin{.instance = *instance, .disguise = &disguise};
    if (!twins.empty()) next<PFN_vkCreateInstance>(&info, allocator, &twin.instance);
    twin.device =
        collect<VkPhysicalDevice>(
            std::bind_front(REAL(twin.instance, vkEnumeratePhysicalDevices), twin.instance))
            .at(0);
    twins.push_back(twin);
  }
  return result;
}

void destroy_instance(VkInstance instance, const VkAllocationCallbacks* allocator) {
  for (const Twin& twin : twins) {
    if (twin.instance != instance) next<PFN_vkDestroyInstance>(twin.instance, allocator);
  }
  twins.clear();
  Watched<PFN_vkDestroyInstance>::call(instance, allocator);
}

VkResult physical_devices(VkInstance instance, std::uint32_t* count, VkPhysicalDevice* out) {
  if (const auto result = intercept("vkEnumeratePhysicalDevices")) return *result;
  if (shim().devices.empty()) return next<PFN_vkEnumeratePhysicalDevices>(instance, count, out);
  std::vector<VkPhysicalDevice> devices(twins.size());
  std::ranges::transform(twins, devices.begin(), &Twin::device);
  return hand_over(devices, count, out);
}

void apply_disguise(VkPhysicalDevice device, VkPhysicalDeviceProperties& properties) {
  if (const auto* disguise = disguise_of(device)) {
    *std::ranges::copy(disguise->name, properties.deviceName).out = 0;
    properties.deviceType = disguise->type;
    properties.apiVersion = disguise->api_version;
    if (disguise->lower_limits) disguise->lower_limits(properties.limits);
  }
}

void properties(VkPhysicalDevice device, VkPhysicalDeviceProperties* out) {
  next<PFN_vkGetPhysicalDeviceProperties>(device, out);
  apply_disguise(device, *out);
}

void properties2(VkPhysicalDevice device, VkPhysicalDeviceProperties2* out) {
  next<PFN_vkGetPhysicalDeviceProperties2>(device, out);
  apply_disguise(device, out->properties);
}

void features2(VkPhysicalDevice device, VkPhysicalDeviceFeatures2* out) {
  next<PFN_vkGetPhysicalDeviceFeatures2>(device, out);
  const auto* disguise = disguise_of(device);
  if (!disguise || !disguise->code_statistics) return;
  using Executables = VkPhysicalDevicePipelineExecutablePropertiesFeaturesKHR;
  for (auto* it = static_cast<VkBaseOutStructure*>(out->pNext); it; it = it->pNext) {
    if (it->sType ==
        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PIPELINE_EXECUTABLE_PROPERTIES_FEATURES_KHR) {
      reinterpret_cast<Executables*>(it)->pipelineExecutableInfo = VK_TRUE;
    }
  }
}

void format_properties(VkPhysicalDevice device, VkFormat format, VkFormatProperties* out) {
  next<PFN_vkGetPhysicalDeviceFormatProperties>(device, format, out);
  if (shim().missing_formats.contains(format)) *out = {};
}

void queue_families(VkPhysicalDevice device, std::uint32_t* count, VkQueueFamilyProperties* out) {
  auto families = collect<VkQueueFamilyProperties>(
      std::bind_front(next<PFN_vkGetPhysicalDeviceQueueFamilyProperties>, device));
  const auto* disguise = disguise_of(device);
  if (disguise && disguise->copy_engine) {
    families = {families.at(0), {.queueFlags = VK_QUEUE_TRANSFER_BIT, .queueCount = 1}};
  }
  for (std::size_t index = 0; disguise && index < families.size(); ++index) {
    families[index].timestampValidBits = disguise->timestamp_bits[index == 0 ? 0 : 1];
  }
  if (disguise && !disguise->graphics_queue) {
    for (VkQueueFamilyProperties& family : families) family.queueFlags &= ~VK_QUEUE_GRAPHICS_BIT;
  }
  hand_over(families, count, out);
}

/// Takes a struct that the real driver does not know out of the backend's own chain.
void unlink(const VkDeviceCreateInfo* info, VkStructureType type) {
  auto* it = static_cast<VkBaseOutStructure*>(const_cast<void*>(info->pNext));
  for (; it && it->pNext; it = it->pNext) {
    if (it->pNext->sType == type) it->pNext = it->pNext->pNext;
  }
}

VkResult create_device(VkPhysicalDevice physical, const VkDeviceCreateInfo* asked,
                       const VkAllocationCallbacks* allocator, VkDevice* device) {
  std::vector extensions(asked->ppEnabledExtensionNames,
                         asked->ppEnabledExtensionNames + asked->enabledExtensionCount);
  if (std::ranges::any_of(extensions, is_hidden)) return VK_ERROR_EXTENSION_NOT_PRESENT;
  shim().device_extensions.assign(extensions.begin(), extensions.end());
  const auto* disguise = disguise_of(physical);
  copy_engine_is_open = disguise && disguise->copy_engine;
  if (disguise) {
    shim().opened = disguise->name;
    if (disguise->portability) {
      std::erase(extensions, kPortabilitySubset);
      unlink(asked, kPortabilityFeatures);
    }
    if (disguise->code_statistics) {
      std::erase(extensions, kExecutables);
      unlink(asked, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PIPELINE_EXECUTABLE_PROPERTIES_FEATURES_KHR);
    }
  }
  const std::uint32_t bits = disguise ? disguise->timestamp_bits[0] : 64;
  tick_mask = bits < 64 ? (std::uint64_t{1} << bits) - 1 : UINT64_MAX;
  VkDeviceCreateInfo info = *asked;
  info.enabledExtensionCount = static_cast<std::uint32_t>(extensions.size());
  info.ppEnabledExtensionNames = extensions.data();
  if (copy_engine_is_open) info.queueCreateInfoCount = 1;
  return Watched<PFN_vkCreateDevice>::call(physical, &info, allocator, device);
}

void get_queue(VkDevice device, std::uint32_t family, std::uint32_t index, VkQueue* queue) {
  next<PFN_vkGetDeviceQueue>(device, copy_engine_is_open ? 0 : family, index, queue);
}

VkResult create_pool(VkDevice device, const VkCommandPoolCreateInfo* asked,
                     const VkAllocationCallbacks* allocator, VkCommandPool* pool) {
  VkCommandPoolCreateInfo info = *asked;
  shim().pool_families.insert(info.queueFamilyIndex);
  if (copy_engine_is_open) info.queueFamilyIndex = 0;
  return Watched<PFN_vkCreateCommandPool>::call(device, &info, allocator, pool);
}

VkResult create_buffer(VkDevice device, const VkBufferCreateInfo* asked,
                       const VkAllocationCallbacks* allocator, VkBuffer* buffer) {
  VkBufferCreateInfo info = *asked;
  shim().exclusive_buffers += info.sharingMode == VK_SHARING_MODE_EXCLUSIVE;
  if (copy_engine_is_open) info.sharingMode = VK_SHARING_MODE_EXCLUSIVE;
  return Watched<PFN_vkCreateBuffer>::call(device, &info, allocator, buffer);
}

VkResult create_image(VkDevice device, const VkImageCreateInfo* info,
                      const VkAllocationCallbacks* allocator, VkImage* image) {
  if (shim().missing_formats.contains(info->format)) return VK_ERROR_FORMAT_NOT_SUPPORTED;
  return Watched<PFN_vkCreateImage>::call(device, info, allocator, image);
}

VkResult create_module(VkDevice device, const VkShaderModuleCreateInfo* info,
                       const VkAllocationCallbacks* allocator, VkShaderModule* module) {
  {
    const std::scoped_lock lock(shim_mutex);
    shim().modules.emplace_back(info->pCode, info->pCode + info->codeSize / 4);
  }
  return Watched<PFN_vkCreateShaderModule>::call(device, info, allocator, module);
}

VkResult create_cache(VkDevice device, const VkPipelineCacheCreateInfo* info,
                      const VkAllocationCallbacks* allocator, VkPipelineCache* cache) {
  shim().cache_data_size = info->initialDataSize;
  return Watched<PFN_vkCreatePipelineCache>::call(device, info, allocator, cache);
}

void update_sets(VkDevice device, std::uint32_t count, const VkWriteDescriptorSet* writes,
                 std::uint32_t copy_count, const VkCopyDescriptorSet* copies) {
  for (const auto& write : std::span(writes, count))
    shim().descriptors_written += write.descriptorCount;
  Watched<PFN_vkUpdateDescriptorSets>::call(device, count, writes, copy_count, copies);
}

VkResult name_object(VkDevice device, const VkDebugUtilsObjectNameInfoEXT* info) {
  if (const auto result = intercept("vkSetDebugUtilsObjectNameEXT")) return *result;
  const std::scoped_lock lock(shim_mutex);
  shim().object_names.emplace_back(info->pObjectName ? info->pObjectName : "");
  return next<PFN_vkSetDebugUtilsObjectNameEXT>(device, info);
}

VkResult wait_for(VkDevice device, const VkSemaphoreWaitInfo* info, std::uint64_t timeout) {
  if (shim().before_wait) shim().before_wait();
  return Watched<PFN_vkWaitSemaphores>::call(device, info, timeout);
}

/// Its own declaration needs Xlib's headers.
using PFN_vkCreateXlibSurfaceKHR = PFN_vkCreateHeadlessSurfaceEXT;

VkResult create_surface(VkInstance instance, const VkHeadlessSurfaceCreateInfoEXT* asked,
                        const VkAllocationCallbacks* allocator, VkSurfaceKHR* surface) {
  const VkHeadlessSurfaceCreateInfoEXT headless{VK_STRUCTURE_TYPE_HEADLESS_SURFACE_CREATE_INFO_EXT};
  if (shim().headless)
    next<PFN_vkCreateXlibSurfaceKHR> = REAL(instance, vkCreateHeadlessSurfaceEXT);
  return Watched<PFN_vkCreateXlibSurfaceKHR>::call(instance, shim().headless ? &headless : asked,
                                                   allocator, surface);
}

VkResult create_swapchain(VkDevice device, const VkSwapchainCreateInfoKHR* info,
                          const VkAllocationCallbacks* allocator, VkSwapchainKHR* swapchain) {
  shim().swapchain = *info;
  return Watched<PFN_vkCreateSwapchainKHR>::call(device, info, allocator, swapchain);
}

// ---- Profiling ----

void begin_label(VkCommandBuffer commands, const VkDebugUtilsLabelEXT* label) {
  next<PFN_vkCmdBeginDebugUtilsLabelEXT>(commands, label);
  const std::scoped_lock lock(shim_mutex);
  shim().labels.append(label->pLabelName).append("(");
}

void end_label(VkCommandBuffer commands) {
  next<PFN_vkCmdEndDebugUtilsLabelEXT>(commands);
  const std::scoped_lock lock(shim_mutex);
  shim().labels += ')';
}

VkResult tools(VkPhysicalDevice device, std::uint32_t* count, VkPhysicalDeviceToolProperties* out) {
  if (const auto result = intercept("vkGetPhysicalDeviceToolProperties")) return *result;
  const std::optional<VkToolPurposeFlags> tool = shim().tool;
  if (!tool) return next<PFN_vkGetPhysicalDeviceToolProperties>(device, count, out);
  return hand_over({VkPhysicalDeviceToolProperties{.purposes = *tool}}, count, out);
}

VkResult time_domains(VkPhysicalDevice device, std::uint32_t* count, VkTimeDomainKHR* out) {
  if (!shim().calibrates_with_host) return hand_over({VK_TIME_DOMAIN_DEVICE_KHR}, count, out);
  return Watched<PFN_vkGetPhysicalDeviceCalibrateableTimeDomainsKHR>::call(device, count, out);
}

VkResult calibrate(VkDevice device, std::uint32_t count, const VkCalibratedTimestampInfoKHR* infos,
                   std::uint64_t* values, std::uint64_t* deviation) {
  if (!shim().calibrates_with_host && count > 1) return VK_ERROR_UNKNOWN;
  const VkResult result =
      Watched<PFN_vkGetCalibratedTimestampsKHR>::call(device, count, infos, values, deviation);
  values[0] &= tick_mask;
  return result;
}

VkResult query_results(VkDevice device, VkQueryPool pool, std::uint32_t first, std::uint32_t count,
                       std::size_t size, void* data, VkDeviceSize stride,
                       VkQueryResultFlags flags) {
  const VkResult result = Watched<PFN_vkGetQueryPoolResults>::call(device, pool, first, count, size,
                                                                   data, stride, flags);
  for (auto& value : std::span(static_cast<std::uint64_t*>(data), size / 8)) value &= tick_mask;
  return result;
}

/// The last pipeline that was made to capture its statistics.
VkPipeline captured = VK_NULL_HANDLE;

template <class Function, class Info>
VkResult create_pipeline(VkDevice device, VkPipelineCache cache, std::uint32_t count,
                         const Info* asked, const VkAllocationCallbacks* allocator,
                         VkPipeline* pipeline) {
  Info info = *asked;
  info.flags &= ~VK_PIPELINE_CREATE_CAPTURE_STATISTICS_BIT_KHR;
  const VkResult result = Watched<Function>::call(device, cache, count, &info, allocator, pipeline);
  if (info.flags != asked->flags) captured = *pipeline;
  return result;
}
constexpr auto kCreateKernel =
    create_pipeline<PFN_vkCreateComputePipelines, VkComputePipelineCreateInfo>;
constexpr auto kCreateRenderPipeline =
    create_pipeline<PFN_vkCreateGraphicsPipelines, VkGraphicsPipelineCreateInfo>;

VkResult executables(VkDevice /*device*/, const VkPipelineInfoKHR* /*pipeline*/,
                     std::uint32_t* count, VkPipelineExecutablePropertiesKHR* out) {
  if (const auto result = intercept("vkGetPipelineExecutablePropertiesKHR")) return *result;
  if (out && out->sType != VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_PROPERTIES_KHR)
    return VK_ERROR_UNKNOWN;
  std::vector<VkPipelineExecutablePropertiesKHR> parts(2);
  std::ranges::copy("first", parts[0].name);
  std::ranges::copy("second", parts[1].name);
  return hand_over(parts, count, out);
}

VkResult executable_statistics(VkDevice /*device*/, const VkPipelineExecutableInfoKHR* part,
                               std::uint32_t* count, VkPipelineExecutableStatisticKHR* out) {
  if (const auto result = intercept("vkGetPipelineExecutableStatisticsKHR")) return *result;
  if (part->pipeline != captured) return VK_ERROR_UNKNOWN;
  std::vector<VkPipelineExecutableStatisticKHR> all;
  const auto add = [&](std::string_view name, VkPipelineExecutableStatisticFormatKHR format,
                       VkPipelineExecutableStatisticValueKHR value) {
    all.push_back({.format = format, .value = value});
    std::ranges::copy(name, all.back().name);
    std::ranges::copy("made up", all.back().description);
  };
  if (part->executableIndex == 0) {
    add("registers", VK_PIPELINE_EXECUTABLE_STATISTIC_FORMAT_UINT64_KHR, {.u64 = 40});
    add("spills", VK_PIPELINE_EXECUTABLE_STATISTIC_FORMAT_BOOL32_KHR, {.b32 = VK_TRUE});
  } else {
    add("slack", VK_PIPELINE_EXECUTABLE_STATISTIC_FORMAT_INT64_KHR, {.i64 = -3});
    add("occupancy", VK_PIPELINE_EXECUTABLE_STATISTIC_FORMAT_FLOAT64_KHR, {.f64 = 0.75});
  }
  return hand_over(all, count, out);
}

// ---- Dispatch ----

/// Notes the real function, and returns the one to use in its place.
using Replace = PFN_vkVoidFunction (*)(std::string_view name, PFN_vkVoidFunction real);

template <class Function, int Id, Function kReplacement = Watched<Function, Id>::call>
PFN_vkVoidFunction replace(std::string_view name, PFN_vkVoidFunction real) {
  Watched<Function, Id>::name = name;
  next<Function, Id> = reinterpret_cast<Function>(real);
  return reinterpret_cast<PFN_vkVoidFunction>(kReplacement);
}

PFN_vkVoidFunction device_function(VkDevice device, const char* name);

#define ROW(name, replacement) {#name, replace<PFN_##name, 0, replacement>}
#define WATCH(name) {#name, replace<PFN_##name, __LINE__>}
constexpr auto kTable = std::to_array<std::pair<std::string_view, Replace>>({
    ROW(vkGetDeviceProcAddr, device_function),
    ROW(vkEnumerateInstanceVersion, instance_version),
    ROW(vkEnumerateInstanceLayerProperties, instance_layers),
    ROW(vkEnumerateInstanceExtensionProperties, instance_extensions),
    ROW(vkEnumerateDeviceExtensionProperties, device_extensions),
    ROW(vkCreateInstance, create_instance),
    ROW(vkDestroyInstance, destroy_instance),
    ROW(vkEnumeratePhysicalDevices, physical_devices),
    ROW(vkGetPhysicalDeviceProperties, properties),
    ROW(vkGetPhysicalDeviceProperties2, properties2),
    ROW(vkGetPhysicalDeviceQueueFamilyProperties, queue_families),
    ROW(vkGetPhysicalDeviceFormatProperties, format_properties),
    ROW(vkCreateImage, create_image),
    ROW(vkCreateDevice, create_device),
    ROW(vkGetDeviceQueue, get_queue),
    ROW(vkCreateCommandPool, create_pool),
    ROW(vkCreateBuffer, create_buffer),
    ROW(vkSetDebugUtilsObjectNameEXT, name_object),
    ROW(vkCreatePipelineCache, create_cache),
    ROW(vkCreateShaderModule, create_module),
    ROW(vkUpdateDescriptorSets, update_sets),
    ROW(vkCreateComputePipelines, kCreateKernel),
    ROW(vkCreateGraphicsPipelines, kCreateRenderPipeline),
    ROW(vkGetPhysicalDeviceFeatures2, features2),
    ROW(vkCmdBeginDebugUtilsLabelEXT, begin_label),
    ROW(vkCmdEndDebugUtilsLabelEXT, end_label),
    ROW(vkGetPhysicalDeviceToolProperties, tools),
    ROW(vkGetPhysicalDeviceCalibrateableTimeDomainsKHR, time_domains),
    ROW(vkGetPhysicalDeviceCalibrateableTimeDomainsEXT, time_domains),
    ROW(vkGetCalibratedTimestampsKHR, calibrate),
    ROW(vkGetCalibratedTimestampsEXT, calibrate),
    ROW(vkGetQueryPoolResults, query_results),
    ROW(vkWaitSemaphores, wait_for),
    ROW(vkCreateXlibSurfaceKHR, create_surface),
    ROW(vkCreateSwapchainKHR, create_swapchain),
    WATCH(vkAcquireNextImageKHR),
    WATCH(vkAllocateCommandBuffers),
    WATCH(vkAllocateDescriptorSets),
    WATCH(vkAllocateMemory),
    WATCH(vkBeginCommandBuffer),
    WATCH(vkBindBufferMemory),
    WATCH(vkBindBufferMemory2),
    WATCH(vkBindImageMemory),
    WATCH(vkBindImageMemory2),
    WATCH(vkCmdBeginQuery),
    WATCH(vkCmdBeginRendering),
    WATCH(vkCmdBindDescriptorSets),
    WATCH(vkCmdBindIndexBuffer),
    WATCH(vkCmdBindPipeline),
    WATCH(vkCmdBindVertexBuffers),
    WATCH(vkCmdBindVertexBuffers2),
    WATCH(vkCmdDispatch),
    WATCH(vkCmdDraw),
    WATCH(vkCmdDrawIndexed),
    WATCH(vkCmdDrawIndirect),
    WATCH(vkCmdPipelineBarrier2),
    WATCH(vkCmdPushConstants),
    WATCH(vkCmdResetQueryPool),
    WATCH(vkCmdSetAlphaToCoverageEnableEXT),
    WATCH(vkCmdSetBlendConstants),
    WATCH(vkCmdSetColorBlendEnableEXT),
    WATCH(vkCmdSetColorBlendEquationEXT),
    WATCH(vkCmdSetColorWriteMaskEXT),
    WATCH(vkCmdSetCullMode),
    WATCH(vkCmdSetDepthBias),
    WATCH(vkCmdSetDepthBiasEnable),
    WATCH(vkCmdSetDepthClipEnableEXT),
    WATCH(vkCmdSetDepthCompareOp),
    WATCH(vkCmdSetDepthTestEnable),
    WATCH(vkCmdSetDepthWriteEnable),
    WATCH(vkCmdSetFrontFace),
    WATCH(vkCmdSetPolygonModeEXT),
    WATCH(vkCmdSetPrimitiveRestartEnable),
    WATCH(vkCmdSetPrimitiveTopology),
    WATCH(vkCmdSetSampleMaskEXT),
    WATCH(vkCmdSetScissor),
    WATCH(vkCmdSetStencilCompareMask),
    WATCH(vkCmdSetStencilOp),
    WATCH(vkCmdSetStencilReference),
    WATCH(vkCmdSetStencilTestEnable),
    WATCH(vkCmdSetStencilWriteMask),
    WATCH(vkCmdSetVertexInputEXT),
    WATCH(vkCmdSetViewport),
    WATCH(vkCmdWriteTimestamp2),
    WATCH(vkCreateDebugUtilsMessengerEXT),
    WATCH(vkCreateDescriptorPool),
    WATCH(vkCreateDescriptorSetLayout),
    WATCH(vkCreateFence),
    WATCH(vkCreateImageView),
    WATCH(vkCreatePipelineLayout),
    WATCH(vkCreateQueryPool),
    WATCH(vkCreateSampler),
    WATCH(vkCreateSemaphore),
    WATCH(vkDestroyBuffer),
    WATCH(vkDestroyCommandPool),
    WATCH(vkDestroyDebugUtilsMessengerEXT),
    WATCH(vkDestroyDescriptorPool),
    WATCH(vkDestroyDescriptorSetLayout),
    WATCH(vkDestroyDevice),
    WATCH(vkDestroyFence),
    WATCH(vkDestroyImage),
    WATCH(vkDestroyImageView),
    WATCH(vkDestroyPipeline),
    WATCH(vkDestroyPipelineCache),
    WATCH(vkDestroyPipelineLayout),
    WATCH(vkDestroyQueryPool),
    WATCH(vkDestroySampler),
    WATCH(vkDestroySemaphore),
    WATCH(vkDestroyShaderModule),
    WATCH(vkDestroySurfaceKHR),
    WATCH(vkDestroySwapchainKHR),
    WATCH(vkDeviceWaitIdle),
    WATCH(vkEndCommandBuffer),
    WATCH(vkFreeDescriptorSets),
    WATCH(vkFreeMemory),
    WATCH(vkGetFenceStatus),
    WATCH(vkGetPhysicalDeviceImageFormatProperties),
    WATCH(vkGetPhysicalDeviceSurfaceCapabilitiesKHR),
    WATCH(vkGetPhysicalDeviceSurfaceFormatsKHR),
    WATCH(vkGetPhysicalDeviceSurfacePresentModesKHR),
    WATCH(vkGetPhysicalDeviceSurfaceSupportKHR),
    WATCH(vkGetPipelineCacheData),
    WATCH(vkGetSemaphoreCounterValue),
    WATCH(vkGetSwapchainImagesKHR),
    WATCH(vkMapMemory),
    WATCH(vkQueuePresentKHR),
    WATCH(vkQueueSubmit2),
    WATCH(vkQueueWaitIdle),
    WATCH(vkResetCommandPool),
    WATCH(vkResetFences),
    WATCH(vkResetQueryPool),
    WATCH(vkWaitForFences),
});
#undef ROW
#undef WATCH

PFN_vkVoidFunction substitute(std::string_view name, PFN_vkVoidFunction real) {
  const auto find = [&] {
    return std::ranges::find(kTable, name, [](auto& it) { return it.first; });
  };
  const bool suffixed = name.ends_with("KHR") || name.ends_with("EXT");
  if (suffixed && find() == kTable.end()) name.remove_suffix(3);
  const auto row = find();
  return real && row != kTable.end() ? row->second(row->first, real) : real;
}

PFN_vkVoidFunction device_function(VkDevice device, const char* name) {
  const PFN_vkVoidFunction real = next<PFN_vkGetDeviceProcAddr>(device, name);
  if (!real && name == std::string_view("vkGetPipelineExecutablePropertiesKHR"))
    return reinterpret_cast<PFN_vkVoidFunction>(executables);
  if (!real && name == std::string_view("vkGetPipelineExecutableStatisticsKHR"))
    return reinterpret_cast<PFN_vkVoidFunction>(executable_statistics);
  return substitute(name, real);
}

}  // namespace

void finish_real_work() {
  for (const auto& [handle, call] : shim().live) {
    if (call != "vkCreateDevice") continue;
    auto* device = static_cast<VkDevice>(handle);
    reinterpret_cast<PFN_vkDeviceWaitIdle>(
        next<PFN_vkGetDeviceProcAddr>(device, "vkDeviceWaitIdle"))(device);
  }
}

}  // namespace halyard::test

extern "C" HALYARD_EXPORT PFN_vkVoidFunction vkGetInstanceProcAddr(VkInstance instance,
                                                                   const char* name) {
  const auto& invented = halyard::test::shim().invented_functions;
  if (invented.contains(name)) return invented.at(name);
  return halyard::test::substitute(name, halyard::test::real_function(instance, name));
}
