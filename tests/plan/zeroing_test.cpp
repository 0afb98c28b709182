#include "plan/zeroing.hpp"

#include <gtest/gtest.h>

#include <set>

#include "plan/random_work.hpp"

namespace halyard::plan {
namespace {

using Byte = std::pair<std::uint32_t, std::uint64_t>;

/// Byte by byte: those of transients that are read before they are written, with the reader.
std::set<std::pair<std::uint32_t, Byte>> read_too_early(const Work& work) {
  std::set<Byte> known;
  std::set<std::pair<std::uint32_t, Byte>> early;
  for (std::uint32_t command = 0; command < work.commands.size(); ++command) {
    for (const bool reading : {true, false}) {
      for (const Use& use : slice(work.uses, work.commands[command].uses)) {
        const Resource& resource = work.resources[use.resource];
        if (!resource.transient || resource.uninitialized || reads(use.access) != reading) continue;
        for (std::uint64_t at = use.begin; at < use.end; ++at) {
          const Byte byte(use.resource, at);
          if (known.insert(byte).second && reading) early.emplace(command, byte);
        }
      }
    }
  }
  return early;
}

TEST(Zeroing, CoversExactlyTheBytesThatAreReadBeforeTheyAreWritten) {
  ZeroingScratch scratch;
  std::size_t zeroed = 0;
  for (unsigned seed = 0; seed < 300; ++seed) {
    SCOPED_TRACE(seed);
    Work work = random_work(seed);
    work.resources[0].uninitialized = true;
    find_unwritten(work, scratch);
    std::set<std::pair<std::uint32_t, Byte>> found;
    for (const auto& [before, resource, begin, end] : scratch.unwritten) {
      for (std::uint64_t at = begin; at < end; ++at) {
        EXPECT_TRUE(found.emplace(before, Byte(resource, at)).second);
      }
    }
    ASSERT_EQ(found, read_too_early(work));
    zeroed += found.size();

    Work completed;
    add_zeroing(work, scratch.unwritten, completed);
    EXPECT_TRUE(read_too_early(completed).empty());
  }
  EXPECT_GT(zeroed, 1000U);
}

}  // namespace
}  // namespace halyard::plan
