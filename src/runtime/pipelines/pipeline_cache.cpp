#include "runtime/pipelines/pipeline_cache.hpp"

#include <xxhash.h>

#include "runtime/handles/failure.hpp"

namespace halyard::detail {
namespace {

std::uint64_t hash_of(Bytes bytes) { return XXH3_64bits(bytes.data(), bytes.size()); }

}  // namespace

PipelineCache::PipelineCache(const DeviceDesc& desc, const HalyardBackend& backend,
                             const HalyardDeviceInfo& device)
    : store_{desc.cache_directory, desc.cache_size} {
  if (!store_.directory.empty() && device.cache_key != nullptr && backend.export_cache != nullptr) {
    key_ = join({"pipelines of ", backend.name, ": ", device.cache_key});
  }
}

std::optional<std::vector<std::byte>> PipelineCache::load() {
  if (key_.empty()) return std::nullopt;
  auto bytes = store_.load(key_);
  if (!bytes) return std::vector<std::byte>();
  warm_ = true;
  saved_hash_ = hash_of(*bytes);
  return bytes;
}

Result<> PipelineCache::save(const BackendDevice& device) {
  const std::scoped_lock lock(mutex_);
  if (key_.empty() || !stale_.exchange(false)) return {};

  Result<> saved;
  const auto write = [&](Bytes bytes) -> Result<> {
    // A pipeline that was built from the cache adds nothing to it.
    const std::uint64_t hash = hash_of(bytes);
    if (hash != saved_hash_) HALYARD_TRY(store_.save(key_, bytes));
    saved_hash_ = hash;
    return {};
  };
  auto receive = [&](Bytes bytes) { saved = guarded([&] { return write(bytes); }); };
  const Result<> exported = guarded([&] {
    return device.call(
        &HalyardBackend::export_cache,
        +[](void* context, const void* data, std::uint64_t size) {
          (*static_cast<decltype(receive)*>(context))({static_cast<const std::byte*>(data), size});
        },
        static_cast<void*>(&receive));
  });
  if (!exported || !saved) stale_ = true;
  return exported ? saved : exported;
}

}  // namespace halyard::detail
