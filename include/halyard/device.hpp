#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "halyard/binding.hpp"
#include "halyard/buffer.hpp"
#include "halyard/counters.hpp"
#include "halyard/device_info.hpp"
#include "halyard/explanation.hpp"
#include "halyard/fence.hpp"
#include "halyard/graph.hpp"
#include "halyard/kernel.hpp"
#include "halyard/program.hpp"
#include "halyard/render_pipeline.hpp"
#include "halyard/sampler.hpp"
#include "halyard/surface.hpp"
#include "halyard/texture.hpp"

struct HalyardBackend;

namespace halyard {

enum class Severity : std::uint8_t { warning, error };

/// Which backends to look in, and how. They are `extra`, `plugins`, the built-in ones, the plugins
/// in HALYARD_BACKEND_PATH and the installed plugins, in that order. The first of a name counts.
struct BackendsDesc {
  /// The program's own backends (see backend.h), which must outlive their devices.
  std::vector<const HalyardBackend*> extra{};
  /// Settings named "backend.key". "vulkan.loader" is the library to open in place of the system's
  /// Vulkan loader; docs/backends.md lists the others.
  std::vector<std::pair<std::string, std::string>> options{};
  /// Absolute paths of files named libhalyard_backend_NAME.so. A plugin is trusted code.
  std::vector<std::filesystem::path> plugins{};
};

struct DeviceDesc {
  /// A backend ("vulkan") for its best device, or "BACKEND:INDEX". Empty means the best of all
  /// that lack capability::host_code.
  std::string name{};
  /// Capabilities to go without, and optimisations to turn off: "reorder" keeps commands in the
  /// order written, "planner" keeps canonical layouts, "update-after-bind" records again for new
  /// slot bindings, and "dynamic-state" stands for all of capability::dynamic_state. A name that
  /// nothing answers to is an error.
  std::vector<std::string> disable{};
  /// Whether out-of-range shader access is contained; DeviceInfo::robustness says how tightly.
  bool robust = true;
  /// Turns on the backend's own checks. For Vulkan that is the Khronos validation layer, with
  /// synchronisation validation of shader accesses; it is an error if the layer is not installed.
  /// At exit the layer goes before the program's globals do, so their destructors find the device
  /// lost.
  bool validate = false;
  /// Receives what those checks find, and a warning if the cache cannot be saved on closing. It is
  /// called on any thread until the device's last object is gone, and must not throw or call
  /// Halyard.
  std::function<void(Severity, std::string_view)> on_message{};
  /// The size that a staging ring may reach. There is one for each direction and queue, for each
  /// thread that is transferring at the same moment. One graph's data may exceed it.
  std::uint64_t staging_size = std::uint64_t{32} << 20;
  BackendsDesc backends{};
  /// Where compiled pipelines persist between runs, if anywhere. Devices, drivers and processes can
  /// share a folder. A file that is damaged or another's never reaches the driver.
  std::filesystem::path cache_directory{};
  /// What Halyard's files in that folder may take. The least recently used are removed.
  std::uint64_t cache_size = std::uint64_t{256} << 20;
  /// The most threads that build kernels beside the caller's. They start when they are first
  /// needed. Zero means one for each processor, up to 16.
  std::uint32_t build_threads = 0;
  /// The bytes of transients that running commands side by side may keep alive, beyond what running
  /// them one by one would. Past it, commands wait for memory, which takes more barriers.
  std::uint64_t transient_budget = std::uint64_t{256} << 20;
  /// Called about every 50 ms on a thread that is waiting for the device, in whatever call. An
  /// error ends that call, and is its result. What was submitted goes on, so an upload that is
  /// ended may have been made in part. It must not throw, or use the Program that is being
  /// submitted.
  std::function<Result<>()> while_waiting{};
};

/// An open device, which closes when it and all that was made from it are gone. Every call is safe
/// from any thread. A call that fails for bad input has changed nothing, and the driver has seen
/// none of that input. An object of another device is bad input.
///
/// A device belongs to the process that opened it. A forked child may drop its objects, and any
/// other use fails with ErrorCode::device_lost.
class HALYARD_API Device : public detail::Handle<detail::DeviceState> {
 public:
  /// As opened: without what DeviceDesc turned off.
  const DeviceInfo& info() const;
  Result<std::vector<MemoryHeap>> memory() const;
  /// Its buffers and textures, its own included, by heap and label, the largest first.
  Result<std::vector<MemoryUse>> memory_by_label() const;
  Counters counters() const;
  /// Empty unless the device runs its work on threads of the host.
  Result<std::vector<WorkerStatistics>> workers() const;

