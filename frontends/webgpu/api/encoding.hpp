#pragma once

#include "device/encoders.hpp"
#include "objects/buffer.hpp"

/// What the functions of all encoders share.
namespace halyard::webgpu {

/// Appends the command that `make(stream)` returns.
void encode(auto handle, const auto& make) {
  using Command = decltype(make(std::declval<Stream&>()));
  from(handle)->encode(Command::kName, [&](Stream& stream) { stream.add(make(stream)); });
}

/// Appends a command that names no object.
[[gnu::flatten]] void append(auto handle, const auto& command) {
  encode(handle, [&](Stream&) { return command; });
}

/// The id of an object that may not be null.
auto needed(Stream& stream, auto handle, std::string_view what) {
  return stream.id_of(&required(from(handle), what));
}

inline cmd::BufferRange range_in(Stream& stream, WGPUBuffer buffer, std::uint64_t offset,
                                 std::uint64_t size) {
  return {needed(stream, buffer, "the buffer"), offset, from(buffer)->size_from(offset, size)};
}

}  // namespace halyard::webgpu
