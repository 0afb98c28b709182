#include "fake_client.hpp"

#include <gtest/gtest.h>
#include <tracy/TracyC.h>

#include <tracy/Tracy.hpp>
#include <utility>

using halyard::fake_tracy::client;
using halyard::fake_tracy::Context;

halyard::fake_tracy::Client& halyard::fake_tracy::client() {
  static Client the_one;
  return the_one;
}

std::atomic<std::uint8_t>& halyard::fake_tracy::context_counter() {
  static std::atomic<std::uint8_t> counter;
  return counter;
}

std::atomic<std::uint8_t>& tracy::GetGpuCtxCounter() {
  return halyard::fake_tracy::context_counter();
}

int32_t ___tracy_connected() { return client().is_connected; }

void ___tracy_emit_plot(const char* name, double val) { client().plots[name].push_back(val); }

uint64_t ___tracy_alloc_srcloc_name(uint32_t, const char*, size_t sourceSz, const char*,
                                    size_t functionSz, const char* name, size_t nameSz, uint32_t) {
  EXPECT_LT(sourceSz + functionSz + nameSz, 65'000);
  static std::uint64_t last = 0;
  client().locations[++last].assign(name, nameSz);
  return last;
}

void ___tracy_emit_gpu_new_context_serial(___tracy_gpu_new_context_data data) {
  EXPECT_TRUE(client().contexts.try_emplace(data.context).second);
  EXPECT_EQ(data.period, 1);
  EXPECT_NE(data.type, std::to_underlying(tracy::GpuContextType::Invalid));
}

void ___tracy_emit_gpu_context_name_serial(___tracy_gpu_context_name_data data) {
  client().contexts.at(data.context).name.assign(data.name, data.len);
}

void ___tracy_emit_gpu_time_sync_serial(___tracy_gpu_time_sync_data data) {
  client().contexts.at(data.context).synchronised_at = data.gpuTime;
}

void ___tracy_emit_gpu_zone_begin_alloc_serial(___tracy_gpu_zone_begin_data data) {
  Context& context = client().contexts.at(data.context);
  EXPECT_FALSE(std::exchange(context.is_in_zone, true));
  EXPECT_TRUE(context.queries.emplace(data.queryId, context.zones.size()).second);
  context.zones.push_back({client().locations.at(data.srcloc)});
  client().locations.erase(data.srcloc);
}

void ___tracy_emit_gpu_zone_end_serial(___tracy_gpu_zone_end_data data) {
  Context& context = client().contexts.at(data.context);
  EXPECT_TRUE(std::exchange(context.is_in_zone, false));
  EXPECT_TRUE(context.queries.emplace(data.queryId, context.zones.size() - 1).second);
}

void ___tracy_emit_gpu_time_serial(___tracy_gpu_time_data data) {
  Context& context = client().contexts.at(data.context);
  EXPECT_LE(std::exchange(context.latest, data.gpuTime), data.gpuTime);
  auto& zone = context.zones.at(context.queries.at(data.queryId));
  (zone.start < 0 ? zone.start : zone.end) = data.gpuTime;
  context.queries.erase(data.queryId);
}
