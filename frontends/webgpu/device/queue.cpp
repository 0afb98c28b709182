#include "device/queue.hpp"

#include <algorithm>
#include <tuple>
#include <utility>
#include <vector>

namespace halyard::webgpu {
namespace {

/// Calls `visit(resource, object)` for each resource behind each of a stream's objects.
void for_each_resource(const Stream& stream, const auto& visit) {
  for (const Ref<Child>& object : stream.objects()) {
    switch (object->kind) {
      case Kind::buffer:
      case Kind::texture:
      case Kind::query_set: visit(static_cast<Resource&>(*object), *object); break;
      case Kind::texture_view: visit(*static_cast<TextureView&>(*object).texture, *object); break;
      case Kind::bind_group:
        for (const Bound& it : static_cast<BindGroup&>(*object).bound) {
          if (it.resource) visit(*it.resource, *object);
        }
        break;
      case Kind::render_bundle:
        for_each_resource(*static_cast<RenderBundle&>(*object).stream, visit);
        break;
      default: break;
    }
  }
}

void require_available(const Resource& resource) {
  require(!resource.destroyed, "{} is destroyed", resource);
  require(resource.kind != Kind::buffer || !static_cast<const Buffer&>(resource).mapping,
          "{} is mapped, or is being mapped", resource);
}

}  // namespace

Queue::Queue(Context& its_device, Workers& workers)
    : device(its_device),
      cache(device.settings.replay, static_cast<bool>(device.profiler)),
      workers_(workers),
      helpers_(device),
      timeline_(device, helpers_) {}

std::uint64_t Queue::submit(std::span<const WGPUCommandBuffer> buffers) {
  // Even a submission that fails uses up its command buffers.
  std::vector<Stream::Owned> spent;
  spent.reserve(buffers.size());
  const std::scoped_lock lock(mutex_);
  for (const WGPUCommandBuffer each : buffers) {
    spent.push_back(each != nullptr && from(each)->device.get() == &device
                        ? std::move(from(each)->stream)
                        : nullptr);
  }
  device.require_alive();
  bool needs_zeros = false;
  for (std::size_t index = 0; index < buffers.size(); ++index) {
    const CommandBuffer& buffer = usable(device, from(buffers[index]), "a command buffer");
    require(spent[index] != nullptr, "{} has been submitted before", buffer);
    within("in", buffer, [&] {
      for_each_resource(*spent[index], [&](const Resource& resource, const Child&) {
        require_available(resource);
        needs_zeros |= resource.needs_zeros;
      });
    });
  }
  cache.count_submission();
  for (std::size_t index = 0; index < buffers.size(); ++index) {
    const Stream& stream = *spent[index];
    if (needs_zeros) {
      auto overwritten = stream.overwritten().begin();
      for_each_resource(stream, [&](Resource& resource, const Child& object) {
        if (overwritten != stream.overwritten().end() && *overwritten == &object) {
          ++overwritten;
          resource.needs_zeros = false;
        }
        timeline_.initialise(resource);
      });
    }
    run(stream, std::move(from(buffers[index])->match));
  }
  timeline_.flush();
  return timeline_.number_last();
}

void Queue::run(const Stream& stream, Match match) {
  const std::uint64_t hash = match.hash;
  std::shared_ptr<Repeat> repeat =
      match.repeat ? std::move(match.repeat) : cache.find(stream, hash);
  const std::shared_ptr<Repeat> admitted = repeat ? nullptr : cache.admit(stream, hash);
  if (admitted) {
    repeat = admitted;
    const auto graph = std::make_shared<Graph>();
    repeat->frames = translate(stream, device, helpers_, *graph);
    if (device.settings.replay == Replay::always) {
      compile(*graph, *repeat);
    } else {
      cache.count(Repeat::State::compiling);
      timeline_.submit(*graph, bind_frames(repeat->frames, stream));
      return workers_.run([this, graph, repeat] { compile(*graph, *repeat); });
    }
  }
  if (repeat) {
    const Repeat::State state = repeat->state;
    cache.count(state);
    if (state == Repeat::State::ready)
      return timeline_.submit(repeat->program, bind_frames(repeat->frames, stream));
  }
  try {
    timeline_.submit(graph_, bind_frames(translate(stream, device, helpers_, graph_), stream));
  } catch (...) {
    graph_.clear();
    throw;
  }
  graph_.clear();
}

// A fitted layout would have every pipeline compiled again, and bind groups need none.
void Queue::compile(const Graph& graph, Repeat& repeat) const {
  const Result<Program> program =
      device.native.compile(graph, {.layouts = Layouts::canonical, .profiler = device.profiler});
  if (program) repeat.program = *program;
  repeat.state = program ? Repeat::State::ready : Repeat::State::failed;
}

void Queue::write(Buffer* buffer, std::uint64_t offset, Bytes bytes) {
  usable(device, buffer, "the buffer").require_usage(WGPUBufferUsage_CopyDst);
  require_multiple("the offset", offset, 4);
  require_multiple("the size", bytes.size(), 4);
  buffer->require_range(offset, bytes.size());
  const std::scoped_lock lock(mutex_);
  device.require_alive();
  require_available(*buffer);
  timeline_.write(*buffer, offset, bytes);
}

void Queue::write(const WGPUTexelCopyTextureInfo& to, Bytes bytes,
                  const WGPUTexelCopyBufferLayout& layout, const WGPUExtent3D& size) {
  Texture& texture = usable(device, from(to.texture), "the texture");
  const TexelPosition at{to.mipLevel, to.origin, to.aspect};
  within("to", texture, [&] {
    check_linear_copy(texture.info, CopyEnd::destination, at, size, layout, bytes.size(), false);
  });
  const std::scoped_lock lock(mutex_);
  device.require_alive();
  require_available(texture);
  if (is_empty(size)) return;
  const CopiedRegion region = copied_region(texture.info, at, size, layout);
  timeline_.write(texture, region, bytes.subspan(layout.offset, region.bytes));
}

std::shared_ptr<BufferMapping> Queue::map(Buffer& buffer, WGPUMapMode mode, std::uint64_t offset,
                                          std::uint64_t size) {
  const std::scoped_lock lock(mutex_);
  device.require_alive();
  std::shared_ptr<BufferMapping> mapping = buffer.check_mapping(mode, offset, size);
  timeline_.initialise(buffer);
  timeline_.flush();
  mapping->native = must(buffer.native.map_async({.offset = offset, .size = size}));
  mapping->ready = mapping->native.ready();
  buffer.mapping = mapping;
  return mapping;
}

void Queue::unmap(Buffer& buffer) {
  const std::scoped_lock lock(mutex_);
  const std::shared_ptr<BufferMapping> mapping = buffer.end_mapping();
  if (!mapping || !mapping->host || !buffer.valid) return;
  device.require_alive();
  timeline_.write(buffer, 0, {mapping->host.get(), buffer.size});
}

void Queue::destroy(Resource& resource) {
  const std::scoped_lock lock(mutex_);
  if (resource.kind == Kind::buffer) static_cast<Buffer&>(resource).end_mapping();
  if (std::exchange(resource.destroyed, true)) return;
  if (timeline_.has_waiting(resource)) timeline_.flush();
  resource.free_memory();
}

}  // namespace halyard::webgpu
