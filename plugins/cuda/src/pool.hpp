#pragma once

#include <atomic>
#include <cstdint>
#include <map>
#include <mutex>
#include <set>
#include <utility>

#include "context.hpp"

namespace halyard::cuda {

enum class Memory : std::uint8_t {
  device,
  host,  ///< Pinned. With unified addressing it has one address, on the host and on the device.
};

/// Memory of one kind, for any thread. The driver is slow to allocate, and waits for all running
/// work when it frees. So small buffers share blocks, and an empty block stays until `trim`.
class Pool {
 public:
  Pool(const Context& context, Memory memory);
  Pool(const Pool&) = delete;
  Pool& operator=(const Pool&) = delete;
  ~Pool();

  Memory memory() const { return memory_; }
  std::uint64_t used() const { return used_; }
  std::uint64_t reserved() const { return reserved_; }

  /// Aligned to 256. Needs the context to be current.
  CUdeviceptr allocate(std::uint64_t size);
  void free(CUdeviceptr address, std::uint64_t size) noexcept;

  bool wants_trim() const { return wants_trim_; }
  /// Gives empty blocks back to the driver, but for one of those that are shared.
  void trim() noexcept;

 private:
  struct Block {
    std::uint64_t size = 0;
    std::uint64_t used = 0;
    bool shared = false;
  };
  using Blocks = std::map<CUdeviceptr, Block>;

  CUdeviceptr share_block(std::uint64_t size);
  Blocks::iterator whole_block(std::uint64_t size);
  Blocks::iterator add_block(std::uint64_t size, bool shared);
  Blocks::iterator block_of(CUdeviceptr address);
  Blocks take_empty_blocks(bool keep_one);
  void release(const Blocks& blocks) noexcept;

  void add_gap(CUdeviceptr address, std::uint64_t size);
  std::uint64_t remove_gap(CUdeviceptr address);
  void merge_gap(const Blocks::value_type& block, CUdeviceptr address, std::uint64_t size);

  const Context& context_;
  const Memory memory_;
  const std::uint64_t shared_size_;
  std::atomic<std::uint64_t> used_ = 0;
  std::atomic<std::uint64_t> reserved_ = 0;
  std::atomic<bool> wants_trim_ = false;

  std::mutex mutex_;  ///< For the rest.
  Blocks blocks_;
  // The free parts of shared blocks.
  std::map<CUdeviceptr, std::uint64_t> gaps_;
  std::set<std::pair<std::uint64_t, CUdeviceptr>> gaps_by_size_;
};

/// The host's view of pinned memory.
inline void* host_pointer(CUdeviceptr address) {
  return reinterpret_cast<void*>(address);  // NOLINT(performance-no-int-to-ptr)
}

}  // namespace halyard::cuda
