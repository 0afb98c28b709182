#include "commands/translate.hpp"

#include <algorithm>
#include <array>
#include <deque>

#include "commands/attachments.hpp"
#include "commands/indirect_draws.hpp"
#include "commands/texture_work.hpp"
#include "objects/pipeline.hpp"
#include "rules/limits.hpp"

namespace halyard::webgpu {
namespace {

const Texture& texture_behind(const Child& object) {
  if (object.kind == Kind::texture) return static_cast<const Texture&>(object);
  return *static_cast<const TextureView&>(object).texture;
}

/// Labels and debug groups are passed on only for a trace, as they are not compared otherwise.
class Translator {
 public:
  Translator(const Stream& stream, const Context& device, Helpers& helpers, Graph& graph)
      : stream_(&stream),
        labels_(stream),
        is_traced_(device.profiler),
        helpers_(helpers),
        graph_(graph) {}

  std::vector<FrameSlot> run() && {
    while (position_ < stream_->words().size()) position_ = stream_->visit_at(position_, *this);
    return std::move(frames_);
  }

  void operator()(const cmd::Attach& it) { colors_.push_back(it); }

  void operator()(const cmd::BeginRenderPass& it) {
    begin_pass(it.timestamps);
    begin_ = it;
    if (stream_->has_indirect_draws)
      records_ = check_indirect_draws(*stream_, position_, helpers_, graph_);
    pass_label_ = is_traced_ ? labels_.next() : "";
    begin_rendering(false);
    is_rendering_ = true;
    draw_ = {};
    scissor_.reset();
  }

  void operator()(const cmd::BeginComputePass& it) {
    begin_pass(it.timestamps);
    const std::string_view label = is_traced_ ? labels_.next() : "";
    has_pass_scope_ = !label.empty();
    if (has_pass_scope_) graph_.begin_scope(label);
  }

  void operator()(cmd::EndPass) {
    if (std::exchange(has_pass_scope_, false)) graph_.end_scope();
    if (is_rendering_) graph_.end_pass();
    write_timestamp(timestamps_.set, timestamps_.end);
    if (std::exchange(is_rendering_, false)) zero_what_was_discarded();
    colors_.clear();
  }

  void operator()(cmd::PushDebugGroup) {
    if (!is_traced_) return;
    const std::string_view label = labels_.next();
    graph_.begin_scope(label);
    if (is_rendering_) pass_scopes_.push_back(label);
  }

  void operator()(cmd::PopDebugGroup) {
    if (!is_traced_) return;
    graph_.end_scope();
    if (is_rendering_) pass_scopes_.pop_back();
  }

  void operator()(const cmd::SetPipeline& it) {
    pipeline_ = at(it.pipeline).content.get();
    is_stale_ = true;
  }

  void operator()(const cmd::SetBindGroup& it, Words offsets) {
    const bool has_any = it.group && !at(it.group).bound.empty();
    groups_[it.index] = has_any ? BoundGroup(at(it.group).native(), offsets) : BoundGroup();
    is_stale_ |= has_gaps_;
  }

  void operator()(const cmd::SetImmediates& it, Words data) {
    std::ranges::copy(data, immediates_.begin() + (it.offset / 4));
  }

  void operator()(const cmd::Dispatch& it) { dispatch({it.x, it.y, it.z}, {}); }

  void operator()(const cmd::DispatchIndirect& it) {
    dispatch({}, helpers_.checked_dispatch(graph_, at(it.buffer), it.offset));
  }

  void operator()(const cmd::SetVertexBuffer& it) {
    vertices_[it.slot] = it.range.buffer ? native(it.range) : Range();
    is_stale_ |= has_gaps_;
  }

  void operator()(const cmd::SetIndexBuffer& it) {
    (is_indexed_ ? draw_.indices : idle_indices_) = native(it.range);
    draw_.index_format = it.index_size == 2 ? IndexFormat::uint16 : IndexFormat::uint32;
  }

  void operator()(const cmd::Draw& it) {
    use_indices(false);
    draw({it.count, it.instances, it.first, 0, it.first_instance});
  }

  void operator()(const cmd::DrawIndexed& it) {
    use_indices(true);
    draw(it);
  }