  Result<Buffer> create_buffer(const BufferDesc& desc) const;
  Result<Kernel> create_kernel(const KernelDesc& desc) const;
  Result<BindGroup> create_bind_group(const BindGroupDesc& desc) const;
  /// Needs capability::profiling. For ProfileMode::overlap on a GPU it calibrates the shader clock,
  /// and so waits for what has been submitted.
  Result<Profiler> create_profiler(const ProfilerDesc& desc = {}) const;
  // These need capability::graphics.
  Result<Texture> create_texture(const TextureDesc& desc) const;
  Result<Sampler> create_sampler(const SamplerDesc& desc = {}) const;
  Result<RenderPipeline> create_render_pipeline(const RenderPipelineDesc& desc) const;
  Result<Surface> create_surface(const SurfaceDesc& desc) const;

  /// Chooses the order, barriers, transient memory and bindings, once. It waits for the kernels and
  /// pipelines that are not yet built.
  Result<Program> compile(const Graph& graph, const ProgramDesc& desc = {}) const;
  /// What `compile` would choose. It builds and allocates nothing on the device.
  Result<Explanation> explain(const Graph& graph, const ProgramDesc& desc = {}) const;

  /// Replays a Program. With slot bindings that it has seen lately, the cost does not depend on the
  /// number of commands. Submitting blocks only when 256 submissions are unfinished on the queue.
  Result<Fence> submit(const Program& program, const List<SlotBinding>& slots = {},
                       const SubmitDesc& desc = {}) const;
  /// Plans, records and runs a Graph once, from pools: in a steady state it allocates nothing. It
  /// also blocks while the staging ring has no room for the graph's data.
  Result<Fence> submit(const Graph& graph, const List<SlotBinding>& slots = {},
                       const SubmitDesc& desc = {}) const;

  /// Writes `bytes` to the start of a Buffer's range, in order with other submissions. The bytes
  /// are staged before this returns, so it blocks while more than a staging ring's worth are left.
  /// On Queue::transfer it is a background upload, ordered only against users of those bytes.
  Result<Fence> upload(const Range& to, Bytes bytes, const SubmitDesc& desc = {}) const;
  /// Fills `bytes` from the start of a Buffer's range, after what has been submitted, and blocks
  /// until they are there. To read without blocking, copy to a `read_back` buffer and map it.
  Result<> read(const Range& from, std::span<std::byte> bytes, const SubmitDesc& desc = {}) const;
  /// The same two for a box of a Texture, with any row pitch. `bytes` reaches at least to the end
  /// of the last row, and reading leaves the gaps between rows as they are.
  Result<Fence> upload(const TextureView& to, Bytes bytes, const TexelCopyDesc& desc = {}) const;
  Result<> read(const TextureView& from, std::span<std::byte> bytes,
                const TexelCopyDesc& desc = {}) const;

  /// Blocks until all that has been submitted is done.
  Result<> wait_idle() const;

  /// Writes the pipelines built so far to DeviceDesc::cache_directory, if there is one and they are
  /// new. Closing the device does the same.
  Result<> save_cache() const;

  /// One of the backend's own objects, by a name that it documents. It stays the backend's, and
  /// lasts until the device closes. halyard/vulkan.hpp has types.
  Result<void*> native(std::string_view name) const;
};

struct DeviceList {
  struct Unavailable {
    std::string backend{};  ///< Or the path of a plugin or folder that was ignored.
    Error reason{};
  };

  std::vector<DeviceInfo> devices{};  ///< The best first.
  std::vector<Unavailable> unavailable{};
};

/// Lists the devices of every backend. A backend that has none is listed with the reason.
HALYARD_API Result<DeviceList> list_devices(const BackendsDesc& desc = {});

/// Each call opens a device of its own, which shares nothing with another on the same hardware.
HALYARD_API Result<Device> open_device(const DeviceDesc& desc = {});

}  // namespace halyard
