#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <vector>

/// Runs a grid on the host: one block after another, with a fiber for each thread.
namespace halyard::fake {

inline constexpr int kWarpSize = 32;
inline constexpr int kMaxThreads = 1024;
inline constexpr int kMaxShared = 227 << 10;

[[noreturn]] void broken(const char* rule);
inline void require(bool kept, const char* rule) {
  if (!kept) broken(rule);
}

struct Dim3 {
  unsigned x = 0;
  unsigned y = 0;
  unsigned z = 0;
};

inline std::uint64_t volume(Dim3 size) { return std::uint64_t{size.x} * size.y * size.z; }

struct Shape {
  Dim3 grid;
  Dim3 block;
  unsigned shared = 0;
};

void run_grid(const Shape& shape, const std::function<void()>& thread);

/// Where the running thread is.
struct Place {
  Shape shape;
  Dim3 block;
  Dim3 thread;
  unsigned lane = 0;
};
extern Place place;

void sync_block();
using Lanes = std::array<std::uint64_t, kWarpSize>;
/// Waits for the warp's threads in `mask`, and gives each one's value, or zero if it has exited.
const Lanes& exchange(unsigned mask, std::uint64_t value);

/// A kernel compiled for the host.
struct HostKernel {
  std::vector<std::size_t> sizes;  ///< Of its parameters.
  void (*run)(const std::string* arguments);
};

bool add_twin(const char* name, HostKernel kernel);

}  // namespace halyard::fake
