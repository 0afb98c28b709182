#include <elf.h>
#include <sched.h>

#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <new>

#include "cpu/on_cpu.hpp"
#include "os/machine.hpp"
#include "os/processor.hpp"
#include "support/scratch_folder.hpp"

namespace {

std::atomic<std::uint64_t> allocations = 0;

void* counted(void* memory) {
  ++allocations;
  if (memory == nullptr) throw std::bad_alloc();
  return memory;
}

}  // namespace

void* operator new(std::size_t size) { return counted(std::malloc(size + 1)); }
void* operator new(std::size_t size, std::align_val_t alignment) {
  const auto unit = static_cast<std::size_t>(alignment);
  return counted(std::aligned_alloc(unit, (size + unit) / unit * unit));
}
// A sanitizer's own would not go through those above.
void* operator new(std::size_t size, const std::nothrow_t& /*tag*/) noexcept {
  try {
    return operator new(size);
  } catch (const std::bad_alloc&) {
    return nullptr;
  }
}
void* operator new(std::size_t size, std::align_val_t alignment,
                   const std::nothrow_t& /*tag*/) noexcept {
  try {
    return operator new(size, alignment);
  } catch (const std::bad_alloc&) {
    return nullptr;
  }
}
void operator delete(void* memory, std::align_val_t /*alignment*/) noexcept { std::free(memory); }
void operator delete(void* memory, std::size_t /*size*/, std::align_val_t /*alignment*/) noexcept {
  std::free(memory);
}
void operator delete(void* memory) noexcept { std::free(memory); }
void operator delete(void* memory, std::size_t /*size*/) noexcept { std::free(memory); }

