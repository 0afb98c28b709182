#include "objects/buffer.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <tuple>

#include "base/chain.hpp"
#include "rules/enums.hpp"

namespace halyard::webgpu {
namespace {

constexpr auto kBufferUsageNames =
    std::to_array<std::string_view>({"MapRead", "MapWrite", "CopySrc", "CopyDst", "Index", "Vertex",
                                     "Uniform", "Storage", "Indirect", "QueryResolve"});
constexpr WGPUBufferUsage kMappable = WGPUBufferUsage_MapRead | WGPUBufferUsage_MapWrite;

void check_buffer(const WGPUBufferDescriptor& descriptor, const Caps& caps) {
  check_chain(descriptor.nextInChain);
  const WGPUBufferUsage usage = descriptor.usage;
  require(usage != 0, "its usage is empty");
  require_flags("its usage", usage, (1U << kBufferUsageNames.size()) - 1);
  require_limit("its size", descriptor.size, "maxBufferSize", caps.limits.maxBufferSize);
  if (caps.features.has(WGPUNativeFeature_MappablePrimaryBuffers)) return;
  const auto only_with = [&](WGPUBufferUsage map, WGPUBufferUsage copy) {
    return (usage & map) == 0 || (usage & ~(map | copy)) == 0;
  };
  require(only_with(WGPUBufferUsage_MapRead, WGPUBufferUsage_CopyDst),
          "the usage MapRead may only be combined with CopyDst");
  require(only_with(WGPUBufferUsage_MapWrite, WGPUBufferUsage_CopySrc),
          "the usage MapWrite may only be combined with CopySrc");
}

}  // namespace

void Buffer::free_memory() const {
  if (native) std::ignore = native.destroy();
}

void Buffer::create(const WGPUBufferDescriptor& descriptor) {
  size = descriptor.size;
  usage = descriptor.usage;
  // Even an invalid buffer is mapped, so that the program need not check.
  if (descriptor.mappedAtCreation != 0) {
    require_multiple("the size of a buffer that is mapped at creation", size, 4);
    auto initial = std::make_shared<BufferMapping>(0, size, true);
    initial->host.reset(static_cast<std::byte*>(std::calloc(std::max<std::size_t>(size, 1), 1)));
    if (initial->host) mapping = std::move(initial);
  }
  check_buffer(descriptor, device->caps);
  if (descriptor.mappedAtCreation != 0 && !mapping) throw std::bad_alloc();
  device->require_alive();
  // Programs may read what they map for writing, which would be very slow with Intent::upload.
  native = must(device->native.create_buffer(
      {.label = label_of(&descriptor),
       .size = size,
       .intent = (usage & kMappable) != 0 ? Intent::read_back : Intent::device,
       .uninitialized = true}));
  needs_zeros = true;
}

void Buffer::lacks(WGPUBufferUsage flag) const {
  fail("{} lacks the usage {}", *this, kBufferUsageNames.at(std::countr_zero(flag)));
}

std::shared_ptr<BufferMapping> Buffer::check_mapping(WGPUMapMode mode, std::uint64_t offset,
                                                     std::uint64_t count) const {
  require(valid, "it is invalid, as its creation failed");
  require(!destroyed, "it is destroyed");
  if (mapping) fail("it is {}", mapping->is_pending ? "being mapped" : "mapped already");
  require(mode == WGPUMapMode_Read || mode == WGPUMapMode_Write,
          "the mode is {:#x}, and must be either Read or Write", mode);
  require_usage(mode == WGPUMapMode_Read ? WGPUBufferUsage_MapRead : WGPUBufferUsage_MapWrite);
  require_multiple("the offset", offset, 8);
  require_multiple("the size", count, 4);
  require_range(offset, count);
  return std::make_shared<BufferMapping>(offset, count, mode == WGPUMapMode_Write, true);
}

std::shared_ptr<BufferMapping> Buffer::end_mapping() {
  if (mapping) {
    mapping->ended = true;
    mapping->native = {};
  }
  return std::exchange(mapping, nullptr);
}

std::span<std::byte> Buffer::mapped_range(std::uint64_t offset, std::size_t count, bool to_write,
                                          bool keeps) const {
  const bool lenient = device->caps.lenient;
  require(mapping != nullptr, "it is not mapped");
  require(!mapping->is_pending,
          "it is not mapped until the callback of wgpuBufferMapAsync has run");
  require(mapping->is_writable || !to_write || lenient,
          "it is mapped only for reading, which takes wgpuBufferGetConstMappedRange");
  const std::uint64_t bytes = count != WGPU_WHOLE_MAP_SIZE ? count : size - std::min(offset, size);
  require_multiple("the offset", offset, 8);
  require_multiple("the size", bytes, 4);
  require(offset >= mapping->offset && fits(offset - mapping->offset, bytes, mapping->size),
          "{} bytes at offset {} are not within the {} that are mapped at offset {}", bytes, offset,
          mapping->size, mapping->offset);
  if (!lenient) {
    for (const auto& [start, end] : mapping->handed_out) {
      require(offset >= end || start >= offset + bytes,
              "the range overlaps one that was returned before, at offset {}", start);
    }
    if (keeps) mapping->handed_out.emplace_back(offset, offset + bytes);
  }
  static std::uint64_t nothing = 0;  // An empty range is not null, which would mean failure.
  if (bytes == 0) return {reinterpret_cast<std::byte*>(&nothing), 0};
  std::byte* const start = mapping->host ? mapping->host.get() : mapping->native.bytes().data();
  require(start != nullptr, "its memory belongs to the parent of this process");
  return {start + (offset - mapping->offset), bytes};
}

void QuerySet::free_memory() const {
  if (native) std::ignore = native.destroy();
}

void QuerySet::create(const WGPUQuerySetDescriptor& descriptor) {
  constexpr std::uint32_t kMostQueries = 4096;
  type = descriptor.type;
  count = descriptor.count;
  check_chain(descriptor.nextInChain);
  if (type == WGPUQueryType_Timestamp) {
    device->caps.features.require(WGPUFeatureName_TimestampQuery, "a timestamp query");
  } else {
    require(type == WGPUQueryType_Occlusion, "the query type {:#x} is not supported",
            std::to_underlying(type));
  }
  require(count <= kMostQueries, "its count is {}, and may be at most {}", count, kMostQueries);
  device->require_alive();
  native = must(
      device->native.create_buffer({.label = label_of(&descriptor), .size = count * kResultSize}));
}

void QuerySet::require_query(WGPUQueryType wanted, std::uint32_t index) const {
  require(type == wanted, "{} is not for {} queries", *this,
          wanted == WGPUQueryType_Occlusion ? "occlusion" : "timestamp");
  require(index < count, "{} has {} queries, so none has the index {}", *this, count, index);
}

}  // namespace halyard::webgpu
