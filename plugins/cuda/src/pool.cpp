#include "pool.hpp"

#include <iterator>
#include <new>

namespace halyard::cuda {
namespace {

constexpr std::uint64_t kAlignment = 256;
constexpr std::uint64_t kDeviceBlock = std::uint64_t{32} << 20;
constexpr std::uint64_t kHostBlock = std::uint64_t{2} << 20;  // Pinning takes time for each page.

std::uint64_t aligned(std::uint64_t size) {
  return (size + kAlignment - 1) / kAlignment * kAlignment;
}

}  // namespace

Pool::Pool(const Context& context, Memory memory)
    : context_(context),
      memory_(memory),
      shared_size_(memory == Memory::device ? kDeviceBlock : kHostBlock) {}

Pool::~Pool() { release(blocks_); }

CUdeviceptr Pool::allocate(std::uint64_t size) {
  size = aligned(size);
  const std::scoped_lock lock(mutex_);
  const CUdeviceptr address =
      size <= shared_size_ / 4 ? share_block(size) : whole_block(size)->first;
  block_of(address)->second.used += size;
  used_ += size;
  return address;
}

void Pool::free(CUdeviceptr address, std::uint64_t size) noexcept {
  size = aligned(size);
  const std::scoped_lock lock(mutex_);
  used_ -= size;
  const auto block = block_of(address);
  try {
    if (block->second.shared) merge_gap(*block, address, size);
  } catch (const std::bad_alloc&) {
    return;  // The bytes stay taken until the device closes.
  }
  block->second.used -= size;
  if (block->second.used == 0) wants_trim_ = true;
}

void Pool::trim() noexcept {
  std::unique_lock lock(mutex_);
  const Blocks empty = take_empty_blocks(true);
  lock.unlock();
  release(empty);
}

/// The best fit.
CUdeviceptr Pool::share_block(std::uint64_t size) {
  const auto fit = gaps_by_size_.lower_bound({size, 0});
  if (fit == gaps_by_size_.end()) {
    const CUdeviceptr start = add_block(shared_size_, true)->first;
    add_gap(start + size, shared_size_ - size);
    return start;
  }
  const auto [room, start] = *fit;
  if (room > size) add_gap(start + size, room - size);
  remove_gap(start);
  return start;
}

Pool::Blocks::iterator Pool::whole_block(std::uint64_t size) {
  for (auto at = blocks_.begin(); at != blocks_.end(); ++at) {
    const Block& block = at->second;
    const bool fits = block.size >= size && block.size - size <= size / 8;
    if (!block.shared && block.used == 0 && fits) return at;
  }
  return add_block(size, false);
}

Pool::Blocks::iterator Pool::add_block(std::uint64_t size, bool shared) {
  // The entry is made first, so that nothing can fail once the driver has given the memory.
  Blocks made{{0, Block{.size = size, .shared = shared}}};
  auto entry = made.extract(0);
  const auto ask_driver = [&] {
    if (memory_ == Memory::device) {
      context_.cu.MemAlloc(&entry.key(), size);
    } else {
      void* pinned = nullptr;
      context_.cu.MemHostAlloc(&pinned, size, CU_MEMHOSTALLOC_DEVICEMAP);
      entry.key() = reinterpret_cast<CUdeviceptr>(pinned);
    }
  };
  try {
    ask_driver();
  } catch (const Failure& failure) {
    if (failure.status != HALYARD_OUT_OF_MEMORY) throw;
    const Blocks empty = take_empty_blocks(false);
    if (empty.empty()) throw;
    release(empty);
    ask_driver();
  }
  reserved_ += size;
  return blocks_.insert(std::move(entry)).position;
}

Pool::Blocks::iterator Pool::block_of(CUdeviceptr address) {
  return std::prev(blocks_.upper_bound(address));
}

Pool::Blocks Pool::take_empty_blocks(bool keep_one) {
  Blocks empty;
  for (auto next = blocks_.begin(); next != blocks_.end();) {
    const auto at = next++;
    const auto& [start, block] = *at;
    if (block.used != 0 || (block.shared && std::exchange(keep_one, false))) continue;
    gaps_by_size_.erase({block.size, start});
    gaps_.erase(start);
    empty.insert(blocks_.extract(at));
  }
  wants_trim_ = false;
  return empty;
}

void Pool::release(const Blocks& blocks) noexcept {
  for (const auto& [start, block] : blocks) {
    if (memory_ == Memory::device) {
      context_.release(context_.cu.MemFree, start);
    } else {
      context_.release(context_.cu.MemFreeHost, host_pointer(start));
    }
    reserved_ -= block.size;
  }
}

/// Changes nothing if it throws.
void Pool::add_gap(CUdeviceptr address, std::uint64_t size) {
  decltype(gaps_by_size_) entry{{size, address}};
  gaps_.emplace(address, size);
  gaps_by_size_.merge(entry);
}

/// Returns its size.
std::uint64_t Pool::remove_gap(CUdeviceptr address) {
  const std::uint64_t size = gaps_.extract(address).mapped();
  gaps_by_size_.erase({size, address});
  return size;
}

/// Blocks may be neighbours, but a gap never spans two: the driver refuses a copy that does.
void Pool::merge_gap(const Blocks::value_type& block, CUdeviceptr address, std::uint64_t size) {
  const CUdeviceptr end = address + size;
  if (end != block.first + block.second.size && gaps_.contains(end)) size += remove_gap(end);
  const auto after = gaps_.lower_bound(address);
  if (address != block.first && after != gaps_.begin()) {
    const auto [start, room] = *std::prev(after);
    if (start + room == address) {
      size += remove_gap(start);
      address = start;
    }
  }
  add_gap(address, size);
}

}  // namespace halyard::cuda
