#include "commands/validate.hpp"

#include <set>
#include <utility>
#include <vector>

#include "commands/attachments.hpp"
#include "commands/bound_state.hpp"
#include "objects/buffer.hpp"

namespace halyard::webgpu {
namespace {

/// The encoders have made sure that each command is in the right kind of pass.
class Validator {
 public:
  Validator(const Stream& stream, const Caps& caps)
      : stream_(stream),
        caps_(caps),
        state_(caps),
        labels_(stream),
        noted_in_(stream.objects().size()) {}

  void run() {
    std::size_t position = 0;
    try {
      for (; position < stream_.words().size(); ++index_)
        position = stream_.visit_at(position, *this);
    } catch (Failure& failure) {
      const std::string pass = pass_label_.empty() ? "" : fmt::format(" in pass '{}'", pass_label_);
      failure.message = fmt::format("{} (command {}){}: {}", stream_.name_at(position), index_,
                                    pass, failure.message);
      throw;
    }
    require(groups_ == 0, "{} debug groups have not been popped", groups_);
  }

  void run(RenderBundle& bundle) {
    targets_ = {bundle.targets};
    begin_pass(Pass::render);
    run();
    scope_.check();
    bundle.uses = std::move(scope_);
    bundle.draws = draws_;
  }

  void operator()(const cmd::Attach& it) { colors_.push_back(it); }

  void operator()(const cmd::BeginRenderPass& it) {
    pass_label_ = labels_.next();
    begin_pass(Pass::render);
    begin_ = it;
    targets_ = check_attachments(stream_, colors_, it, caps_, scope_);
    colors_.clear();
    check(it.timestamps);
    require(!it.occlusion || stream_[it.occlusion].type == WGPUQueryType_Occlusion,
            "occlusionQuerySet is not for occlusion queries");
  }

  void operator()(const cmd::BeginComputePass& it) {
    pass_label_ = labels_.next();
    begin_pass(Pass::compute);
    check(it.timestamps);
  }

  void operator()(cmd::EndPass) {
    require(groups_ == outer_groups_, "a debug group of the pass has not been popped");
    if (pass_ == Pass::render) {
      require(!in_query_, "an occlusion query has not ended");
      require_limit("the number of draws", draws_, "maxDrawCount", begin_.max_draws);
      scope_.check();
    }
    outer_groups_ = 0;
    pass_label_ = {};
  }

  void operator()(cmd::PushDebugGroup) {
    labels_.next();
    ++groups_;
  }

  void operator()(cmd::PopDebugGroup) {
    require(groups_-- > outer_groups_, "this encoder has no debug group to pop");
  }

  void operator()(const cmd::SetPipeline& it) {
    const Pipeline& pipeline = stream_[it.pipeline];
    state_.set_pipeline(pipeline);
    if (!is_new_to_pass(it.pipeline)) return;
    const RenderState& state = pipeline.content->render;
    check_targets(pipeline,
                  {state.targets, !state.native.depth_stencil.write, !state.writes_stencil});
  }

  void operator()(const cmd::SetBindGroup& it, Words offsets) {
    state_.set_group(it.index, it.group ? &stream_[it.group] : nullptr, offsets);
    if (is_new_to_pass(it.group)) scope_.add(stream_[it.group]);
  }

  void operator()(const cmd::SetImmediates& it, Words data) {
    state_.set_immediates(it.offset, data.size());
  }

  void operator()(const cmd::Dispatch& it) {
    require_limit("a workgroup count", std::max({it.x, it.y, it.z}),
                  "maxComputeWorkgroupsPerDimension",
                  caps_.limits.maxComputeWorkgroupsPerDimension);
    check_dispatch();
  }

  void operator()(const cmd::DispatchIndirect& it) {
    check_indirect(it.buffer, it.offset, cmd::DispatchIndirect::kRecordSize);
    scope_.add(stream_[it.buffer], UsageScope::Usage::read);
    check_dispatch();
  }

  void operator()(const cmd::SetVertexBuffer& it) {
    const auto& [buffer, offset, size] = it.range;
    state_.set_vertices(it.slot, buffer ? &stream_[buffer] : nullptr, offset, size);
    note_read(buffer);
  }

  void operator()(const cmd::SetIndexBuffer& it) {
    state_.set_indices(stream_[it.range.buffer], it.index_size, it.range.offset, it.range.size);
    note_read(it.range.buffer);
  }