  void operator()(const cmd::DrawIndirect& it) {
    if (it.records == 0) return;
    use_indices(it.is_indexed != 0);
    refresh();
    DrawDesc desc = draw_;
    desc.count = desc.first = desc.first_instance = desc.base_vertex = 0;
    desc.instances = 1;
    desc.indirect = std::move(records_.front());
    desc.indirect_count = it.records;
    records_.pop_front();
    graph_.draw(
        pipeline_->native, desc,
        {.count = it.count_buffer ? native({it.count_buffer, it.count_offset, 4}) : Range()});
  }

  // Vulkan has no empty viewport, so an empty scissor stands in for it.
  void operator()(const cmd::SetViewport& it) {
    has_empty_viewport_ = it.width == 0 || it.height == 0;
    if (!has_empty_viewport_)
      draw_.viewport = {it.x, it.y, it.width, it.height, it.min_depth, it.max_depth};
    draw_.scissor = has_empty_viewport_ ? Scissor{} : scissor_;
  }

  void operator()(const cmd::SetScissor& it) {
    scissor_ = {it.x, it.y, it.width, it.height};
    if (!has_empty_viewport_) draw_.scissor = scissor_;
  }

  void operator()(const cmd::SetBlendConstant& it) { draw_.blend_constant = it.color; }

  void operator()(const cmd::SetStencilReference& it) {
    draw_.stencil_reference = static_cast<std::uint8_t>(it.reference);
  }

  void operator()(const cmd::BeginOcclusionQuery& it) {
    in_query_ = true;
    graph_.begin_occlusion_query(at(begin_.occlusion).results(it.index));
  }

  void operator()(cmd::EndOcclusionQuery) {
    graph_.end_occlusion_query();
    in_query_ = false;
    write_waiting_timestamps();
  }

  void operator()(const cmd::ExecuteBundle& it) {
    immediates_ = {};
    if (!it.bundle) return;
    const Stream* const outer = std::exchange(stream_, at(it.bundle).stream.get());
    const LabelReader outer_labels = std::exchange(labels_, LabelReader(*stream_));
    for (std::size_t position = 0; position < stream_->words().size();)
      position = stream_->visit_at(position, *this);
    stream_ = outer;
    labels_ = outer_labels;
    immediates_ = {};
  }

  void operator()(const cmd::CopyBuffer& it) {
    graph_.copy(native(it.source), native({it.destination, it.offset, it.source.size}));
  }

  void operator()(const cmd::CopyLinear& it) {
    if (is_empty(it.size)) return;
    const CopiedRegion region =
        copied_region(at(it.texture.texture).info, it.texture.at, it.size, it.layout());
    const Range bytes = native({it.buffer, it.offset, region.bytes});
    const halyard::TextureView texels = whole(it.texture.texture.index).view(region.view);
    if (it.to_texture != 0) return graph_.copy(bytes, texels, region.texels);
    graph_.copy(texels, bytes, region.texels);
  }

  void operator()(const cmd::CopyTexture& it) {
    if (is_empty(it.size)) return;
    const auto& [source, destination] = std::tie(it.source, it.destination);
    copy_texture(graph_, {whole(source.texture.index), at(source.texture).info, source.at},
                 {whole(destination.texture.index), at(destination.texture).info, destination.at},
                 it.size);
  }

  void operator()(const cmd::ClearBuffer& it) { graph_.fill(native(it.range), 0); }

  void operator()(const cmd::ClearTexture& it) {
    const TextureInfo& info = at(it.texture).info;
    zero_texture(graph_, whole(it.texture.index), info, check_part(info, it.range));
  }

  void operator()(const cmd::WriteTimestamp& it) {
    if (!is_rendering_) return write_timestamp(it.set, it.index);
    waiting_timestamps_.push_back(it);
    write_waiting_timestamps();
  }

  void operator()(const cmd::ResolveQuerySet& it) {
    if (it.count == 0) return;
    const QuerySet& set = at(it.set);
    const Range results = set.type == WGPUQueryType_Timestamp
                              ? helpers_.in_nanoseconds(graph_, set, it.first, it.count)
                              : set.results(it.first, it.count);
    graph_.copy(results, native({it.destination, it.offset, results.size()}));
  }

 private:
  template <class T>
  const T& at(cmd::Id<T> id) const {
    return (*stream_)[id];
  }

