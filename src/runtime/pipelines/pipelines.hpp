#pragma once

#include <memory>

#include "runtime/device/device.hpp"
#include "runtime/pipelines/compile_threads.hpp"
#include "runtime/pipelines/pipeline_cache.hpp"
#include "runtime/pipelines/pipeline_table.hpp"
#include "runtime/pipelines/shader_set.hpp"

namespace halyard::detail {

/// The part of a device that shares, compiles and caches native pipelines.
struct Pipelines {
  Pipelines(DeviceState& owner, std::unique_ptr<PipelineCache> loaded, std::uint32_t max_threads)
      : device(owner), cache(std::move(loaded)), threads(max_threads, cache->is_warm()) {}
  ~Pipelines() { finish(); }

  /// Stops the compile threads, and saves the pipeline cache.
  void finish() {
    threads.stop();
    const Result<> saved = guarded([&]() -> Result<> {
      return device.queues.check_alive() ? cache->save(device.backend) : Result<>();
    });
    if (!saved) device.backend.instance().tell(Severity::warning, saved.error().message);
  }

  DeviceState& device;
  const plan::StateSharing sharing{device.info};
  const std::unique_ptr<PipelineCache> cache;
  PipelineTable table{*this};
  WeakTable<const ShaderSet> shader_sets;
  CompileThreads threads;
};

}  // namespace halyard::detail