  void operator()(const cmd::Draw& it) {
    state_.check_draw(std::uint64_t{it.first} + it.count,
                      std::uint64_t{it.first_instance} + it.instances);
    ++draws_;
  }

  void operator()(const cmd::DrawIndexed& it) {
    state_.check_draw(0, std::uint64_t{it.first_instance} + it.instances);
    state_.check_indices(std::uint64_t{it.first} + it.count);
    ++draws_;
  }

  void operator()(const cmd::DrawIndirect& it) {
    state_.check_draw(0, 0);
    if (it.is_indexed != 0) state_.check_indices(0);
    check_indirect(it.buffer, it.offset, it.size());
    if (it.count_buffer) {
      caps_.features.require(WGPUNativeFeature_MultiDrawIndirectCount, "a count in a buffer");
      check_indirect(it.count_buffer, it.count_offset, 4);
    }
    note_read(it.buffer);
    note_read(it.count_buffer);
    draws_ += it.records;
  }

  void operator()(const cmd::SetViewport& it) const {
    const auto most = static_cast<float>(caps_.limits.maxTextureDimension2D);
    const auto is_within = [&](float start, float size) {
      return size >= 0 && size <= most && start >= -2 * most && start + size <= (2 * most) - 1;
    };
    require(is_within(it.x, it.width) && is_within(it.y, it.height),
            "{}x{} at ({}, {}) is outside the range that a maxTextureDimension2D of {} allows",
            it.width, it.height, it.x, it.y, most);
    require(it.min_depth >= 0 && it.min_depth <= it.max_depth && it.max_depth <= 1,
            "minDepth is {} and maxDepth is {}, but 0 <= min <= max <= 1 must hold", it.min_depth,
            it.max_depth);
  }

  void operator()(const cmd::SetScissor& it) const {
    require(fits(it.x, it.width, targets_.width) && fits(it.y, it.height, targets_.height),
            "{}x{} at ({}, {}) is not within the attachments, which are {}x{}", it.width, it.height,
            it.x, it.y, targets_.width, targets_.height);
  }

  void operator()(const cmd::SetBlendConstant&) const {}
  void operator()(const cmd::SetStencilReference&) const {}

  void operator()(const cmd::BeginOcclusionQuery& it) {
    require(static_cast<bool>(begin_.occlusion), "the pass has no occlusionQuerySet");
    stream_[begin_.occlusion].require_query(WGPUQueryType_Occlusion, it.index);
    require(!std::exchange(in_query_, true), "another occlusion query has not ended");
    require(queries_.insert(it.index).second, "this pass has used query {} already", it.index);
  }

  void operator()(cmd::EndOcclusionQuery) {
    require(std::exchange(in_query_, false), "no occlusion query has begun");
  }

  void operator()(const cmd::ExecuteBundle& it) {
    state_.reset();
    if (!it.bundle) return;
    const RenderBundle& bundle = stream_[it.bundle];
    draws_ += bundle.draws;
    if (!is_new_to_pass(it.bundle)) return;
    check_targets(bundle, bundle.targets);
    scope_.add(bundle.uses);
  }

  void operator()(const cmd::CopyBuffer& it) const {
    check_words(it.source, WGPUBufferUsage_CopySrc);
    check_words({it.destination, it.offset, it.source.size}, WGPUBufferUsage_CopyDst);
    require(it.source.buffer.index != it.destination.index,
            "{} is both the source and the destination", stream_[it.destination]);
  }

  void operator()(const cmd::CopyLinear& it) const {
    const Buffer& buffer = stream_[it.buffer];
    const Texture& texture = stream_[it.texture.texture];
    const bool uploads = it.to_texture != 0;
    buffer.require_usage(uploads ? WGPUBufferUsage_CopySrc : WGPUBufferUsage_CopyDst);
    within(uploads ? "to" : "from", texture, [&] {
      check_linear_copy(texture.info, uploads ? CopyEnd::destination : CopyEnd::source,
                        it.texture.at, it.size, it.layout(), buffer.size, true);
    });
  }

  void operator()(const cmd::CopyTexture& it) const {
    const Texture& source = stream_[it.source.texture];
    const Texture& destination = stream_[it.destination.texture];
    within("from", source, [&] {
      check_texture_copy(source.info, it.source.at, destination.info, it.destination.at, it.size,
                         &source == &destination);
    });
  }

