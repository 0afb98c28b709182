#include "encoder.hpp"

#include <cstring>
#include <utility>

#include "objects.hpp"
#include "queries.hpp"
#include "resize.hpp"
#include "sampler.hpp"
#include "transfers.hpp"

namespace halyard::gles {
namespace {

/// What makes shaders' writes visible to a kind of use, and has its own writes wait.
struct BarrierRow {
  std::uint32_t usage;
  GLbitfield buffers;
  GLbitfield textures;
};

constexpr auto kBarrierRows = std::to_array<BarrierRow>({
    {HALYARD_USAGE_STORAGE, GL_SHADER_STORAGE_BARRIER_BIT, GL_SHADER_IMAGE_ACCESS_BARRIER_BIT},
    {HALYARD_USAGE_UNIFORM, GL_UNIFORM_BARRIER_BIT, 0},
    {HALYARD_USAGE_INDIRECT, GL_COMMAND_BARRIER_BIT, 0},
    // A fill is a dispatch, and a texture may be cleared as a target.
    {HALYARD_USAGE_TRANSFER, GL_BUFFER_UPDATE_BARRIER_BIT | GL_SHADER_STORAGE_BARRIER_BIT,
     GL_TEXTURE_UPDATE_BARRIER_BIT | GL_PIXEL_BUFFER_BARRIER_BIT | GL_FRAMEBUFFER_BARRIER_BIT},
    {HALYARD_USAGE_SAMPLED, 0, GL_TEXTURE_FETCH_BARRIER_BIT},
    {HALYARD_USAGE_VERTEX | HALYARD_USAGE_PASS, GL_ALL_BARRIER_BITS, 0},
});

}  // namespace

Encoder::Encoder(const Context& context, const HalyardPlan& plan, Recording& recording,
                 HalyardCounters& counters)
    : context_(context),
      plan_(plan),
      graphics_(plan.graphics != nullptr ? *plan.graphics : HalyardGraphicsPlan{}),
      commands_(plan.commands),
      recording_(recording),
      counters_(counters) {}

void Encoder::encode() {
  recording_.clear();
  bool is_first = true;
  for (const HalyardLevel& level : abi::Items<HalyardLevel>(plan_.levels)) {
    if (!std::exchange(is_first, false)) barrier(level);
    for (std::uint32_t i = 0; i < level.commands.count; ++i) {
      const std::uint32_t measures = commands_[level.commands.first + i].measures;
      if ((measures & HALYARD_MEASURE_STAMP_BEFORE) != 0) stamp();
      command(level.commands.first + i);
      if ((measures & HALYARD_MEASURE_STAMP_AFTER) != 0) stamp();
    }
  }
}

BufferRange Encoder::range(std::uint32_t index) const {
  const HalyardRange& it = abi::Items<HalyardRange>(plan_.ranges)[index];
  const HalyardResource& resource = abi::Items<HalyardResource>(plan_.resources)[it.resource];
  return {from_abi(resource.buffer).name, static_cast<GLintptr>(resource.offset + it.offset),
          static_cast<GLsizeiptr>(it.size)};
}

Texture& Encoder::texture(const HalyardTexturePlace& place) const {
  return from_abi(abi::Items<HalyardResource>(plan_.resources)[place.resource].texture);
}

const Program& Encoder::program(const HalyardCommand& command) const {
  return from_abi(abi::Items<HalyardKernel*>(plan_.kernels)[command.kernel]);
}

HalyardImage Encoder::image(const HalyardCommand& command, Element element) const {
  if (element.binding == HALYARD_NO_INDEX) return {};
  const HalyardRange& it =
      abi::Items<HalyardRange>(plan_.ranges)[command.ranges.first + element.binding];
  return abi::Items<HalyardImage>(
      graphics_.images)[static_cast<std::uint32_t>(it.offset) + element.index];
}

void Encoder::barrier(const HalyardLevel& level) {
  GLbitfield bits = level.transitions.count != 0 ? GL_ALL_BARRIER_BITS : 0;
  for (const BarrierRow& row : kBarrierRows) {
    if ((level.before & row.usage) == 0) continue;
    bits |= row.buffers | (plan_.graphics != nullptr ? row.textures : 0);
  }
  recording_.add([bits](Context& context) { context.gl.MemoryBarrier(bits); });
  ++counters_.barriers;
}

void Encoder::command(std::uint32_t index) {
  const HalyardCommand& it = commands_[index];
  switch (it.kind) {
    case HALYARD_COMMAND_DISPATCH:
    case HALYARD_COMMAND_DISPATCH_INDIRECT: return dispatch(it);
    case HALYARD_COMMAND_COPY:
      recording_.add([from = range(it.ranges.first), to = range(it.ranges.first + 1)](
                         Context& context) { copy_bytes(context.gl, from, to.buffer, to.offset); });
      ++counters_.copies;
      return;
    case HALYARD_COMMAND_FILL:
      recording_.add([to = range(it.ranges.first), value = it.fill_value](Context& context) {
        fill(context, to, value);
      });
      bound_ = {};
      ++counters_.fills;
      return;
    case HALYARD_COMMAND_BEGIN_PASS: return open_pass(index);
    case HALYARD_COMMAND_END_PASS: return close_pass(index);
    case HALYARD_COMMAND_BEGIN_OCCLUSION_QUERY:
      return recording_.add(
          [query = queries_++](Context& context) { begin_occlusion_query(context, query); });
    case HALYARD_COMMAND_END_OCCLUSION_QUERY:
      return recording_.add([](Context& context) { context.gl.EndQuery(GL_ANY_SAMPLES_PASSED); });
    case HALYARD_COMMAND_TIMESTAMP:
      return recording_.add(
          [to = range(it.ranges.first)](Context& context) { write_timestamp(context, to); });
    case HALYARD_COMMAND_DRAW: return draw(it);
    default: return texture_copy(it);
  }
}

void Encoder::stamp() {
  const Stamps* stamps = &recording_.add_stamp();
  recording_.add([stamps, index = stamps->count - 1](Context& context) {
    context.gl.QueryCounter(stamps->queries[index], GL_TIMESTAMP_EXT);
  });
}

void Encoder::dispatch(const HalyardCommand& command) {
  bind(command);
  if (command.kind == HALYARD_COMMAND_DISPATCH) {
    recording_.add([groups = std::to_array(command.groups)](Context& context) {
      context.gl.DispatchCompute(groups[0], groups[1], groups[2]);
    });
  } else {
    const BufferRange counts = range(command.ranges.first + command.ranges.count - 1);
    recording_.add([counts](Context& context) {
      context.gl.BindBuffer(GL_DISPATCH_INDIRECT_BUFFER, counts.buffer);
      context.gl.DispatchComputeIndirect(counts.offset);
    });
  }
  ++counters_.dispatches;
}

void Encoder::texture_copy(const HalyardCommand& command) {
  const HalyardTextureCopy copy = abi::Items<HalyardTextureCopy>(graphics_.copies)[command.detail];
  const std::uint32_t buffer = command.ranges.first;
  switch (command.kind) {
    case HALYARD_COMMAND_COPY_TO_TEXTURE:
      recording_.add([copy, from = range(buffer), to = &texture(copy.to)](Context& context) {
        copy_to_texture(context, from, *to, copy);
      });
      break;
    case HALYARD_COMMAND_COPY_FROM_TEXTURE:
      recording_.add([copy, from = &texture(copy.from), to = range(buffer)](Context& context) {
        copy_from_texture(context, *from, to, copy);
      });
      break;
    case HALYARD_COMMAND_COPY_TEXTURE:
      recording_.add([copy, from = &texture(copy.from), to = &texture(copy.to)](Context& context) {
        copy_texture(context.gl, *from, *to, copy);
      });
      break;
    case HALYARD_COMMAND_RESIZE_TEXTURE:
      recording_.add([copy, from = &texture(copy.from), to = &texture(copy.to)](Context& context) {
        resize_texture(context, *from, *to, copy);
      });
      break;
    default:
      recording_.add([to = &texture(copy.to)](Context& context) { clear_texture(context, *to); });
  }
  bound_ = {};
  ++(command.kind == HALYARD_COMMAND_CLEAR_TEXTURE ? counters_.fills : counters_.copies);
}

void Encoder::bind(const HalyardCommand& command) {
  const Program& it = program(command);
  if (std::exchange(bound_.program, &it) != &it) {
    recording_.add([name = GLuint{it.name}](Context& context) { context.gl.UseProgram(name); });
    bound_.push.reset();
    bound_.first_instance.reset();
    ++counters_.pipeline_binds;
  }
  if (it.push_location >= 0 && command.push.count != 0) {
    PushWords words{};
    std::memcpy(words.data(), &abi::Items<std::byte>(plan_.push)[command.push.first],
                command.push.count);
    if (bound_.push != words) {
      recording_.add(
          [words, location = it.push_location, count = it.push_vectors](Context& context) {
            context.gl.Uniform4uiv(location, count, words.data());
          });
      bound_.push = words;
      ++counters_.push_updates;
    }
  }
  for (const Slot& slot : it.slots) {
    if (slot.declared.kind <= HALYARD_BINDING_UNIFORM_BUFFER) {
      bind_buffer(slot, range(command.ranges.first + slot.element.binding));
    } else {
      bind_image(command, slot);
    }
  }
}

void Encoder::bind_buffer(const Slot& slot, BufferRange buffer) {
  const bool is_uniform = slot.declared.kind == HALYARD_BINDING_UNIFORM_BUFFER;
  if (is_uniform) buffer.size = static_cast<GLsizeiptr>(round_up(buffer.size, kBlockGranule));
  if (slot.number < kFollowedSlots &&
      std::exchange(bound_.buffers[slot.declared.kind][slot.number], buffer) == buffer) {
    return;
  }
  const GLenum target = is_uniform ? GL_UNIFORM_BUFFER : GL_SHADER_STORAGE_BUFFER;
  recording_.add([target, number = slot.number, buffer](Context& context) {
    context.gl.BindBufferRange(target, number, buffer.buffer, buffer.offset, buffer.size);
  });
}

void Encoder::bind_image(const HalyardCommand& command, const Slot& slot) {
  const HalyardImage both{image(command, slot.element).view, image(command, slot.sampler).sampler};
  const View* const view = &from_abi(both.view);
  const GLuint unit = slot.number;
  if (slot.declared.kind == HALYARD_BINDING_STORAGE_TEXTURE) {
    return recording_.add([view, unit](Context& context) { view->bind_storage(context.gl, unit); });
  }
  // Without views, another command may have changed what a bound texture shows.
  if (context_.has_views && unit < kFollowedSlots) {
    const HalyardImage before = std::exchange(bound_.textures[unit], both);
    if (before.view == both.view && before.sampler == both.sampler) return;
  }
  const GLuint sampler = both.sampler != nullptr ? GLuint{from_abi(both.sampler).name} : 0;
  recording_.add([view, unit, sampler](Context& context) {
    view->bind_sampled(context.gl, unit);
    context.gl.BindSampler(unit, sampler);
  });
}

}  // namespace halyard::gles
