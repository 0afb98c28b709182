#pragma once

#include <cstddef>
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

/// Opening a device, creating resources on it and submitting work.
namespace halyard {

/// The severity of a message to DeviceDesc::on_message.
enum class Severity : std::uint8_t { warning, error };

/// Why DeviceDesc::on_lost is called.
enum class LossReason : std::uint8_t {
  failed,  ///< The device failed, and every call now returns ErrorCode::device_lost.
  closed,  ///< The last handle to the device, or to anything created from it, was dropped.
};

/// Where to find backends, and their options. The search order is `extra`, `plugins`, the built-in
/// backends, HALYARD_BACKEND_PATH, then installed plugins. If two share a name, the first is used.
struct BackendsDesc {
  /// Backends that the application implements (see backend.h). They must outlive their devices.
  std::vector<const HalyardBackend*> extra{};
  /// Settings named "backend.key". For example, "vulkan.loader" names a library to load instead of
  /// the system's Vulkan loader. docs/guides/backends.md describes the others.
  std::vector<std::pair<std::string, std::string>> options{};
  /// Absolute paths of files named libhalyard_backend_NAME.so. A plugin is trusted code.
  std::vector<std::filesystem::path> plugins{};
};

/// Options for open_device.
struct DeviceDesc {
  /// "BACKEND:INDEX", or a backend's name ("vulkan") for its best device. If empty, the best device
  /// of any backend is opened, other than devices with capability::host_code.
  std::string name{};
  /// Capabilities and optimisations to turn off. "reorder" keeps commands in the order written,
  /// "planner" keeps the canonical pipeline layouts, "update-after-bind" re-records command buffers
  /// for new slot bindings, and "dynamic-state" means all of capability::dynamic_state. An unknown
  /// name is an error.
  std::vector<std::string> disable{};
  /// Enables robust access for shaders. DeviceInfo::robustness gives the resulting guarantee.
  bool robust = true;
  /// Enables the backend's validation. On Vulkan this is the Khronos validation layer, with
  /// synchronisation validation of shader accesses, and opening fails if it is not installed. At
  /// exit the layer is unloaded before globals are destroyed, so their destructors see a lost
  /// device.
  bool validate = false;
  /// Receives validation messages, and a warning if the pipeline cache cannot be saved on closing
  /// or if shaders' prints are lost. It may be called on any thread until the device's last object
  /// is destroyed. It must not throw or call Halyard.
  std::function<void(Severity, std::string_view)> on_message{};
  /// The maximum size of a staging ring buffer. There is one ring per direction, queue and
  /// concurrently transferring thread. The Graph::data of a single graph may exceed this size.
  std::uint64_t staging_size = std::uint64_t{32} << 20;
  BackendsDesc backends{};
  /// The folder of the on-disk pipeline cache, or empty for none. Devices, drivers and processes
  /// can share a folder. A damaged or mismatched cache file is never passed to the driver.
  std::filesystem::path cache_directory{};
  /// The size limit for Halyard's files in that folder. The least recently used are removed.
  std::uint64_t cache_size = std::uint64_t{256} << 20;
  /// The maximum number of background threads that compile pipelines. They start on demand. Zero
  /// means one per processor, up to 16.
  std::uint32_t build_threads = 0;
  /// The extra transient memory, in bytes, that running commands concurrently may use compared with
  /// running them serially. Above this, commands wait for memory, which takes more barriers.
  std::uint64_t transient_budget = std::uint64_t{256} << 20;
  /// Called about every 50 ms on any thread that is blocked waiting for the device. If it returns
  /// an error, the blocked call returns that error. Submitted work keeps running, so an interrupted
  /// upload may be partly done. It must not throw, or use the Program that is being submitted.
  std::function<Result<>()> while_waiting{};
  /// Called exactly once for a device that opens, with the reason and a message: by the first
  /// Device::poll or Device::wait_idle that finds the device lost, or else when it closes. It may
  /// call Halyard, and must not throw. It is kept until then, so if it holds one of the device's
  /// handles, the device cannot close until you have cleared that handle.
  std::function<void(LossReason, std::string_view)> on_lost{};
  /// The maximum number of threads, including the caller, that record one large one-shot submission
  /// on Vulkan. They start on demand. Zero means half of the processors, up to 4.
  std::uint32_t record_threads = 0;
  /// Receives the text of each `debugPrintfEXT` that shaders run, which otherwise do nothing. It is
  /// called by a thread that submits, polls or waits, at the latest when a wait for that work
  /// returns. It must not throw or call Halyard.
  std::function<void(std::string_view)> on_print{};
};

/// An open device. It closes when the last handle to it, or to anything created from it, is
/// dropped. Every call is thread-safe. A call that rejects its input changes nothing and passes
/// none of that input to the driver. Objects of another device are rejected.
///
/// A device belongs to the process that opened it. A forked child may drop the device's objects,
/// but any other use fails with ErrorCode::device_lost.
class HALYARD_API Device : public detail::Handle<detail::DeviceState> {
 public:
  /// The device's properties, without the features that DeviceDesc turned off.
  const DeviceInfo& info() const;
  Result<std::vector<MemoryHeap>> memory() const;  ///< The size, budget and usage of each heap.
  /// The memory in buffers and textures, internal ones included, by heap and label, largest first.
  Result<std::vector<MemoryUse>> memory_by_label() const;
  Counters counters() const;  ///< Totals since the device was opened.
  /// Statistics for each worker thread. Empty unless the device runs its work on host threads.
  Result<std::vector<WorkerStatistics>> workers() const;

