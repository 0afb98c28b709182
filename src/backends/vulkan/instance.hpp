#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "backends/vulkan/adapter.hpp"
#include "backends/vulkan/functions.hpp"
#include "backends/vulkan/owner.hpp"
#include "halyard/backend.h"

namespace halyard::vulkan {

/// The options named "vulkan.*".
struct Options {
  explicit Options(abi::Items<HalyardOption> given);

  std::string loader;
  std::optional<bool> labels;
  std::optional<std::uint32_t> max_map_count;  ///< See SetLimits.
};

/// The loader, an instance, and those of its devices that meet the floor.
struct Instance {
  explicit Instance(const HalyardInstanceDesc& desc);
  Instance(const Instance&) = delete;
  Instance& operator=(const Instance&) = delete;
  ~Instance() = default;

  struct Listener {
    void (*on_message)(void*, std::uint32_t, const char*);
    void* context;
  };

  /// Whether commands get labels: as the option says, or else if a tool is there to show them.
  bool wants_labels(const Adapter& adapter) const;

  /// Null unless the instance is an application's. What its members point to may be gone.
  std::shared_ptr<const ExternalDevice> external;
  Options options;
  Listener listener;
  std::unique_ptr<void, int (*)(void*)> library;
  LoaderFunctions loader;
  bool has_debug_utils = false;
  std::vector<std::string_view> for_windows;  ///< The extensions for windows that are on.
  RootOwner<VkInstance> handle;
  InstanceFunctions vk;
  Owner<VkDebugUtilsMessengerEXT, VkInstance> messenger;
  std::vector<Adapter> adapters;
  std::vector<HalyardDeviceInfo> infos;
};

}  // namespace halyard::vulkan
