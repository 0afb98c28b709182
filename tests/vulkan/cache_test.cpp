#include <gmock/gmock.h>

#include "support/scratch_folder.hpp"
#include "vulkan/through_shim.hpp"

namespace halyard::test {
namespace {

class PipelineCache : public ThroughShim {
 protected:
  /// Opens a device, checks a kernel's result on it, and closes it. Returns the bytes that the
  /// driver was given from the cache.
  std::size_t run_once() {
    device_ = must(open({.name = "vulkan", .cache_directory = folder_.path()}));
    const Buffer state = holding("state", random_words(64, 1));
    Graph graph;
    advance(graph, state, 2);
    run(graph);
    EXPECT_EQ(words_in(state), advanced(random_words(64, 1), 2));
    EXPECT_EQ(device_.counters().cache_bytes_loaded, shim().cache_data_size);
    close();
    return shim().cache_data_size;
  }

  ScratchFolder folder_;
};

TEST_F(PipelineCache, IsSavedOnClosingAndReachesTheDriverNextTime) {
  EXPECT_EQ(run_once(), 0);
  EXPECT_EQ(folder_.files().size(), 1);
  EXPECT_GT(run_once(), 0);
}

TEST_F(PipelineCache, ThatIsDamagedNeverReachesTheDriverAndIsRebuilt) {
  run_once();
  const std::filesystem::path file = folder_.files().at(0);
  const std::string good = contents_of(file);
  std::string flipped = good;
  flipped.back() ^= 1;
  for (const std::string& bad : {std::string(), good.substr(0, good.size() / 2), flipped}) {
    write_file(file, bad);
    EXPECT_EQ(run_once(), 0);
    EXPECT_GT(run_once(), 0);
  }
}

TEST_F(PipelineCache, ThatTheDriverRefusesDoesNotKeepTheDeviceFromOpening) {
  run_once();
  shim().intercept = [](std::string_view call) -> std::optional<VkResult> {
    if (call != "vkCreatePipelineCache" || shim().cache_data_size == 0) return std::nullopt;
    return VK_ERROR_INITIALIZATION_FAILED;
  };
  device_ = must(open({.name = "vulkan", .cache_directory = folder_.path()}));
  EXPECT_OK(device_.create_kernel({.bundle = bundle_named("advance")}));
}

TEST_F(PipelineCache, OfAnotherDriverIsKeptApartAndNeverLoaded) {
  shim().devices = {{.api_version = VK_API_VERSION_1_3}};
  run_once();
  const std::string theirs = contents_of(folder_.files().at(0));
  shim().devices = {{.api_version = VK_API_VERSION_1_3 + 1}};
  EXPECT_EQ(run_once(), 0);
  EXPECT_EQ(folder_.files().size(), 2);

  for (const auto& file : folder_.files()) write_file(file, theirs);
  EXPECT_EQ(run_once(), 0);
}

TEST_F(PipelineCache, CanBeSavedWhileTheDeviceIsOpenOnceThereIsSomethingInIt) {
  device_ = must(open({.name = "vulkan", .cache_directory = folder_.path()}));
  EXPECT_OK(device_.save_cache());
  EXPECT_TRUE(folder_.files().empty());
  kernel("advance");
  EXPECT_OK(device_.save_cache());
  EXPECT_EQ(folder_.files().size(), 1);
}

TEST_F(PipelineCache, ThatCannotBeWrittenIsAnErrorToSaveAndAWarningOnClosing) {
  write_file(folder_.path() / "file", "");
  std::vector<std::string> warnings;
  device_ = must(open_device(
      {.name = "vulkan",
       .on_message = [&](Severity, std::string_view text) { warnings.emplace_back(text); },
       .cache_directory = folder_.path() / "file" / "cache"}));
  kernel("advance");
  EXPECT_ERROR(device_.save_cache(), io, "file/cache");
  close();
  EXPECT_THAT(warnings, testing::ElementsAre(testing::HasSubstr("file/cache")));
}

}  // namespace
}  // namespace halyard::test