  void operator()(const cmd::ClearBuffer& it) const {
    check_words(it.range, WGPUBufferUsage_CopyDst);
  }

  void operator()(const cmd::ClearTexture& it) const {
    caps_.features.require(WGPUNativeFeature_ClearTexture, "it");
    within("in", stream_[it.texture], [&] { check_part(stream_[it.texture].info, it.range); });
  }

  void operator()(const cmd::WriteTimestamp& it) const {
    stream_[it.set].require_query(WGPUQueryType_Timestamp, it.index);
  }

  void operator()(const cmd::ResolveQuerySet& it) const {
    const QuerySet& set = stream_[it.set];
    require(it.first < set.count && fits(it.first, it.count, set.count),
            "{} queries from index {} are not within {}, which has {}", it.count, it.first, set,
            set.count);
    require_multiple("the offset", it.offset, 256);
    check_words({it.destination, it.offset, it.count * QuerySet::kResultSize},
                WGPUBufferUsage_QueryResolve);
  }

 private:
  enum class Pass : std::uint8_t { compute, render };

  void begin_pass(Pass kind) {
    pass_ = kind;
    ++passes_;
    state_.reset();
    scope_.clear();
    queries_.clear();
    draws_ = 0;
    outer_groups_ = groups_;
  }

  /// True the first time that a render pass sees the object.
  template <class T>
  bool is_new_to_pass(cmd::Id<T> id) {
    return id && pass_ == Pass::render && std::exchange(noted_in_[id.index], passes_) != passes_;
  }

  void note_read(cmd::Id<Buffer> buffer) {
    if (is_new_to_pass(buffer)) scope_.add(stream_[buffer], UsageScope::Usage::read);
  }

  void check(const cmd::Timestamps& it) const {
    if (!it.set) return;
    require(it.begin != it.end,
            "timestampWrites needs at least one index, and the two must differ");
    for (const std::uint32_t index : {it.begin, it.end}) {
      if (index != WGPU_QUERY_SET_INDEX_UNDEFINED)
        stream_[it.set].require_query(WGPUQueryType_Timestamp, index);
    }
  }

  void check_targets(const Object& user, const DrawTargets& its) const {
    if (its.layout != targets_.layout) {
      fail("{} is for {}, and the pass has {}", user, its.layout.describe(),
           targets_.layout.describe());
    }
    require(its.depth_read_only || !targets_.depth_read_only,
            "{} may write depth, which is read-only here", user);
    require(its.stencil_read_only || !targets_.stencil_read_only,
            "{} may write stencil, which is read-only here", user);
  }

  void check_dispatch() {
    state_.check_dispatch(scope_);
    scope_.check();
    scope_.clear();
  }

  void check_indirect(cmd::Id<Buffer> buffer, std::uint64_t offset, std::uint64_t size) const {
    check_words({buffer, offset, size}, WGPUBufferUsage_Indirect);
  }

  void check_words(const cmd::BufferRange& range, WGPUBufferUsage usage) const {
    stream_[range.buffer].require_usage(usage);
    require_multiple("the offset", range.offset, 4);
    require_multiple("the size", range.size, 4);
    stream_[range.buffer].require_range(range.offset, range.size);
  }

  const Stream& stream_;
  const Caps& caps_;
  BoundState state_;
  UsageScope scope_;
  LabelReader labels_;
  std::size_t index_ = 0;
  std::uint32_t groups_ = 0;        ///< Debug groups that are open.
  std::uint32_t outer_groups_ = 0;  ///< Those that were when the pass began.

  Pass pass_{};
  std::string_view pass_label_;
  std::uint32_t passes_ = 0;
  std::vector<std::uint32_t> noted_in_;  ///< For each object, the last pass that saw it.
  std::vector<cmd::Attach> colors_;
  cmd::BeginRenderPass begin_;
  PassTargets targets_;
  std::uint64_t draws_ = 0;
  std::set<std::uint32_t> queries_;
  bool in_query_ = false;
};

}  // namespace

void validate_commands(const Stream& stream, const Caps& caps) { Validator(stream, caps).run(); }

void validate_bundle(RenderBundle& bundle) {
  Validator(*bundle.stream, bundle.device->caps).run(bundle);
}

}  // namespace halyard::webgpu