  Result<Buffer> create_buffer(const BufferDesc& desc) const;  ///< Creates a buffer.
  Result<Kernel> create_kernel(const KernelDesc& desc) const;  ///< Creates a compute pipeline.
  Result<BindGroup> create_bind_group(const BindGroupDesc& desc) const;  ///< Creates a bind group.
  /// Creates a profiler. Needs capability::profiling. For ProfileMode::overlap on a GPU, this
  /// calibrates the shader clock, and so waits for all submitted work.
  Result<Profiler> create_profiler(const ProfilerDesc& desc = {}) const;
  /// Creates a texture. Needs capability::graphics.
  Result<Texture> create_texture(const TextureDesc& desc) const;
  /// Creates a sampler. Needs capability::graphics.
  Result<Sampler> create_sampler(const SamplerDesc& desc = {}) const;
  /// Creates a render pipeline. Needs capability::graphics.
  Result<RenderPipeline> create_render_pipeline(const RenderPipelineDesc& desc) const;
  /// Creates a surface for a window. Needs capability::present.
  Result<Surface> create_surface(const SurfaceDesc& desc) const;

  /// Plans a graph's command order, barriers, transient memory and bindings once, for replay. Waits
  /// for any of its kernels and render pipelines that are not yet built.
  Result<Program> compile(const Graph& graph, const ProgramDesc& desc = {}) const;
  /// Reports the plan that `compile` would choose, without building or allocating on the device.
  Result<Explanation> explain(const Graph& graph, const ProgramDesc& desc = {}) const;

  /// Replays a Program. With recently used slot bindings, the host cost does not depend on the
  /// number of commands. Blocks only when the queue has 256 unfinished submissions.
  Result<Fence> submit(const Program& program, const List<SlotBinding>& slots = {},
                       const SubmitDesc& desc = {}) const;
  /// Plans, records and runs a Graph once. Resources are pooled, so in a steady state this does not
  /// allocate. It also blocks while the staging ring has no room for the graph's data.
  Result<Fence> submit(const Graph& graph, const List<SlotBinding>& slots = {},
                       const SubmitDesc& desc = {}) const;
  /// Runs several graphs once each, with one driver submission and one Fence. The results are as if
  /// they were submitted in order. If one is refused, none is submitted.
  Result<Fence> submit_all(const List<BoundGraph>& graphs, const SubmitDesc& desc = {}) const;

  /// Writes `bytes` to the start of a Buffer's range, in order with other submissions. The bytes
  /// are staged before the call returns, so it blocks until the remainder fits in the staging ring.
  /// On Queue::transfer the upload runs in the background, ordered only against work on the same
  /// bytes.
  Result<Fence> upload(const Range& to, Bytes bytes, const SubmitDesc& desc = {}) const;
  /// Reads the start of a Buffer's range into `bytes` after all earlier submissions, and blocks
  /// until done. To read without blocking, copy to an Intent::read_back buffer and map that.
  Result<> read(const Range& from, std::span<std::byte> bytes, const SubmitDesc& desc = {}) const;
  /// Uploads to a region of a Texture, as for a buffer. Any row pitch is allowed. `bytes` must
  /// extend at least to the end of the last row.
  Result<Fence> upload(const TextureView& to, Bytes bytes, const TexelCopyDesc& desc = {}) const;
  /// Reads a region of a Texture, laid out as for `upload`. Padding between rows is left unchanged.
  Result<> read(const TextureView& from, std::span<std::byte> bytes,
                const TexelCopyDesc& desc = {}) const;

  /// Calls `callback` exactly once, after the fence has signalled or the device is lost, with what
  /// Fence::wait would return. If this call fails, the callback is never called.
  ///
  /// Callbacks run only inside `poll` and `wait_idle`, and when the device closes, on the thread
  /// that makes that call. No lock is held, so they may call Halyard. They must not throw. A
  /// callback is destroyed once it has run. Until then any handle that it holds keeps the device
  /// open, so call `wait_idle` before dropping the Device.
  Result<> on_done(const Fence& fence, std::function<void(const Result<>&)> callback) const;
  /// Runs the callbacks that are due, in the order that they were added, and frees the memory that
  /// finished work was keeping. It never waits for the device. Returns how many callbacks are still
  /// pending, including any that those added. On a lost device it runs them all, and then fails.
  Result<std::size_t> poll() const;
  /// Blocks until all submitted work has finished, and then runs callbacks as `poll` does.
  Result<> wait_idle() const;

  /// Saves the pipeline cache to DeviceDesc::cache_directory, if that is set and new pipelines have
  /// been built. Closing the device also does this.
  Result<> save_cache() const;

  /// Returns a native object by the name that its backend documents. The backend owns the object,
  /// which is valid until the device closes. halyard/vulkan.hpp has typed accessors.
  Result<void*> native(std::string_view name) const;
};

/// The result of list_devices.
struct DeviceList {
  /// A backend that offers no device, and the reason.
  struct Unavailable {
    std::string backend{};  ///< Or the path of a plugin or folder that was ignored.
    Error reason{};
  };

  std::vector<DeviceInfo> devices{};  ///< Best first.
  std::vector<Unavailable> unavailable{};
};

/// Lists the devices of every backend. A backend with no device is listed with the reason.
HALYARD_API Result<DeviceList> list_devices(const BackendsDesc& desc = {});

/// Opens a device. Two Devices on the same hardware are independent and share nothing.
HALYARD_API Result<Device> open_device(const DeviceDesc& desc = {});

}  // namespace halyard
