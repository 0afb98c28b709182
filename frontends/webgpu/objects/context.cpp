#include "objects/context.hpp"

#include <ranges>
#include <utility>

namespace halyard::webgpu {

Context::Context(std::string_view label, halyard::Device device, Caps its_caps,
                 Settings its_settings)
    : Object(Kind::device, label),
      native(std::move(device)),
      caps(std::move(its_caps)),
      settings(std::move(its_settings)),
      profiler(settings.trace.empty() ? Profiler() : must(native.create_profiler())) {}

void Context::report(Failure failure, std::string_view call, const Object& subject) {
  if (is_lost()) return;
  if (failure.cause == Cause::device_lost) return on_lost(failure.message);
  failure.message = fmt::format("{} {}: {}", call, subject, failure.message);
  {
    const std::scoped_lock lock(scopes_mutex_);
    if (const auto own = scopes_.find(std::this_thread::get_id()); own != scopes_.end()) {
      for (ErrorScope& scope : own->second | std::views::reverse) {
        if (scope.filter != failure.cause) continue;
        if (!scope.first) scope.first = std::move(failure);
        return;
      }
    }
  }
  on_uncaptured(failure);
}

void Context::push_error_scope(Cause filter) {
  const std::scoped_lock lock(scopes_mutex_);
  scopes_[std::this_thread::get_id()].push_back({filter});
}

std::optional<Failure> Context::pop_error_scope() {
  const std::scoped_lock lock(scopes_mutex_);
  const auto own = scopes_.find(std::this_thread::get_id());
  require(own != scopes_.end(), "this thread has no error scope to pop");
  std::optional<Failure> first = std::move(own->second.back().first);
  own->second.pop_back();
  if (own->second.empty()) scopes_.erase(own);
  return is_lost() ? std::nullopt : first;
}

void Context::require_alive() const {
  if (is_lost()) throw Failure(Cause::device_lost, "the device is lost");
}

void Context::forget_contents() {
  pipelines.clear();
  stages.clear();
  modules.clear();
  bind_groups.clear();
  samplers.clear();
  layouts.clear();
}

}  // namespace halyard::webgpu
