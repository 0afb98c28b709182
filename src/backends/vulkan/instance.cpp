#include "backends/vulkan/instance.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <string>

#include "backends/vulkan/window_systems.hpp"
#include "halyard/os/shared_library.hpp"
#include "halyard/vulkan.hpp"
#include "os/platform.hpp"

namespace halyard::vulkan {
namespace {

constexpr const char* kValidationLayer = "VK_LAYER_KHRONOS_validation";
constexpr std::uint32_t kApiVersion = VK_API_VERSION_1_3;

Failure unavailable(const std::string& why) { return {HALYARD_UNAVAILABLE, why}; }

void* open_loader(const std::string& name) {
  const auto library = os::open_library(name);
  if (library) return *library;
  throw unavailable("the Vulkan loader " + name + " cannot be opened: " + library.error());
}

Lookup lookup_in(void* library, const std::string& name) {
  void* symbol = os::find_symbol(library, "vkGetInstanceProcAddr");
  if (symbol == nullptr) {
    throw unavailable(name + " is no Vulkan loader: it has no vkGetInstanceProcAddr");
  }
  return {.in_instance = reinterpret_cast<PFN_vkGetInstanceProcAddr>(symbol)};
}

/// A variant, such as Vulkan SC, is another API that shares the loader's interface.
std::string why_unusable(std::uint32_t version, std::uint32_t least) {
  if (const std::uint32_t variant = VK_API_VERSION_VARIANT(version); variant != 0) {
    return "is of API variant " + std::to_string(variant) + ", not Vulkan itself";
  }
  return version < least ? "has only Vulkan " + version_text(version) : "";
}

void check_loader(const LoaderFunctions& loader, bool validate) {
  std::uint32_t version = VK_API_VERSION_1_0;
  if (loader.EnumerateInstanceVersion != nullptr) {
    check(loader.EnumerateInstanceVersion(&version), "vkEnumerateInstanceVersion");
  }
  if (const std::string why = why_unusable(version, VK_API_VERSION_1_1); !why.empty()) {
    throw unavailable("the Vulkan loader " + why);
  }
  if (!validate) return;
  const auto layers = enumerate<VkLayerProperties>("vkEnumerateInstanceLayerProperties",
                                                   loader.EnumerateInstanceLayerProperties);
  if (std::ranges::none_of(layers, [](const VkLayerProperties& layer) {
        return layer.layerName == std::string_view(kValidationLayer);
      })) {
    throw unavailable(std::string("validation needs the layer ") + kValidationLayer +
                      "; install the Vulkan validation layers");
  }
}

VKAPI_ATTR VkBool32 VKAPI_CALL forward(VkDebugUtilsMessageSeverityFlagBitsEXT severity,
                                       VkDebugUtilsMessageTypeFlagsEXT /*type*/,
                                       const VkDebugUtilsMessengerCallbackDataEXT* data,
                                       void* context) {
  const auto& listener = *static_cast<const Instance::Listener*>(context);
  std::string text = data->pMessage;
  if (data->pMessageIdName != nullptr) text = data->pMessageIdName + (": " + text);
  listener.on_message(listener.context,
                      severity == VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT
                          ? HALYARD_SEVERITY_ERROR
                          : HALYARD_SEVERITY_WARNING,
                      text.c_str());
  return VK_FALSE;
}

/// General messages are left out: they are the loader's, about drivers that it passed over.
VkDebugUtilsMessengerCreateInfoEXT messenger_info(Instance::Listener& listener) {
  return {.sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_MESSENGER_CREATE_INFO_EXT,
          .messageSeverity = VK_DEBUG_UTILS_MESSAGE_SEVERITY_WARNING_BIT_EXT |
                             VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT,
          .messageType = VK_DEBUG_UTILS_MESSAGE_TYPE_VALIDATION_BIT_EXT |
                         VK_DEBUG_UTILS_MESSAGE_TYPE_PERFORMANCE_BIT_EXT,
          .pfnUserCallback = forward,
          .pUserData = &listener};
}

/// Uses the members of `instance` that come before its handle.
RootOwner<VkInstance> create_instance(Instance& instance, bool validate) {
  const LoaderFunctions& loader = instance.loader;
  check_loader(loader, validate);
  const auto offered = enumerate<VkExtensionProperties>(
      "vkEnumerateInstanceExtensionProperties", [&](auto count, auto items) {
        return loader.EnumerateInstanceExtensionProperties(nullptr, count, items);
      });

  const VkApplicationInfo application{.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                      .pEngineName = "Halyard",
                                      .apiVersion = kApiVersion};
  VkInstanceCreateInfo info{.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                            .pApplicationInfo = &application};
  std::vector<const char*> extensions = window_extensions(offered);
  instance.for_windows.assign(extensions.begin(), extensions.end());
  if (has_extension(offered, VK_KHR_PORTABILITY_ENUMERATION_EXTENSION_NAME)) {
    extensions.push_back(VK_KHR_PORTABILITY_ENUMERATION_EXTENSION_NAME);
    info.flags = VK_INSTANCE_CREATE_ENUMERATE_PORTABILITY_BIT_KHR;
  }
  instance.has_debug_utils = validate || has_extension(offered, VK_EXT_DEBUG_UTILS_EXTENSION_NAME);
  if (instance.has_debug_utils) extensions.push_back(VK_EXT_DEBUG_UTILS_EXTENSION_NAME);

  // Without the second setting, the layer cannot see a missing barrier between two dispatches.
  const VkBool32 on = VK_TRUE;
  const std::array<VkLayerSettingEXT, 2> settings{{
      {kValidationLayer, "validate_sync", VK_LAYER_SETTING_TYPE_BOOL32_EXT, 1, &on},
      {kValidationLayer, "syncval_shader_accesses_heuristic", VK_LAYER_SETTING_TYPE_BOOL32_EXT, 1,
       &on},
  }};
  const VkDebugUtilsMessengerCreateInfoEXT messenger = messenger_info(instance.listener);
  const VkLayerSettingsCreateInfoEXT layer{VK_STRUCTURE_TYPE_LAYER_SETTINGS_CREATE_INFO_EXT,
                                           &messenger, count(settings), settings.data()};
  if (validate) {
    extensions.push_back(VK_EXT_LAYER_SETTINGS_EXTENSION_NAME);
    info.pNext = &layer;
    info.enabledLayerCount = 1;
    info.ppEnabledLayerNames = &kValidationLayer;
  }
  info.enabledExtensionCount = count(extensions);
  info.ppEnabledExtensionNames = extensions.data();

  VkInstance handle = VK_NULL_HANDLE;
  check(loader.CreateInstance(&info, nullptr, &handle), "vkCreateInstance");
  const Lookup find{loader.find.in_instance, handle};
  return {handle, {find("vkDestroyInstance")}};
}

/// Likewise.
RootOwner<VkInstance> borrow_instance(Instance& instance) {
  const ExternalDevice& external = *instance.external;
  if (const std::string why = why_unusable(external.api_version, VK_API_VERSION_1_2);
      !why.empty()) {
    throw Failure(HALYARD_UNSUPPORTED, "the instance " + why + ", and 1.2 is needed");
  }
  std::vector<VkExtensionProperties> enabled;
  for (const std::string_view name : external.instance_extensions) {
    name.copy(enabled.emplace_back().extensionName, VK_MAX_EXTENSION_NAME_SIZE - 1);
  }
  for (const char* name : window_extensions(enabled)) instance.for_windows.emplace_back(name);
  instance.has_debug_utils = has_extension(enabled, VK_EXT_DEBUG_UTILS_EXTENSION_NAME);
  return borrow(external.handles.instance);
}

std::vector<Adapter> find_adapters(const InstanceFunctions& vk,
                                   std::span<const std::string_view> for_windows,
                                   const ExternalDevice* external) {
  auto devices =
      enumerate<VkPhysicalDevice>("vkEnumeratePhysicalDevices", [&](auto count, auto items) {
        return vk.EnumeratePhysicalDevices(vk.find.instance, count, items);
      });
  std::uint32_t most = kApiVersion;
  const ExternalDevice* made = nullptr;
  if (external != nullptr) {
    std::erase_if(devices,
                  [&](VkPhysicalDevice it) { return it != external->handles.physical_device; });
    if (devices.empty()) throw unavailable("the physical device is not one of the instance's");
    most = std::min(most, external->api_version);
    if (external->handles.device != VK_NULL_HANDLE) made = external;
  }
  std::vector<Adapter> adapters;
  std::string passed_over;
  for (VkPhysicalDevice device : devices) {
    VkPhysicalDeviceProperties properties;
    vk.GetPhysicalDeviceProperties(device, &properties);
    std::string why = why_unusable(properties.apiVersion, VK_API_VERSION_1_2);
    if (why.empty()) {
      Adapter adapter(vk, device, std::min(properties.apiVersion, most), for_windows, made);
      const char* missing = adapter.queues.empty() ? "a compute queue" : adapter.support.missing();
      if (missing == nullptr) {
        adapters.push_back(std::move(adapter));
        continue;
      }
      why = std::string("lacks ") + missing;
    }
    passed_over += std::string("; ") + properties.deviceName + " " + why;
  }
  if (adapters.empty() && made != nullptr) {
    throw Failure(HALYARD_UNSUPPORTED, "as the application created it, " + passed_over.substr(2));
  }
  if (adapters.empty()) {
    throw unavailable("no device has Vulkan 1.3, or 1.2 with synchronization2" + passed_over);
  }
  return adapters;
}

}  // namespace

Options::Options(abi::Items<HalyardOption> given) : loader(os::kVulkanLoader) {
  for (const HalyardOption& option : given) {
    const std::string key = option.key;
    const std::string value = option.value;
    if (key == "loader") {
      loader = value;
    } else if (key == "max_map_count") {
      const char* end = value.data() + value.size();
      const auto [stop, error] = std::from_chars(value.data(), end, max_map_count.emplace());
      if (stop != end || error != std::errc()) {
        throw unavailable("the option vulkan.max_map_count is \"" + value + "\", not a number");
      }
    } else if (key != "labels") {
      throw unavailable("there is no option vulkan." + key +
                        ", only vulkan.loader, vulkan.labels and vulkan.max_map_count");
    } else if (value == "0" || value == "1") {
      labels = value == "1";
    } else {
      throw unavailable("the option vulkan.labels is \"" + value + "\", not 0 or 1");
    }
  }
}

Instance::Instance(const HalyardInstanceDesc& desc)
    : external(desc.native != nullptr ? std::make_shared<ExternalDevice>(
                                            *static_cast<const ExternalDevice*>(desc.native))
                                      : nullptr),
      options(desc.options),
      listener{desc.on_message, desc.context},
      library(external ? nullptr : open_loader(options.loader), dlclose),
      loader{external ? Lookup{external->handles.get_instance_proc_addr}
                      : lookup_in(library.get(), options.loader)},
      handle(external ? borrow_instance(*this) : create_instance(*this, desc.validate != 0)),
      vk{{loader.find.in_instance, handle.get()}} {
  if (desc.validate != 0) {
    messenger =
        create(handle.get(), vk.CreateDebugUtilsMessengerEXT, vk.DestroyDebugUtilsMessengerEXT,
               messenger_info(listener), "vkCreateDebugUtilsMessengerEXT");
  }
  adapters = find_adapters(vk, for_windows, external.get());
  for (Adapter& adapter : adapters) {
    adapter.set_limits = SetLimits(adapter.support, options.max_map_count);
    infos.push_back(adapter.describe());
  }
}

bool Instance::wants_labels(const Adapter& adapter) const {
  if (!has_debug_utils) return false;
  if (options.labels) return *options.labels;
  const bool extended = has_extension(adapter.support.offered, VK_EXT_TOOLING_INFO_EXTENSION_NAME);
  if (!extended && adapter.support.api_version < VK_API_VERSION_1_3) return false;
  const char* name =
      extended ? "vkGetPhysicalDeviceToolPropertiesEXT" : "vkGetPhysicalDeviceToolProperties";
  const PFN_vkGetPhysicalDeviceToolProperties list = vk.find.optional(name);
  if (list == nullptr) return false;
  const auto tools = enumerate<VkPhysicalDeviceToolProperties>(
      name, [&](auto count, auto items) { return list(adapter.handle, count, items); },
      {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_TOOL_PROPERTIES});
  return std::ranges::any_of(tools, [](const VkPhysicalDeviceToolProperties& tool) {
    return (tool.purposes & VK_TOOL_PURPOSE_DEBUG_MARKERS_BIT_EXT) != 0;
  });
}

}  // namespace halyard::vulkan
