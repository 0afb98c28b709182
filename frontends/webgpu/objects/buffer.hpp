#pragma once

#include <atomic>
#include <cstdlib>
#include <memory>
#include <span>
#include <utility>
#include <vector>

#include "objects/context.hpp"

namespace halyard::webgpu {

/// One call of wgpuBufferMapAsync, or a buffer's mapping at its creation.
struct BufferMapping {
  std::uint64_t offset = 0;
  std::uint64_t size = 0;
  bool is_writable = false;
  bool is_pending = false;
  Mapping native{};
  Fence ready{};
  /// For a mapping at creation, in place of `native`. It is uploaded when the buffer is unmapped.
  std::unique_ptr<std::byte, decltype(&std::free)> host{nullptr, &std::free};
  /// The offset and the end of each range that the program was given.
  std::vector<std::pair<std::uint64_t, std::uint64_t>> handed_out{};
  std::atomic<bool> ended = false;
};

class Buffer final : public Resource {
 public:
  Buffer(Context& its_device, std::string_view label) : Resource(Kind::buffer, its_device, label) {}
  ~Buffer() override { free_memory(); }

  void create(const WGPUBufferDescriptor& descriptor);
  void free_memory() const override;

  /// Fails unless it has the usage, which is one flag.
  void require_usage(WGPUBufferUsage flag) const {
    if ((usage & flag) == 0) lacks(flag);
  }
  void require_range(std::uint64_t offset, std::uint64_t count) const {
    require(fits(offset, count, size), "{} bytes at offset {} are not within {}, which has {}",
            count, offset, *this, size);
  }
  /// `count`, with WGPU_WHOLE_SIZE resolved.
  std::uint64_t size_from(std::uint64_t offset, std::uint64_t count) const {
    return count != WGPU_WHOLE_SIZE ? count : size - std::min(offset, size);
  }

  // The queue's lock must be held for these.

  /// Checks a request to map, and returns its mapping, which has no memory yet.
  std::shared_ptr<BufferMapping> check_mapping(WGPUMapMode mode, std::uint64_t offset,
                                               std::uint64_t count) const;
  /// Returns the mapping, if there was one.
  std::shared_ptr<BufferMapping> end_mapping();
  /// Part of the mapped range. If the program `keeps` it, later parts may not overlap it.
  std::span<std::byte> mapped_range(std::uint64_t offset, std::size_t count, bool to_write,
                                    bool keeps) const;

  std::uint64_t size = 0;
  WGPUBufferUsage usage = 0;
  halyard::Buffer native;
  std::shared_ptr<BufferMapping> mapping;  ///< Null while it is unmapped.

 private:
  [[noreturn]] void lacks(WGPUBufferUsage flag) const;
};

class QuerySet final : public Resource {
 public:
  static constexpr std::uint64_t kResultSize = 8;

  QuerySet(Context& its_device, std::string_view label)
      : Resource(Kind::query_set, its_device, label) {}
  ~QuerySet() override { free_memory(); }

  void create(const WGPUQuerySetDescriptor& descriptor);
  void free_memory() const override;

  void require_query(WGPUQueryType wanted, std::uint32_t index) const;
  Range results(std::uint32_t first, std::uint32_t queries = 1) const {
    return native.slice(first * kResultSize, queries * kResultSize);
  }

  WGPUQueryType type{};
  std::uint32_t count = 0;
  halyard::Buffer native;
};

}  // namespace halyard::webgpu