  Range native(const cmd::BufferRange& range) const {
    const Buffer& buffer = at(range.buffer);
    return range.size == buffer.size ? buffer.native
                                     : buffer.native.slice(range.offset, range.size);
  }
  halyard::TextureView native(cmd::Id<TextureView> view) {
    return whole(view.index).view(at(view).native_part());
  }

  /// All of the texture that an object is, or is a view of.
  halyard::TextureView whole(std::uint32_t object) {
    const auto objects = stream_->objects();
    const Texture& texture = texture_behind(*objects[object]);
    if (texture.owner != Texture::Owner::swapchain) return texture.native;
    for (const FrameSlot& frame : frames_) {
      if (&texture_behind(*objects[frame.object]) == &texture) return frame.slot;
    }
    return frames_.emplace_back(graph_.texture_slot("surface", texture.native.shape()), object)
        .slot;
  }

  void begin_pass(const cmd::Timestamps& timestamps) {
    timestamps_ = timestamps;
    write_timestamp(timestamps.set, timestamps.begin);
    groups_ = {};
    immediates_ = {};
    is_indexed_ = has_empty_viewport_ = false;
  }

  /// If it `resumes` the pass after a timestamp, nothing is cleared.
  void begin_rendering(bool resumes) {
    const bool may_be_cut = stream_->has_timestamps_in_passes;
    std::vector<ColorAttachment> colors(colors_.size());
    for (std::size_t index = 0; index < colors.size(); ++index) {
      cmd::Attach each = colors_[index];
      if (!each.view) continue;
      if (resumes) each.load = WGPULoadOp_Load;
      if (may_be_cut) each.store = WGPUStoreOp_Store;
      colors[index] = color_ops(each, at(each.view).info.format);
      colors[index].view = native(each.view);
      if (each.resolve) colors[index].resolve = native(each.resolve);
    }
    PassDesc pass{.label = pass_label_, .color = colors};
    if (cmd::BeginRenderPass it = begin_; it.depth_stencil) {
      if (resumes) it.depth.load = it.stencil.load = WGPULoadOp_Load;
      if (may_be_cut) it.depth.store = it.stencil.store = WGPUStoreOp_Store;
      pass.depth_stencil = depth_stencil_ops(it, at(it.depth_stencil).info.format);
      pass.depth_stencil.view = native(it.depth_stencil);
    }
    graph_.begin_pass(pass);
  }

  /// A Graph has no timestamps inside a render pass, so the pass is cut in two. That cannot be done
  /// during an occlusion query, whose end they wait for.
  void write_waiting_timestamps() {
    if (in_query_ || waiting_timestamps_.empty()) return;
    for (std::size_t each = 0; each < pass_scopes_.size(); ++each) graph_.end_scope();
    graph_.end_pass();
    for (const auto& [set, index] : std::exchange(waiting_timestamps_, {}))
      write_timestamp(set, index);
    begin_rendering(true);
    for (const std::string_view label : pass_scopes_) graph_.begin_scope(label);
  }

  void write_timestamp(cmd::Id<QuerySet> set, std::uint32_t index) {
    if (set && index != WGPU_QUERY_SET_INDEX_UNDEFINED)
      graph_.write_timestamp(at(set).results(index));
  }

  /// WebGPU has discarded contents read as zero. Nothing can read a transient attachment.
  void zero_what_was_discarded() {
    const auto zero = [&](cmd::Id<TextureView> id, Aspect aspect, std::uint32_t slice) {
      const TextureView& view = at(id);
      if (is_transient(view.info.usage)) return;
      Part part = view.info.part;
      part.aspect = aspect;
      zero_texture(graph_, whole(id.index), view.texture->info, part, slice);
    };
    for (const cmd::Attach& it : colors_) {
      if (it.view && it.store == WGPUStoreOp_Discard) zero(it.view, Aspect::all, it.slice);
    }
    if (!begin_.depth_stencil) return;
    const DepthStencilAttachment ops =
        depth_stencil_ops(begin_, at(begin_.depth_stencil).info.format);
    const bool depth = ops.store == Store::discard;
    const bool stencil = ops.stencil_store == Store::discard;
    if (depth && stencil) return zero(begin_.depth_stencil, Aspect::all, kAll);
    if (depth || stencil) zero(begin_.depth_stencil, depth ? Aspect::depth : Aspect::stencil, kAll);
  }

