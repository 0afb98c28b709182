#pragma once

#include <chrono>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string_view>
#include <utility>

#include "halyard/access.hpp"
#include "halyard/bytes.hpp"
#include "halyard/error.hpp"
#include "halyard/fence.hpp"
#include "halyard/handle.hpp"

/// Buffers, ranges of buffers, and host mapping.
namespace halyard {

namespace detail {
struct BufferState;
struct MappingState;
}  // namespace detail

/// A size that means "from the offset to the end".
inline constexpr std::uint64_t kRest = UINT64_MAX;

/// How a buffer is mainly accessed, which selects its memory type. Any command accepts any buffer.
enum class Intent : std::uint8_t {
  device,     ///< Fastest for shaders. The host uses Device::upload and Device::read.
  upload,     ///< Mappable, for host writes. Host reads may be very slow.
  read_back,  ///< Mappable, for host reads.
};

/// Options for Device::create_buffer.
struct BufferDesc {
  std::string_view label{};  ///< Shown in errors and in graphics debuggers.
  std::uint64_t size = 0;    ///< Zero means the size of `data`, which may itself be empty.
  Bytes data{};              ///< The initial contents. Bytes past its end read as zero.
  Intent intent = Intent::device;
  bool uninitialized = false;  ///< Skips the zeroing, so bytes past `data` are undefined.
};

/// Options for Buffer::map and Buffer::map_async.
struct MapDesc {
  std::uint64_t offset = 0;
  std::uint64_t size = kRest;
  Access access = Access::read_write;           ///< What the host will do with the bytes.
  std::chrono::nanoseconds timeout = kForever;  ///< Only `map` waits.
};

/// A mapped range of a buffer. The range is unmapped when the last copy of the Mapping is dropped.
class HALYARD_API Mapping : public detail::Handle<detail::MappingState> {
 public:
  /// The mapped memory. Writes are visible to all work submitted after the range is unmapped. The
  /// span is empty until `ready` has been seen to signal, by polling, waiting or a callback. It is
  /// also empty in a forked child, because the memory may be shared with the parent.
  std::span<std::byte> bytes() const;
  /// Signals when the work that Buffer::map would have waited for has finished.
  Fence ready() const;
};

class Range;

/// A fixed-size buffer on one device.
class HALYARD_API Buffer : public detail::Handle<detail::BufferState> {
 public:
  std::string_view label() const;  ///< The label that it was created with.
  std::uint64_t size() const;      ///< The size in bytes.
  Intent intent() const;           ///< The intent that it was created with.
  /// The same as `Range(buffer).slice(offset, size)`.
  Range slice(std::uint64_t offset, std::uint64_t size = kRest) const;

  /// Returns the buffer's device address. Needs capability::buffer_address. After this call, any
  /// kernel that uses addresses without DispatchDesc::touches is assumed to access this buffer.
  Result<std::uint64_t> address() const;

  /// Maps a range of an `upload` or `read_back` buffer for host access.
  ///
  /// The host and the device never race. This call waits for submitted work that uses the range
  /// (for Access::read, only work that writes it), or fails with ErrorCode::timeout. While the
  /// Mapping exists, submitting such work fails with ErrorCode::in_use. The rest of the buffer
  /// stays usable. Mapping an idle range is cheap, so map each frame's range when it is needed.
  Result<Mapping> map(const MapDesc& desc = {}) const;
  /// Maps without blocking. The Mapping keeps new work off the range at once, and has its bytes
  /// once Mapping::ready signals. Dropping it before then cancels the request.
  Result<Mapping> map_async(const MapDesc& desc = {}) const;

  /// Copies directly from an `upload` or `read_back` buffer, after the work that `map` would wait
  /// for. A conflicting submission on another thread waits for the copy instead of failing. If
  /// other threads keep the range busy, the copy goes through the queue, as in Device::read.
  Result<> read(std::span<std::byte> bytes, std::uint64_t offset = 0) const;
  /// Copies directly into an `upload` or `read_back` buffer, by the same rules as `read`.
  Result<> write(Bytes bytes, std::uint64_t offset = 0) const;

  /// Frees the memory without waiting for the last handle to be dropped. It does not block: the
  /// memory goes once submitted work has finished and every Mapping has been dropped. Any later use
  /// fails with ErrorCode::invalid_argument, including the submission of a Graph, BindGroup or
  /// Program that already has the buffer. Destroying it again does nothing.
  Result<> destroy() const;
};

/// A byte range for commands to use: part of a Buffer, which the Range keeps alive, or of a Graph's
/// slot, transient or data. A default-constructed Range refers to no memory.
///
/// A range may be zero bytes long. Copying, filling or mapping it then does nothing, and a shader
/// sees an array of length zero.
class HALYARD_API Range {
 public:
  Range() = default;
  /// Covers the whole buffer.
  Range(Buffer buffer) : buffer_(std::move(buffer)), size_(buffer_.size()) {}

  /// Returns a subrange. An out-of-bounds subrange is reported as an error when it is used.
  Range slice(std::uint64_t offset, std::uint64_t size = kRest) const;

  /// The offset in bytes from the start of the buffer, slot, transient or data.
  std::uint64_t offset() const { return offset_; }
  std::uint64_t size() const { return size_; }  ///< The size in bytes.
  /// Whether it refers to memory.
  explicit operator bool() const { return buffer_ || graph_ != 0; }

 private:
  friend struct detail::Internals;

  Buffer buffer_;
  std::uint64_t graph_ = 0;
  std::uint32_t resource_ = 0;
  bool open_ended_ = false;  ///< It reaches to the end of a resizable slot.
  std::uint64_t offset_ = 0;
  std::uint64_t size_ = 0;
  /// Set by an out-of-bounds slice, to the size of the range that it was taken from.
  std::optional<std::uint64_t> overran_;
};

}  // namespace halyard
