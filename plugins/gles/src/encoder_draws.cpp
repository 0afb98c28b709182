#include <bit>
#include <cstring>
#include <utility>

#include "encoder.hpp"
#include "objects.hpp"
#include "queries.hpp"
#include "transfers.hpp"

namespace halyard::gles {
namespace {

constexpr std::array<GLenum, 5> kTopologies{GL_TRIANGLES, GL_TRIANGLE_STRIP, GL_LINES,
                                            GL_LINE_STRIP, GL_POINTS};

struct DrawCall {
  GLenum topology = 0;
  HalyardDraw counts;
  BufferRange indices;
  BufferRange indirect;

  GLenum index_type() const { return counts.index_size == 2 ? GL_UNSIGNED_SHORT : GL_UNSIGNED_INT; }
};

void draw_directly(const Gl& gl, const DrawCall& call) {
  const auto count = static_cast<GLsizei>(call.counts.count);
  const auto instances = static_cast<GLsizei>(call.counts.instances);
  if (call.indices.buffer == 0) {
    return gl.DrawArraysInstanced(call.topology, static_cast<GLint>(call.counts.first), count,
                                  instances);
  }
  gl.BindBuffer(GL_ELEMENT_ARRAY_BUFFER, call.indices.buffer);
  gl.DrawElementsInstancedBaseVertex(
      call.topology, count, call.index_type(),
      as_pointer(call.indices.offset + (GLintptr{call.counts.first} * call.counts.index_size)),
      instances, call.counts.base_vertex);
}

void draw_indirectly(Context& context, const DrawCall& call) {
  const Gl& gl = context.gl;
  GLuint indices = call.indices.buffer;
  // Such a draw counts its indices from the start of their buffer.
  if (call.indices.offset != 0) {
    indices = context.indices.with_room(call.indices.size);
    copy_bytes(gl, call.indices, indices, 0);
  }
  gl.BindBuffer(GL_ELEMENT_ARRAY_BUFFER, indices);
  gl.BindBuffer(GL_DRAW_INDIRECT_BUFFER, call.indirect.buffer);
  const GLintptr record_size = indices == 0 ? 16 : 20;
  const GLintptr stride =
      call.counts.indirect_stride != 0 ? call.counts.indirect_stride : record_size;
  for (GLintptr i = 0; i < call.counts.indirect_count; ++i) {
    const void* record = as_pointer(call.indirect.offset + (stride * i));
    if (indices == 0) {
      gl.DrawArraysIndirect(call.topology, record);
    } else {
      gl.DrawElementsIndirect(call.topology, call.index_type(), record);
    }
  }
}

}  // namespace

void Encoder::open_pass(std::uint32_t index) {
  const HalyardPass& pass = abi::Items<HalyardPass>(graphics_.passes)[commands_[index].detail];
  const abi::Items<HalyardImage> images = graphics_.images;
  pass_ = {};
  pass_begin_ = index;
  queries_ = 0;
  const auto take = [&](std::size_t place, std::uint32_t attachment) {
    const HalyardAttachment& it = abi::Items<HalyardAttachment>(graphics_.attachments)[attachment];
    if (it.image == HALYARD_NO_INDEX) return;
    pass_.attachments[place] = it;
    pass_.targets[place] = from_abi(images[it.image].view).first;
    if (it.resolve == HALYARD_NO_INDEX) return;
    pass_.resolves[place] = from_abi(images[it.resolve].view).first;
  };
  for (std::uint32_t i = 0; i < pass.colors.count; ++i) take(i, pass.colors.first + i);
  if (pass.depth_stencil != HALYARD_NO_INDEX) {
    take(kDepthStencil, pass.depth_stencil);
    const HalyardAttachment& both = pass_.attachments[kDepthStencil];
    pass_.samples_depth_stencil =
        both.sampled_aspect != 0 ||
        (both.read_only != 0 && samples(index + 1, *pass_.targets[kDepthStencil].texture));
  }
  recording_.add([it = pass_](Context& context) { begin_pass(context, it); });
  drawn_.reset();
  ++counters_.passes;
}

void Encoder::close_pass(std::uint32_t index) {
  recording_.add([pass = pass_](Context& context) { end_pass(context, pass); });
  std::size_t query = 0;
  for (std::uint32_t i = pass_begin_; i < index && query < queries_; ++i) {
    if (commands_[i].kind != HALYARD_COMMAND_BEGIN_OCCLUSION_QUERY) continue;
    recording_.add([query, to = range(commands_[i].ranges.first)](Context& context) {
      write_occlusion_result(context, query, to);
    });
    ++query;
  }
}

bool Encoder::samples(std::uint32_t first_command, const Texture& texture) const {
  for (std::uint32_t i = first_command; commands_[i].kind != HALYARD_COMMAND_END_PASS; ++i) {
    if (commands_[i].kind != HALYARD_COMMAND_DRAW) continue;
    for (const Slot& slot : program(commands_[i]).slots) {
      if (slot.declared.kind <= HALYARD_BINDING_UNIFORM_BUFFER) continue;
      if (from_abi(image(commands_[i], slot.element).view).first.texture == &texture) return true;
    }
  }
  return false;
}

void Encoder::prepare_draw(const HalyardCommand& command, const HalyardDraw& draw) {
  const DrawState state{*abi::Items<const HalyardRenderState*>(graphics_.states)[draw.state],
                        abi::Items<HalyardDrawSettings>(graphics_.settings)[draw.settings]};
  if (const StateParts parts = parts_between(drawn_ ? &drawn_->state : nullptr, state)) {
    recording_.add([state, parts](Context& context) { set_state(context, state, parts); });
    counters_.state_updates += std::popcount(parts);
  }

  // There is no first instance, so buffers start further on, and shaders add it to their index.
  const HalyardVertexInput& input = state.pipeline.vertex_input;
  const bool same_buffers = drawn_ && (command.changes & HALYARD_CHANGES_VERTICES) == 0 &&
                            drawn_->first_instance == draw.first_instance &&
                            std::memcmp(drawn_->state.pipeline.vertex_input.buffers, input.buffers,
                                        sizeof(input.buffers)) == 0 &&
                            drawn_->state.pipeline.vertex_input.buffer_count == input.buffer_count;
  for (GLuint i = 0; i < draw.vertices.count && !same_buffers; ++i) {
    BufferRange buffer = range(draw.vertices.first + i);
    const GLsizei stride = input.buffers[i].stride;
    if (input.buffers[i].per_instance != 0) buffer.offset += GLintptr{draw.first_instance} * stride;
    recording_.add([i, buffer, stride](Context& context) {
      context.gl.BindVertexBuffer(i, buffer.buffer, buffer.offset, stride);
    });
  }
  const GLint location = bound_.program->first_instance_location;
  if (location >= 0 && bound_.first_instance != draw.first_instance) {
    recording_.add([location, first = static_cast<GLint>(draw.first_instance)](Context& context) {
      context.gl.Uniform1i(location, first);
    });
    bound_.first_instance = draw.first_instance;
  }
  drawn_ = {state, draw.first_instance};
}

void Encoder::draw(const HalyardCommand& command) {
  HalyardDraw it = abi::Items<HalyardDraw>(graphics_.draws)[command.detail];
  const bool is_indirect = it.indirect != HALYARD_NO_INDEX;
  if (is_indirect) it.first_instance = 0;
  bind(command);
  prepare_draw(command, it);
  const auto* state = abi::Items<const HalyardRenderState*>(graphics_.states)[it.state];
  const DrawCall call{kTopologies[state->topology], it,
                      it.indices != HALYARD_NO_INDEX ? range(it.indices) : BufferRange{},
                      is_indirect ? range(it.indirect) : BufferRange{}};
  if (is_indirect) {
    recording_.add([call](Context& context) { draw_indirectly(context, call); });
  } else {
    recording_.add([call](Context& context) { draw_directly(context.gl, call); });
  }
  ++counters_.draws;
}

}  // namespace halyard::gles
