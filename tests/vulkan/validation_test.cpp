#include <gmock/gmock.h>

#include "vulkan/through_shim.hpp"

namespace halyard::test {
namespace {

using testing::AllOf;
using testing::Contains;
using testing::HasSubstr;
using testing::IsEmpty;

/// Shows that the layer catches what the conformance suite counts on it to catch.
class Validation : public ThroughShim {
 protected:
  /// What the layer says about a kernel that reads what another has written.
  std::vector<std::string> findings_on_a_chain(bool with_barrier) {
    device_ = must(open());
    const Buffer input = zeroed("input", 64, Intent::upload);
    const Buffer middle = zeroed("middle", 64, Intent::upload);
    Graph graph;
    combine(graph, input, input, middle, 1);
    combine(graph, middle, middle, zeroed("output", 64, Intent::upload), 2);

    // Only the barrier between the two dispatches is lost.
    int dispatches = 0;
    int barriers = 0;
    shim().intercept = [&](std::string_view call) -> std::optional<VkResult> {
      dispatches += call == "vkCmdDispatch";
      if (call != "vkCmdPipelineBarrier2" || dispatches != 1) return std::nullopt;
      ++barriers;
      return with_barrier ? std::nullopt : std::optional(VK_SUCCESS);
    };
    run(graph);
    shim().intercept = {};
    EXPECT_EQ(barriers, 1);
    return take_validation_errors();
  }
};

TEST_F(Validation, IsSilentAboutAChainWithItsBarrier) {
  EXPECT_THAT(findings_on_a_chain(true), IsEmpty());
}

TEST_F(Validation, ReportsTheHazardWhenTheBarrierIsRemoved) {
  EXPECT_THAT(findings_on_a_chain(false),
              Contains(AllOf(HasSubstr("READ_AFTER_WRITE"), HasSubstr("middle"))));
}

TEST_F(Validation, ReportsAnObjectThatOutlivesItsDevice) {
  device_ = must(open());
  shim().intercept = [](std::string_view call) {
    return call == "vkDestroyPipeline" ? std::optional(VK_SUCCESS) : std::nullopt;
  };
  kernel("idle");
  close();
  EXPECT_THAT(take_validation_errors(), Contains(HasSubstr("VkPipeline")));
  EXPECT_EQ(live_handles(), (Tally{{"vkCreateComputePipelines", 1}}));
}

TEST_F(Validation, IsAnErrorToAskForWithoutTheLayer) {
  shim().hidden = {"VK_LAYER_KHRONOS_validation"};
  EXPECT_ERROR(open(), unavailable, "VK_LAYER_KHRONOS_validation");
  EXPECT_OK(open_device({.name = "vulkan", .backends = backends()}));
}

}  // namespace
}  // namespace halyard::test
