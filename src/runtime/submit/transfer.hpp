#pragma once

#include "halyard/program.hpp"
#include "runtime/resources/buffer.hpp"
#include "runtime/submit/workspace.hpp"

/// Work on one buffer that needs no planning. The ranges are valid and not empty.
namespace halyard::detail {

Result<HalyardPoint> upload(WorkspacePool& workspaces, const BufferState& to, std::uint64_t offset,
                            Bytes bytes, const SubmitDesc& desc);
Result<> read(WorkspacePool& workspaces, const BufferState& from, std::uint64_t offset,
              std::span<std::byte> bytes, const SubmitDesc& desc);
Result<HalyardPoint> clear(WorkspacePool& workspaces, const BufferState& buffer,
                           std::uint64_t offset, std::uint64_t size, const SubmitDesc& desc);

/// Allocates a buffer and gives it the contents that `desc` asks for.
Result<std::shared_ptr<BufferState>> make_buffer(WorkspacePool& workspaces,
                                                 const std::shared_ptr<DeviceState>& device,
                                                 const BufferDesc& desc);

}  // namespace halyard::detail
