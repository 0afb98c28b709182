#include "cache/store.hpp"

#include <gtest/gtest.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>

#include "support/memory_cap.hpp"
#include "support/scratch_folder.hpp"

namespace halyard::cache {
namespace {

namespace fs = std::filesystem;
using Contents = std::vector<std::byte>;

Contents filled(std::size_t size, int value) { return {size, static_cast<std::byte>(value)}; }

class CacheStore : public testing::Test {
 protected:
  void age_all(std::chrono::hours by) {
    for (const fs::path& file : folder_.files())
      fs::last_write_time(file, fs::last_write_time(file) - by);
  }

  test::ScratchFolder folder_;
  Store store_{folder_.path(), 1000};
};

TEST_F(CacheStore, GivesBackWhatWasLastSavedUnderEachKey) {
  store_.directory /= "not/there/yet";
  EXPECT_FALSE(store_.load("a"));
  ASSERT_TRUE(store_.save("a", filled(10, 1)));
  ASSERT_TRUE(store_.save("../b", {}));
  ASSERT_TRUE(store_.save("a", filled(20, 2)));
  EXPECT_EQ(store_.load("a"), filled(20, 2));
  EXPECT_EQ(store_.load("../b"), Contents());
}

TEST_F(CacheStore, RefusesAFileOfAnyOtherLengthOrWithAnyBitFlipped) {
  ASSERT_TRUE(store_.save("key", filled(16, 7)));
  const fs::path file = folder_.files().at(0);
  const std::string good = test::contents_of(file);
  for (std::size_t size = 0; size < good.size(); ++size) {
    test::write_file(file, good.substr(0, size));
    ASSERT_FALSE(store_.load("key")) << size;
  }
  for (std::size_t bit = 0; bit < 8 * good.size(); ++bit) {
    std::string bad = good;
    bad[bit / 8] = static_cast<char>(bad[bit / 8] ^ (1 << bit % 8));
    test::write_file(file, bad);
    ASSERT_FALSE(store_.load("key")) << bit;
  }
  test::write_file(file, good + "x");
  EXPECT_FALSE(store_.load("key"));
  test::write_file(file, good);
  EXPECT_EQ(store_.load("key"), filled(16, 7));
}

TEST_F(CacheStore, DoesNotReadAFileLargerThanItselfAndReplacesIt) {
  ASSERT_TRUE(store_.save("key", filled(16, 7)));
  fs::resize_file(folder_.files().at(0), 1 << 30);
  const test::MemoryCap cap(16 << 20);
  EXPECT_FALSE(store_.load("key"));
  ASSERT_TRUE(store_.save("key", filled(16, 8)));
  EXPECT_EQ(store_.load("key"), filled(16, 8));
}

TEST_F(CacheStore, RefusesAFileCopiedFromUnderAnotherKey) {
  ASSERT_TRUE(store_.save("theirs", filled(16, 1)));
  const std::string theirs = test::contents_of(folder_.files().at(0));
  ASSERT_TRUE(store_.save("ours", filled(16, 2)));
  for (const fs::path& file : folder_.files()) test::write_file(file, theirs);
  EXPECT_FALSE(store_.load("ours"));
  EXPECT_EQ(store_.load("theirs"), filled(16, 1));
}

TEST_F(CacheStore, RemovesTheLeastRecentlyUsedOfItsOwnFilesWhenFull) {
  test::write_file(folder_.path() / "notes.txt", std::string(5000, 'x'));
  for (const char* key : {"first", "second", "third"}) {
    ASSERT_TRUE(store_.save(key, filled(300, 1)));
    age_all(std::chrono::hours(1));
  }
  EXPECT_TRUE(store_.load("first"));
  ASSERT_TRUE(store_.save("fourth", filled(300, 1)));
  EXPECT_FALSE(store_.load("second"));
  for (const char* key : {"first", "third", "fourth"}) EXPECT_TRUE(store_.load(key)) << key;
  EXPECT_TRUE(fs::exists(folder_.path() / "notes.txt"));
}

TEST_F(CacheStore, StaysWithinItsSizeWithManyFilesThoughItSeldomLooksAtThem) {
  store_.max_size = 40'000;
  const fs::path abandoned = folder_.path() / "old.hyc-partial";
  int looks = 0;  // Each removes that file.
  for (int key = 0; key < 1000; ++key) {
    test::write_file(abandoned, "");
    fs::last_write_time(abandoned, fs::file_time_type::clock::now() - std::chrono::hours(2));
    ASSERT_TRUE(store_.save(std::to_string(key), filled(100 + (key % 50), 1)));
    if (key >= 500 && !fs::exists(abandoned)) ++looks;
    std::uint64_t total = 0;
    for (const fs::path& file : folder_.files()) {
      if (file.extension() == ".hyc") total += fs::file_size(file);
    }
    ASSERT_LE(total, store_.max_size) << key;
    if (key >= 500) {
      ASSERT_GT(total, store_.max_size * 3 / 4) << key;
    }
  }
  EXPECT_LE(looks, 20);
  EXPECT_TRUE(store_.load("999"));
  EXPECT_FALSE(store_.load("0"));
}

TEST_F(CacheStore, ForgetsAKeyWhoseContentsHaveOutgrownIt) {
  ASSERT_TRUE(store_.save("key", filled(900, 1)));
  ASSERT_TRUE(store_.save("key", filled(1000, 1)));
  EXPECT_TRUE(folder_.files().empty());
}

TEST_F(CacheStore, ClearsAwayOnlyPartialFilesThatWereAbandoned) {
  test::write_file(folder_.path() / "old.hyc-partial", "x");
  age_all(std::chrono::hours(2));
  test::write_file(folder_.path() / "new.hyc-partial", "x");
  ASSERT_TRUE(store_.save("key", {}));
  EXPECT_FALSE(fs::exists(folder_.path() / "old.hyc-partial"));
  EXPECT_TRUE(fs::exists(folder_.path() / "new.hyc-partial"));
}

TEST_F(CacheStore, NamesAFolderThatCannotBeMade) {
  test::write_file(folder_.path() / "file", "");
  store_.directory /= "file/below";
  const Result<> saved = store_.save("key", {});
  ASSERT_FALSE(saved);
  EXPECT_EQ(saved.error().code, ErrorCode::io);
  EXPECT_TRUE(saved.error().message.contains("file/below")) << saved.error().message;
}

TEST_F(CacheStore, IsAlwaysWholeWhileTwoProcessesWrite) {
  // The sizes differ, so that a file replaced while it is being read would show.
  const Contents first = filled(100, 1);
  const Contents second = filled(900, 2);
  const auto whole_every_time = [&](const Contents& mine) {
    for (int round = 0; round < 500; ++round) {
      if (!store_.save("key", mine)) return false;
      const auto loaded = store_.load("key");
      if (loaded != first && loaded != second) return false;
    }
    return true;
  };
  const pid_t child = fork();
  ASSERT_GE(child, 0);
  if (child == 0) _exit(whole_every_time(second) ? 0 : 1);
  EXPECT_TRUE(whole_every_time(first));
  int status = -1;
  waitpid(child, &status, 0);
  EXPECT_EQ(status, 0);
  EXPECT_EQ(folder_.files().size(), 1);
}

}  // namespace
}  // namespace halyard::cache