namespace halyard::test {
namespace {

namespace fs = std::filesystem;

std::string contents(const fs::path& path) {
  std::ifstream file(path, std::ios::binary);
  return {std::istreambuf_iterator<char>(file), {}};
}

/// The state of each of the backend's threads, as a letter: S for one that is asleep.
std::string thread_states() {
  std::string states;
  for (const fs::directory_entry& thread : fs::directory_iterator("/proc/self/task")) {
    std::string status;
    std::getline(std::ifstream(thread.path() / "stat"), status);
    if (status.contains("(halyard-cpu-")) states += status[status.rfind(')') + 2];
  }
  return states;
}

using CpuDevice = OnCpu;

TEST_F(CpuDevice, HasThreadsOnlyWhileOpenAndTheySleepWhenIdle) {
  const DeviceList list = must(list_devices({.extra = {&cpu::backend()}}));
  EXPECT_EQ(std::ranges::count(list.devices, "cpu", &DeviceInfo::backend), 1);
  EXPECT_TRUE(eventually([] { return thread_states().empty(); }));

  open(3);
  Graph graph;
  const Buffer any = buffer();
  add(graph, {.groups = {300}, .bind = {any, any}}, [](auto...) {});
  run(graph);
  EXPECT_TRUE(eventually([] { return thread_states() == "SSS"; }));
  const std::uint64_t wake_ups = total(&WorkerStatistics::wake_ups);
  std::this_thread::sleep_for(std::chrono::milliseconds(20));
  EXPECT_EQ(total(&WorkerStatistics::wake_ups), wake_ups);
}

TEST_F(CpuDevice, StaysWithinTheAffinityMaskOfTheThreadThatOpensIt) {
  cpu_set_t mask;
  CPU_ZERO(&mask);
  CPU_SET(sched_getcpu(), &mask);
  std::jthread([&] {
    ASSERT_EQ(sched_setaffinity(0, sizeof(mask), &mask), 0);
    open({{"cpu.waiter_helps", "0"}});
  }).join();
  EXPECT_EQ(must(device_.workers()).size(), 1);

  cpu_set_t found{};
  Graph graph;
  add_step(graph, buffer(), [&] { sched_getaffinity(0, sizeof(found), &found); });
  run(graph);
  EXPECT_TRUE(CPU_EQUAL(&found, &mask));
}

TEST_F(CpuDevice, KeepsToTheTightestCgroup) {
  const auto limits = [](const Options& files) {
    const ScratchFolder root;
    for (const auto& [name, text] : files) {
      fs::create_directories((root.path() / name).parent_path());
      std::ofstream(root.path() / name) << text << '\n';
    }
    return std::pair(os::usable_cores(root.path()), os::usable_memory(root.path()));
  };
  const auto unlimited = limits({});
  EXPECT_EQ(limits({{"proc/self/cgroup", "0::/"},
                    {"sys/fs/cgroup/cpu.max", "max 100000"},
                    {"sys/fs/cgroup/memory.max", "max"}}),
            unlimited);
  EXPECT_EQ(limits({{"proc/self/cgroup", "0::/a/b"},
                    {"sys/fs/cgroup/a/cpu.max", "50000 100000"},
                    {"sys/fs/cgroup/a/b/cpu.max", "800000 100000"},
                    {"sys/fs/cgroup/a/b/memory.max", "4096"}}),
            std::pair(1U, 4096UL));
  EXPECT_EQ(limits({{"proc/self/cgroup", "3:cpuset:/x\n2:cpu,cpuacct:/a\n1:memory:/b"},
                    {"sys/fs/cgroup/cpu/cpu.cfs_quota_us", "-1"},
                    {"sys/fs/cgroup/cpu/a/cpu.cfs_quota_us", "1000"},
                    {"sys/fs/cgroup/cpu/a/cpu.cfs_period_us", "1000"},
                    {"sys/fs/cgroup/memory/b/memory.limit_in_bytes", "8192"}}),
            std::pair(1U, 8192UL));
}

TEST_F(CpuDevice, RefusesUnknownAndBadOptions) {
  EXPECT_ERROR(try_open({{"cpu.thread", "2"}}), unavailable, "no option cpu.thread", "cpu.threads");
  for (const char* value : {"", "0", "-1", "2x", "513", "18446744073709551617"}) {
    EXPECT_ERROR(try_open({{"cpu.threads", value}}), unavailable, "cpu.threads", 1, 512);
  }
}

TEST_F(CpuDevice, ReportsRunningOutOfMemoryAndCarriesOn) {
  open({{"cpu.memory", "4194304"}});
  Buffer first = buffer(3 << 20);
  EXPECT_EQ(must(device_.memory()).at(0).buffer_bytes, 3 << 20);
  EXPECT_ERROR(device_.create_buffer({.size = 2 << 20}), out_of_memory, 2 << 20, 1 << 20);
  first = {};
  EXPECT_OK(device_.create_buffer({.size = 2 << 20}));

  open({{"cpu.memory", "281474976710656"}});
  EXPECT_ERROR(device_.create_buffer({.size = 1ULL << 47}), out_of_memory, "the system");
}

TEST_F(CpuDevice, CopiesAndFillsLargeOddRanges) {
  open(5);
  constexpr std::size_t kSize = (3 << 20) + 7;
  const Buffer target = buffer(2 * kSize);
  std::vector<std::uint8_t> expected(2 * kSize);
  Graph graph;
  graph.fill(target.slice(1, kSize - 2), 0x04030201);
  for (std::size_t i = 0; i < kSize - 2; ++i) expected[1 + i] = 1 + (i % 4);
  graph.fill(target.slice(9, 70'001), 0x09090909);
  std::fill_n(&expected[9], 70'001, 9);
  graph.copy(target.slice(3, kSize - 6), target.slice(kSize + 2, kSize - 6));
  std::copy_n(&expected[3], kSize - 6, &expected[kSize + 2]);
  run(graph);
  EXPECT_SAME(must(target.map()).bytes(), expected);
}

TEST_F(CpuDevice, SubmitsOneShotGraphsWithoutAllocating) {
  open(3);
  const Buffer target = buffer(4096);
  const Body nothing = [](auto...) {};
  const auto address = reinterpret_cast<std::uintptr_t>(&nothing);
  Graph graph;
  const auto frame = [&](std::uint32_t parts) {
    graph.clear();
    const Range middle = graph.transient("middle", 1024);
    for (std::uint64_t i = 0; i < parts; ++i) graph.fill(middle.slice(16 * i, 16), 1);
    for (std::uint64_t i = 0; i < parts; ++i) {
      graph.dispatch(kernel_, {.groups = {parts},
                               .bind = {middle, target.slice(16 * i, 16)},
                               .push = bytes_of(address)});
    }
    run(graph);
  };
  for (std::uint32_t i = 0; i < 300; ++i) frame(40);
  const std::uint64_t before = allocations;
  ASSERT_GT(before, 0);
  for (std::uint32_t i = 0; i < 1200; ++i) frame(40 - (i % 40));
  EXPECT_EQ(allocations, before);
}

class CpuPayload : public OnCpu {
 protected:
  CpuPayload() { open(1); }

  Result<Kernel> load(const std::string& code, const char* symbol = "say") {
    return device_.create_kernel(
        {.raw =
             interface({.format = os::kNativeFormat, .code = bytes_of(code), .symbol = symbol})});
  }

  std::string with(std::string_view from, std::string_view to) const {
    std::string code = code_;
    for (std::size_t at = 0; (at = code.find(from)) != std::string::npos;) {
      code.replace(at, to.size(), to);
    }
    return code;
  }
  std::string with_byte(std::size_t offset, int value) const {
    return std::string(code_).replace(offset, 1, 1, static_cast<char>(value));
  }

  std::string code_ = contents(PAYLOAD);
};

TEST_F(CpuPayload, IsNeverMistakenForOneLoadedBefore) {
  for (const std::string word : {"~two", "~six", "~ten"}) {
    kernel_ = must(load(with("~one", word)));
    const Buffer out = buffer(4);
    Graph graph;
    add_step(graph, out, {});
    run(graph);
    EXPECT_SAME(must(out.map()).bytes(), word);
  }
}

TEST_F(CpuPayload, IsRefusedIfForeignOrCutShort) {
  EXPECT_ERROR(load("#!/bin/sh"), invalid_shader, "not an ELF file");
  EXPECT_ERROR(load(with_byte(EI_CLASS, ELFCLASS32)), invalid_shader, "64-bit");
  EXPECT_ERROR(load(with_byte(offsetof(Elf64_Ehdr, e_machine), EM_RISCV)), invalid_shader, EM_RISCV,
               os::kNativeFormat);
  EXPECT_ERROR(load(with_byte(offsetof(Elf64_Ehdr, e_type), ET_REL)), invalid_shader, "-shared");
  EXPECT_ERROR(load(with_byte(offsetof(Elf64_Ehdr, e_shnum), 0), "word"), invalid_shader,
               "no section headers");
  for (std::size_t size = SELFMAG; size < code_.size(); size += 1 + (size / 16)) {
    EXPECT_ERROR(load(code_.substr(0, size)), invalid_shader, "cut short", size);
  }
}

TEST_F(CpuPayload, NamesWhatIsMissing) {
  EXPECT_ERROR(load(with("libc.so", "libq.so")), invalid_shader, "libq.so");
  EXPECT_ERROR(load(with("getppid", "getppie")), invalid_shader, "undefined symbol", "getppie");
  for (const char* symbol : {"absent", "word", "puts"}) {
    EXPECT_ERROR(load(code_, symbol), invalid_shader, "no function", symbol);
  }
  const Variant mislabelled{.format = "cpu-function", .code = bytes_of(code_)};
  EXPECT_ERROR(device_.create_kernel({.raw = interface(mislabelled)}), invalid_shader,
               "cpu-function", "not code");
}

}  // namespace
}  // namespace halyard::test
