#include "timer.hpp"

#include <halyard/os/clock.hpp>

#include "failure.hpp"

namespace halyard::gles {
namespace {

/// The thread may be interrupted between the two clocks, so the closest of several pairs is kept.
HalyardClocks both_clocks(const Gl& gl) {
  HalyardClocks best{};
  std::int64_t least_doubt = INT64_MAX;
  for (int reading = 0; reading < 3; ++reading) {
    const std::int64_t began = os::now_ns();
    const auto ticks = static_cast<std::uint64_t>(gl.number(GL_TIMESTAMP_EXT));
    const std::int64_t doubt = os::now_ns() - began;
    if (doubt >= least_doubt) continue;
    least_doubt = doubt;
    best = {.ticks = ticks, .host_ns = began + (doubt / 2)};
  }
  return best;
}

}  // namespace

std::uint32_t Timer::tick_bits(const Gl& gl) {
  GLint bits = 0;
  if (gl.GetQueryiv) gl.GetQueryiv(GL_TIMESTAMP_EXT, GL_QUERY_COUNTER_BITS_EXT, &bits);
  return bits;
}

void Timer::before_run(const Gl& gl, Stamps& stamps) {
  while (stamps.queries.size() < stamps.count) {
    stamps.queries.emplace_back(gl.GenQueries, gl.DeleteQueries);
  }
  stamps.ticks.resize(stamps.count);
  stamps.breaks_before_run = count_breaks(gl);
}

void Timer::after_run(const Gl& gl, Stamps& stamps) {
  for (std::uint32_t index = 0; index < stamps.count; ++index) {
    gl.GetQueryObjectui64v(stamps.queries[index], GL_QUERY_RESULT_EXT, &stamps.ticks[index]);
  }
  if (count_breaks(gl) != stamps.breaks_before_run) stamps.ticks.clear();
  const HalyardClocks now = both_clocks(gl);
  const std::scoped_lock lock(mutex_);
  clocks_ = now;
}

void Timer::read_clocks(HalyardClocks& clocks) {
  const std::scoped_lock lock(mutex_);
  if (clocks_.ticks == 0) throw Failure(HALYARD_UNSUPPORTED, "the driver has not given its time");
  clocks.ticks = clocks_.ticks;
  clocks.host_ns = clocks_.host_ns;
}

std::uint64_t Timer::count_breaks(const Gl& gl) {
  if (gl.number(GL_GPU_DISJOINT_EXT) != 0) ++breaks_;  // Asking clears it.
  return breaks_;
}

}  // namespace halyard::gles
