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

namespace halyard {

namespace detail {
struct BufferState;
struct MappingState;
}  // namespace detail

/// As a size: from the offset to the end.
inline constexpr std::uint64_t kRest = UINT64_MAX;

/// Who mostly touches a buffer, which decides where it lives. Any buffer serves in any command.
enum class Intent : std::uint8_t {
  device,     ///< Fastest for shaders. The host reaches it by Device::upload and Device::read.
  upload,     ///< Mappable; the host writes it. Host reads may be very slow.
  read_back,  ///< Mappable; the host reads it.
};

struct BufferDesc {
  std::string_view label{};  ///< Shown in errors and in graphics debuggers.
  std::uint64_t size = 0;    ///< Zero means the size of `data`, which may be empty too.
  Bytes data{};              ///< The first bytes. The rest read as zero.
  Intent intent = Intent::device;
  bool uninitialized = false;  ///< Leaves what `data` does not cover undefined, which is faster.
};

struct MapDesc {
  std::uint64_t offset = 0;
  std::uint64_t size = kRest;
  Access access = Access::read_write;  ///< What the host will do with the bytes.
  std::chrono::nanoseconds timeout = kForever;
};

/// The host's claim on a range of a buffer, which ends when the last copy is dropped.
class HALYARD_API Mapping : public detail::Handle<detail::MappingState> {
 public:
  /// What is written here is seen by all that is submitted after the Mapping has ended. It is
  /// empty in a forked child, as the memory may be shared with the parent.
  std::span<std::byte> bytes() const;
};

class Range;

/// Memory of one device. Its size never changes.
class HALYARD_API Buffer : public detail::Handle<detail::BufferState> {
 public:
  std::string_view label() const;
  std::uint64_t size() const;
  Intent intent() const;
  /// The same as `Range(buffer).slice(offset, size)`.
  Range slice(std::uint64_t offset, std::uint64_t size = kRest) const;

  /// The address by which shaders reach it. Needs capability::buffer_address. From now on, a kernel
  /// that uses addresses without DispatchDesc::touches counts as a user of this buffer.
  Result<std::uint64_t> address() const;

  /// Gives the host a range of an `upload` or `read_back` buffer.
  ///
  /// The host and the device never race for it. This waits for submitted work that uses the range
  /// (for Access::read, only work that writes it), or fails with ErrorCode::timeout. While the
  /// Mapping lives, submitting such work fails with ErrorCode::in_use. Other ranges of the buffer
  /// stay free, and mapping an idle range is cheap, so map each frame's part as it is needed.
  Result<Mapping> map(const MapDesc& desc = {}) const;

  /// Copy from or to an `upload` or `read_back` buffer in place, after the submitted work that
  /// `map` would wait for. Unlike a Mapping they make no other thread's submission fail: it waits
  /// for the copy. If other threads keep the range busy, they go through the queue, as Device::read
  /// and Device::upload do.
  Result<> read(std::span<std::byte> bytes, std::uint64_t offset = 0) const;
  Result<> write(Bytes bytes, std::uint64_t offset = 0) const;
};

/// Bytes that a command can use: part of a Buffer, which it keeps alive, or of a Graph's slot,
/// transient or data. A default-constructed Range names no memory.
///
/// A range may have no bytes. Copying, filling or mapping it does nothing, and a shader sees it as
/// an array of length zero.
class HALYARD_API Range {
 public:
  Range() = default;
  Range(Buffer buffer) : buffer_(std::move(buffer)), size_(buffer_.size()) {}

  /// A part of this range. One that reaches outside it is reported when it is used.
  Range slice(std::uint64_t offset, std::uint64_t size = kRest) const;

  /// From the start of the buffer, slot, transient or data.
  std::uint64_t offset() const { return offset_; }
  std::uint64_t size() const { return size_; }
  explicit operator bool() const { return buffer_ || graph_ != 0; }

 private:
  friend struct detail::Internals;

  Buffer buffer_;
  std::uint64_t graph_ = 0;
  std::uint32_t resource_ = 0;
  std::uint64_t offset_ = 0;
  std::uint64_t size_ = 0;
  /// Set by a slice that did not fit, to the size it had to fit in.
  std::optional<std::uint64_t> overran_;
};

}  // namespace halyard
