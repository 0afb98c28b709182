#pragma once

#include "halyard/program.hpp"
#include "runtime/resources/buffer.hpp"

/// Work on one buffer that needs no planning. The ranges are valid and not empty.
namespace halyard::detail {

Result<HalyardPoint> upload(const BufferState& to, std::uint64_t offset, Bytes bytes,
                            const SubmitDesc& desc);
Result<HalyardPoint> clear(const BufferState& buffer, std::uint64_t offset, std::uint64_t size,
                           const SubmitDesc& desc);

}  // namespace halyard::detail
