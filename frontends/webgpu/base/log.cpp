#include "base/log.hpp"

#include <cstdio>
#include <mutex>

namespace halyard::webgpu {
namespace {

struct LogTarget {
  WGPULogCallback callback = nullptr;
  void* userdata = nullptr;
  WGPULogLevel level = WGPULogLevel_Warn;
};

std::mutex log_mutex;
LogTarget log_target;

}  // namespace

void write_log(WGPULogLevel level, std::string_view message) {
  std::unique_lock lock(log_mutex);
  const LogTarget target = log_target;
  lock.unlock();
  if (level > target.level) return;
  if (target.callback != nullptr) return target.callback(level, view_of(message), target.userdata);
  std::fprintf(stderr, "halyard: %.*s\n", static_cast<int>(message.size()), message.data());
}

void set_log_callback(WGPULogCallback callback, void* userdata) {
  const std::scoped_lock lock(log_mutex);
  log_target.callback = callback;
  log_target.userdata = userdata;
}

void set_log_level(WGPULogLevel level) {
  const std::scoped_lock lock(log_mutex);
  log_target.level = level;
}

}  // namespace halyard::webgpu
