#pragma once

#include <cstdint>
#include <memory>
#include <mutex>
#include <span>

#include "base/workers.hpp"
#include "device/encoders.hpp"
#include "device/timeline.hpp"

namespace halyard::webgpu {

/// A device's one queue. Its lock also guards whether resources are mapped, destroyed or still to
/// be zeroed, so a submission can rely on what it has checked.
class Queue {
 public:
  Queue(Context& its_device, Workers& workers);

  /// Returns the submission's number.
  std::uint64_t submit(std::span<const WGPUCommandBuffer> buffers);
  void write(Buffer* buffer, std::uint64_t offset, Bytes bytes);
  void write(const WGPUTexelCopyTextureInfo& to, Bytes bytes,
             const WGPUTexelCopyBufferLayout& layout, const WGPUExtent3D& size);

  /// Starts to map a buffer.
  std::shared_ptr<BufferMapping> map(Buffer& buffer, WGPUMapMode mode, std::uint64_t offset,
                                     std::uint64_t size);
  void unmap(Buffer& buffer);
  void destroy(Resource& resource);

  /// Calls `body(timeline)` with the lock held.
  decltype(auto) locked(const auto& body) {
    const std::scoped_lock lock(mutex_);
    return body(timeline_);
  }

  Context& device;
  ReplayCache cache;

 private:
  void run(const Stream& stream, Match match);
  void compile(const Graph& graph, Repeat& repeat) const;

  Workers& workers_;
  std::mutex mutex_;
  Helpers helpers_;
  Timeline timeline_;
  Graph graph_;
};

}  // namespace halyard::webgpu