  /// Points `draw_` at the bind groups, vertex buffers and immediate data that the pipeline takes.
  /// They are borrowed in place, unless it leaves gaps among them.
  void refresh() {
    if (!std::exchange(is_stale_, false)) return;
    const LayoutList& layouts = pipeline_->groups;
    const std::vector<VertexNeed>& needs = pipeline_->render.vertices;
    has_gaps_ = std::ranges::any_of(layouts, [](const auto& it) { return it->slots.empty(); }) ||
                std::ranges::count(needs, 0U, &VertexNeed::reach) != 0;
    draw_.push = bytes_of(immediates_).first(pipeline_->push_size);
    draw_.bind_groups = std::span(groups_).first(layouts.size());
    draw_.vertices = std::span(vertices_).first(needs.size());
    if (!has_gaps_) return;
    taken_groups_.clear();
    for (std::size_t index = 0; index < layouts.size(); ++index) {
      taken_groups_.push_back(layouts[index]->slots.empty() ? BoundGroup() : groups_[index]);
    }
    taken_vertices_.clear();
    for (std::size_t slot = 0; slot < needs.size(); ++slot) {
      if (needs[slot].reach != 0) taken_vertices_.push_back(vertices_[slot]);
    }
    draw_.bind_groups = taken_groups_;
    draw_.vertices = taken_vertices_;
  }

  void use_indices(bool is_indexed) {
    if (std::exchange(is_indexed_, is_indexed) == is_indexed) return;
    (is_indexed ? draw_.indices : idle_indices_) =
        std::exchange(is_indexed ? idle_indices_ : draw_.indices, {});
  }

  void draw(const cmd::DrawIndexed& it) {
    if (it.count == 0 || it.instances == 0) return;
    refresh();
    draw_.count = it.count;
    draw_.instances = it.instances;
    draw_.first = it.first;
    draw_.base_vertex = it.base_vertex;
    draw_.first_instance = it.first_instance;
    graph_.draw(pipeline_->native, draw_);
  }

  void dispatch(Groups groups, Range indirect) {
    refresh();
    graph_.dispatch(pipeline_->kernel, {.groups = groups,
                                        .indirect = std::move(indirect),
                                        .push = draw_.push,
                                        .bind_groups = draw_.bind_groups});
  }

  const Stream* stream_;  ///< A bundle's, while it runs.
  std::size_t position_ = 0;
  LabelReader labels_;
  const bool is_traced_;
  Helpers& helpers_;
  Graph& graph_;
  std::vector<FrameSlot> frames_;

  cmd::Timestamps timestamps_;
  bool has_pass_scope_ = false;
  bool is_rendering_ = false;
  std::vector<cmd::Attach> colors_;
  cmd::BeginRenderPass begin_;
  std::string_view pass_label_;
  std::vector<std::string_view> pass_scopes_;  ///< The debug groups that are open within it.
  bool in_query_ = false;
  std::vector<cmd::WriteTimestamp> waiting_timestamps_;
  std::deque<Range> records_;  ///< For the pass's remaining indirect draws.

  const PipelineContent* pipeline_ = nullptr;
  std::array<BoundGroup, kMaxBindGroups> groups_;
  std::array<Range, kMaxVertexBuffers> vertices_;
  std::array<std::uint32_t, kMaxImmediateSize / 4> immediates_{};
  std::vector<BoundGroup> taken_groups_;
  std::vector<Range> taken_vertices_;
  bool is_stale_ = false;
  bool has_gaps_ = false;
  DrawDesc draw_;
  bool is_indexed_ = false;
  Range idle_indices_;  ///< The index buffer, while draws are not indexed.
  std::optional<Scissor> scissor_;
  bool has_empty_viewport_ = false;
};

}  // namespace

std::vector<FrameSlot> translate(const Stream& stream, const Context& device, Helpers& helpers,
                                 Graph& graph) {
  return Translator(stream, device, helpers, graph).run();
}

std::vector<SlotBinding> bind_frames(std::span<const FrameSlot> slots, const Stream& stream) {
  std::vector<SlotBinding> bindings;
  bindings.reserve(slots.size());
  for (const FrameSlot& it : slots)
    bindings.emplace_back(it.slot, texture_behind(*stream.objects()[it.object]).native);
  return bindings;
}

}  // namespace halyard::webgpu
