// The calls that create a device's objects. Textures and surfaces have files of their own.

#include "runtime/api/device_impl.hpp"
#include "runtime/api/shader_clock.hpp"
#include "runtime/pipelines/render_pipeline.hpp"
#include "runtime/resources/tables.hpp"
#include "runtime/submit/transfer.hpp"

namespace halyard {
namespace detail {
namespace {

/// Finishes a new object with its layer's `set_up`, and names it in any error.
template <class Public, class State>
Result<Public> complete_handle(std::shared_ptr<State> state, const auto& desc, auto& part) {
  const Result<> done = set_up(*state, desc, part);
  if (!done) return fail({state->name()}, done.error());
  return Internals::wrap<Public>(std::move(state));
}

Result<std::shared_ptr<BufferState>> make_clock_buffer(const std::shared_ptr<DeviceState>& device,
                                                       std::uint64_t size) {
  auto buffer = allocate_buffer(device, {.label = "profiler's feedback", .size = size});
  HALYARD_TRY(buffer);
  // On the queue that will write it, since no footprint has it.
  HALYARD_TRY(clear(impl_of(device).workspaces, **buffer, 0, size, {}));
  return buffer;
}

}  // namespace
}  // namespace detail

using namespace detail;

Result<Buffer> Device::create_buffer(const BufferDesc& desc) const {
  return with_device(state_, [&]() -> Result<Buffer> {
    auto buffer = make_buffer(impl_of(state_).workspaces, state_, desc);
    HALYARD_TRY(buffer);
    return Internals::wrap<Buffer>(std::move(*buffer));
  });
}

Result<std::uint64_t> Buffer::address() const {
  return guarded([&]() -> Result<std::uint64_t> {
    if (!state_) return empty_handle("Buffer");
    HALYARD_TRY(state_->device->queues.check_not_inherited());
    HALYARD_TRY(state_->check_not_destroyed());
    if (!state_->device->info.has(capability::buffer_address)) {
      return fail(ErrorCode::unsupported, {state_->name(), " has no address: the device lacks ",
                                           capability::buffer_address});
    }
    if (state_->lacks_address) {
      return fail(ErrorCode::unsupported, {state_->name(), " has no address: its usage lacks one"});
    }
    if (!state_->addressed)
      impl_of(state_->device).addressed_buffers.add(Key().add(state_->id), state_);
    state_->addressed = true;
    return state_->memory.address;
  });
}

Result<> Buffer::destroy() const { return destroy_resource(state_, "Buffer"); }

Result<> Texture::destroy() const {
  if (state_ && state_->of_surface) {
    return fail(ErrorCode::invalid_argument, {state_->name(), " is a Surface's, which frees it"});
  }
  return destroy_resource(state_, "Texture");
}

Result<Sampler> Device::create_sampler(const SamplerDesc& desc) const {
  return with_device(state_, [&] {
    auto state = std::make_shared<SamplerState>(SamplerState{state_, std::string(desc.label)});
    return complete_handle<Sampler>(std::move(state), desc, impl_of(state_).samplers);
  });
}

Result<Kernel> Device::create_kernel(const KernelDesc& desc) const {
  return with_device(state_, [&] {
    auto state = std::make_shared<KernelState>(Bindable{state_, "kernel", std::string(desc.label)});
    return complete_handle<Kernel>(std::move(state), desc, impl_of(state_).pipelines);
  });
}

Result<RenderPipeline> Device::create_render_pipeline(const RenderPipelineDesc& desc) const {
  return with_device(state_, [&] {
    auto state = std::make_shared<RenderPipelineState>(
        Bindable{state_, "render pipeline", std::string(desc.label)});
    return complete_handle<RenderPipeline>(std::move(state), desc, impl_of(state_).pipelines);
  });
}

Result<BindGroup> Device::create_bind_group(const BindGroupDesc& desc) const {
  return with_device(state_, [&] {
    auto state = std::make_shared<BindGroupState>();
    state->label = desc.label;
    return complete_handle<BindGroup>(std::move(state), desc, state_);
  });
}

Result<> BindGroup::update(std::uint32_t binding, std::uint32_t first,
                           const List<Binding>& elements) const {
  if (!state_) return empty_handle("BindGroup");
  return with_device(state_->device, [&]() -> Result<> {
    const Result<> updated = state_->tables ? state_->tables->update(binding, first, elements)
                                            : fail(ErrorCode::not_found, {"it has no table"});
    return updated ? updated : fail({state_->name()}, updated.error());
  });
}

Result<Profiler> Device::create_profiler(const ProfilerDesc& desc) const {
  return with_device(state_, [&]() -> Result<Profiler> {
    auto profiler =
        make_process_bound<ProfilerState>(state_, desc, std::bind_front(make_clock_buffer, state_));
    HALYARD_TRY(profiler->start([&] { return calibrate_shader_clock(*this); }));
    return Internals::wrap<Profiler>(std::move(profiler));
  });
}

}  // namespace halyard
