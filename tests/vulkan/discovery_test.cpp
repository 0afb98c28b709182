#include <gmock/gmock.h>

#include "vulkan/through_shim.hpp"

namespace halyard::test {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::IsEmpty;
using testing::Not;

constexpr std::uint32_t kSafetyCritical = VK_MAKE_API_VERSION(1, 1, 3, 0);

class Discovery : public ThroughShim {
 protected:
  static std::vector<std::string> listed() {
    std::vector<std::string> names;
    for (const DeviceInfo& info : must(list_devices(backends())).devices) {
      if (info.backend == "vulkan") names.push_back(info.name);
    }
    return names;
  }

  void expect_a_working_device() {
    device_ = must(open());
    const Buffer state = holding("state", Words{1, 2});
    Graph graph;
    advance(graph, state, 1);
    advance(graph, state, 2);
    run(graph);
    EXPECT_EQ(words_in(state), (Words{14, 23}));
    EXPECT_THAT(must(device_.memory()), Not(IsEmpty()));
  }
};

TEST_F(Discovery, AnAbsentLoaderIsAnErrorThatNamesIt) {
  // The second exists, but is not a Vulkan loader.
  for (const char* library : {"libno-such-vulkan.so", "libm.so.6"}) {
    const BackendsDesc desc{.options = {{"vulkan.loader", library}}};
    EXPECT_ERROR(open_device({.name = "vulkan", .backends = desc}), unavailable, library);
    const DeviceList list = must(list_devices(desc));
    const auto entry =
        std::ranges::find(list.unavailable, "vulkan", &DeviceList::Unavailable::backend);
    ASSERT_NE(entry, list.unavailable.end());
    EXPECT_TRUE(failed_with(&entry->reason, ErrorCode::unavailable, {library}));
  }
}

TEST_F(Discovery, AnUnknownOptionIsAnError) {
  EXPECT_ERROR(open_device({.name = "vulkan", .backends = {.options = {{"vulkan.laoder", "x"}}}}),
               unavailable, "vulkan.laoder");
}

TEST_F(Discovery, AnInstanceOfAnotherVariantIsNotExposed) {
  shim().instance_version = kSafetyCritical;
  EXPECT_THAT(listed(), IsEmpty());
  EXPECT_ERROR(open(), unavailable, "variant");
}

TEST_F(Discovery, ADeviceOfAnotherVariantIsNotExposed) {
  shim().devices = {{.name = "certified", .api_version = kSafetyCritical}, {.name = "plain"}};
  EXPECT_THAT(listed(), ElementsAre("plain"));
  must(open({.name = "vulkan:0"}));
  EXPECT_EQ(shim().opened, "plain");

  shim().devices.pop_back();
  EXPECT_ERROR(open(), unavailable, "certified", "variant");
}

TEST_F(Discovery, AnInstanceBelowTheFloorIsNotExposed) {
  shim().instance_version = VK_API_VERSION_1_0;
  EXPECT_ERROR(open(), unavailable, "loader", "1.0");
}

TEST_F(Discovery, ADeviceBelowTheFloorIsNotListed) {
  shim().devices = {{.name = "old", .api_version = VK_API_VERSION_1_1},
                    {.name = "middling", .api_version = VK_API_VERSION_1_2},
                    {.name = "new"}};
  EXPECT_THAT(listed(), ElementsAre("middling", "new"));
  shim().hidden = {"VK_KHR_synchronization2"};
  EXPECT_THAT(listed(), ElementsAre("new"));
  shim().devices.pop_back();
  EXPECT_ERROR(open(), unavailable, "old", "1.1", "middling", "synchronization2");
}

TEST_F(Discovery, Vulkan12WithTheTwoExtensionsWorks) {
  // With the instance held to 1.2, the layer objects to anything newer.
  shim().instance_version = VK_API_VERSION_1_2;
  shim().devices = {{.api_version = VK_API_VERSION_1_2}};
  expect_a_working_device();
  EXPECT_FALSE(device_.info().has(capability::spirv_1_6));
  EXPECT_THAT(shim().device_extensions, Contains("VK_KHR_synchronization2"));
  EXPECT_THAT(shim().device_extensions, Contains("VK_KHR_dynamic_rendering"));
}

TEST_F(Discovery, ADeviceThatCannotDrawStillComputes) {
  shim().instance_version = VK_API_VERSION_1_2;
  for (const bool has_graphics_queue : {false, true}) {
    close();
    shim().devices = {{.api_version = VK_API_VERSION_1_2, .graphics_queue = has_graphics_queue}};
    if (has_graphics_queue) shim().hidden = {"VK_KHR_dynamic_rendering"};
    expect_a_working_device();
    EXPECT_FALSE(device_.info().has(capability::graphics));
    EXPECT_FALSE(device_.info().has(capability::dynamic_cull_mode));
  }
}

TEST_F(Discovery, OptionalExtensionsAreOptional) {
  shim().devices = {{}};
  shim().hidden = {"VK_KHR_synchronization2", "VK_KHR_dynamic_rendering", "VK_EXT_memory_budget",
                   "VK_EXT_robustness2",      "VK_KHR_robustness2",       "VK_KHR_shader_clock"};
  expect_a_working_device();
  EXPECT_EQ(device_.info().robustness, Robustness::buffer);
  EXPECT_FALSE(device_.info().has(capability::shader_clock));
  EXPECT_GT(must(device_.memory()).at(0).budget, 0U);

  close();
  shim().hidden.emplace_back("VK_EXT_debug_utils");
  device_ = must(open_device({.name = "vulkan", .backends = backends()}));
  EXPECT_EQ(words_in(holding("labelled", Words{5})), Words{5});
}

TEST_F(Discovery, PortabilityDriversAreListedAndOpenedWithTheirSubset) {
  shim().devices = {{.name = "portable", .portability = true}};
  EXPECT_THAT(listed(), ElementsAre("portable"));
  EXPECT_THAT(shim().instance_extensions, Contains("VK_KHR_portability_enumeration"));
  expect_a_working_device();
  EXPECT_THAT(shim().device_extensions, Contains("VK_KHR_portability_subset"));
}

TEST_F(Discovery, PortabilityIsNotAskedForUnlessOffered) {
  shim().hidden = {"VK_KHR_portability_enumeration"};
  EXPECT_THAT(listed(), Not(IsEmpty()));
  EXPECT_EQ(shim().instance_flags, 0U);
}

TEST_F(Discovery, ARealGpuIsPreferredToACpuDevice) {
  shim().devices = {{.name = "software", .type = VK_PHYSICAL_DEVICE_TYPE_CPU},
                    {.name = "integrated", .type = VK_PHYSICAL_DEVICE_TYPE_INTEGRATED_GPU},
                    {.name = "discrete", .type = VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU}};
  EXPECT_THAT(listed(), ElementsAre("discrete", "integrated", "software"));
  const auto opened = [&](std::string name) {
    const Device device = must(open_device({.name = std::move(name), .backends = backends()}));
    EXPECT_EQ(device.info().name, shim().opened);
    return shim().opened;
  };
  EXPECT_EQ(opened("vulkan"), "discrete");
  for (const DeviceInfo& info : must(list_devices(backends())).devices) {
    if (info.backend != "vulkan") continue;
    EXPECT_EQ(opened(info.backend + ":" + std::to_string(info.index)), info.name);
  }
}

}  // namespace
}  // namespace halyard::test
