#pragma once

#include <fmt/format.h>

#include <atomic>
#include <concepts>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>

#include "base/webgpu.hpp"

/// The reference-counted objects behind WebGPU's handles.
namespace halyard::webgpu {

enum class Kind : std::uint8_t {
  instance,
  adapter,
  device,
  surface,
  buffer,
  texture,
  texture_view,
  sampler,
  query_set,
  bind_group_layout,
  pipeline_layout,
  bind_group,
  shader_module,
  compute_pipeline,
  render_pipeline,
  command_encoder,
  compute_pass,
  render_pass,
  render_bundle_encoder,
  render_bundle,
  command_buffer,
};

/// How many objects of a kind exist in the process.
std::size_t live_count(Kind kind);

/// A number that no other call in the process returns. It is never zero.
std::uint64_t unique_id();

class Object {
 public:
  Object(Kind its_kind, std::string_view label);
  Object(const Object&) = delete;
  Object& operator=(const Object&) = delete;
  virtual ~Object();

  void add_ref() const { references_.fetch_add(1, std::memory_order_relaxed); }
  void release() const {
    if (references_.fetch_sub(1, std::memory_order_acq_rel) == 1) delete this;
  }

  std::string label() const;
  void set_label(std::string_view label);
  /// For messages: "buffer 'weights'", or "an unlabelled buffer".
  std::string describe() const;

  const Kind kind;

 private:
  mutable std::atomic<std::uint32_t> references_{1};
  std::string label_;
};

/// An owning pointer to an Object.
template <class T>
class Ref {
 public:
  Ref() = default;
  Ref(T* object) : object_(object) {
    if (object_ != nullptr) object_->add_ref();
  }
  Ref(const Ref& other) : Ref(other.object_) {}
  Ref(Ref&& other) noexcept : object_(other.leak()) {}
  Ref& operator=(Ref other) noexcept {
    std::swap(object_, other.object_);
    return *this;
  }
  ~Ref() {
    if (object_ != nullptr) object_->release();
  }

  template <class... Arguments>
  static Ref make(Arguments&&... arguments) {
    Ref made;
    made.object_ = new T(std::forward<Arguments>(arguments)...);
    return made;
  }

  /// Hands the reference to the program.
  T* leak() { return std::exchange(object_, nullptr); }

  T* get() const { return object_; }
  T* operator->() const { return object_; }
  T& operator*() const { return *object_; }
  explicit operator bool() const { return object_ != nullptr; }

 private:
  T* object_ = nullptr;
};

// NOLINTBEGIN(bugprone-macro-parentheses): the argument is a type
/// Declares the class behind the handle WGPUName, and the conversions between the two.
#define HALYARD_WEBGPU_HANDLE(Name)                                                     \
  class Name;                                                                           \
  inline auto from(WGPU##Name handle) { return reinterpret_cast<class Name*>(handle); } \
  inline auto handle_of(class Name* object) { return reinterpret_cast<WGPU##Name>(object); }
// NOLINTEND(bugprone-macro-parentheses)

HALYARD_WEBGPU_HANDLE(Adapter)
HALYARD_WEBGPU_HANDLE(BindGroup)
HALYARD_WEBGPU_HANDLE(BindGroupLayout)
HALYARD_WEBGPU_HANDLE(Buffer)
HALYARD_WEBGPU_HANDLE(CommandBuffer)
HALYARD_WEBGPU_HANDLE(CommandEncoder)
HALYARD_WEBGPU_HANDLE(ComputePassEncoder)
HALYARD_WEBGPU_HANDLE(ComputePipeline)
HALYARD_WEBGPU_HANDLE(Device)
HALYARD_WEBGPU_HANDLE(Instance)
HALYARD_WEBGPU_HANDLE(PipelineLayout)
HALYARD_WEBGPU_HANDLE(QuerySet)
HALYARD_WEBGPU_HANDLE(Queue)
HALYARD_WEBGPU_HANDLE(RenderBundle)
HALYARD_WEBGPU_HANDLE(RenderBundleEncoder)
HALYARD_WEBGPU_HANDLE(RenderPassEncoder)
HALYARD_WEBGPU_HANDLE(RenderPipeline)
HALYARD_WEBGPU_HANDLE(Sampler)
HALYARD_WEBGPU_HANDLE(ShaderModule)
HALYARD_WEBGPU_HANDLE(Surface)
HALYARD_WEBGPU_HANDLE(Texture)
HALYARD_WEBGPU_HANDLE(TextureView)

#undef HALYARD_WEBGPU_HANDLE

}  // namespace halyard::webgpu

template <std::derived_from<halyard::webgpu::Object> T>
struct fmt::formatter<T> : fmt::formatter<std::string> {
  auto format(const T& object, fmt::format_context& context) const {
    return fmt::formatter<std::string>::format(object.describe(), context);
  }
};
