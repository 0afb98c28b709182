#pragma once

#include "runtime/graph/graph.hpp"

/// Checks one command and appends it to a graph's Work.
namespace halyard::detail {

Result<> add_dispatch(GraphState& graph, const Kernel& kernel, const DispatchDesc& desc);
Result<> add_copy(GraphState& graph, const Range& from, const Range& to);
Result<> add_fill(GraphState& graph, const Range& range, std::uint32_t value);

/// `kind` says which way it goes.
Result<> add_texel_copy(GraphState& graph, std::uint32_t kind, const Range& range,
                        const TextureView& view, const TexelCopyDesc& desc);
Result<> add_texture_copy(GraphState& graph, const TextureView& from, const TextureView& to,
                          const TextureCopyDesc& desc);
/// Adds a command for each step, all with this label.
Result<> add_mipmaps(GraphState& graph, const TextureView& view, std::string_view label);
Result<> add_clear(GraphState& graph, const Texture& texture);

Result<> add_begin_pass(GraphState& graph, const PassDesc& desc);
/// `indirect` may be null.
Result<> add_draw(GraphState& graph, const RenderPipeline& pipeline, const DrawDesc& desc,
                  const IndirectDesc* indirect);
Result<> add_end_pass(GraphState& graph);

Result<> add_timestamp(GraphState& graph, const Range& result);
Result<> add_begin_occlusion_query(GraphState& graph, const Range& result, bool precise);
Result<> add_end_occlusion_query(GraphState& graph);
/// As a pass with these uses ends: its last query has ended, and no result shares its bytes.
Result<> check_occlusion_queries(GraphState& graph, std::span<const plan::Use> uses);

}  // namespace halyard::detail
