#include "base/object.hpp"

#include <array>
#include <mutex>

namespace halyard::webgpu {
namespace {

// clang-format off
constexpr auto kNouns = std::to_array<std::string_view>({
    "instance", "adapter", "device", "surface", "buffer", "texture", "texture view", "sampler",
    "query set", "bind group layout", "pipeline layout", "bind group", "shader module",
    "compute pipeline", "render pipeline", "command encoder", "compute pass", "render pass",
    "render bundle encoder", "render bundle", "command buffer"});
// clang-format on
static_assert(kNouns.size() == std::to_underlying(Kind::command_buffer) + 1);

std::array<std::atomic<std::size_t>, kNouns.size()> live_objects;
std::mutex labels_mutex;  // Labels are seldom read or changed.

}  // namespace

std::size_t live_count(Kind kind) { return live_objects[std::to_underlying(kind)]; }

std::uint64_t unique_id() {
  static std::atomic<std::uint64_t> next{1};
  return next.fetch_add(1, std::memory_order_relaxed);
}

Object::Object(Kind its_kind, std::string_view label) : kind(its_kind), label_(label) {
  live_objects[std::to_underlying(kind)].fetch_add(1, std::memory_order_relaxed);
}

Object::~Object() {
  live_objects[std::to_underlying(kind)].fetch_sub(1, std::memory_order_relaxed);
}

std::string Object::label() const {
  const std::scoped_lock lock(labels_mutex);
  return label_;
}

void Object::set_label(std::string_view label) {
  const std::scoped_lock lock(labels_mutex);
  label_ = label;
}

std::string Object::describe() const {
  const std::string_view noun = kNouns[std::to_underlying(kind)];
  const std::string text = label();
  return text.empty() ? fmt::format("an unlabelled {}", noun) : fmt::format("{} '{}'", noun, text);
}

}  // namespace halyard::webgpu
