#pragma once

#include "halyard/render_pipeline.hpp"

/// Builds push constant blocks and uniform blocks from values given by name.
namespace halyard {

/// The value of one member of a block: `{"scale", {2}}` or `{"offset", {1, 2, 3}}`.
struct PushValue {
  std::string_view name{};        ///< As in PushMember::name.
  std::vector<Scalar> scalars{};  ///< Every component or element. A matrix goes column by column.
};

/// Builds the bytes for DispatchDesc::push from values given by name, with the shader's own types
/// and offsets. Every member needs exactly one value. A wrong name or count is
/// ErrorCode::binding_mismatch, and a number that does not fit is ErrorCode::invalid_argument.
HALYARD_API Result<std::vector<std::byte>> push_constants(const Kernel& kernel,
                                                          const std::vector<PushValue>& values);

/// The same for DrawDesc::push. A value goes to every stage that has a member of that name. The
/// stages share one block, so members that overlap must be given the same bytes.
HALYARD_API Result<std::vector<std::byte>> push_constants(const RenderPipeline& pipeline,
                                                          const std::vector<PushValue>& values);

/// The same for the contents of a buffer, from BindingInfo::members. The size is a multiple of 16.
HALYARD_API Result<std::vector<std::byte>> uniform_block(const BindingInfo& binding,
                                                         const std::vector<PushValue>& values);

/// Converts `scalars` to the type of `member`, and stores them at its offsets in `block`. Use it to
/// update one member, or for a shader whose names were stripped. It fails as push_constants does,
/// or with ErrorCode::out_of_range if `block` is too small, and may then have stored some scalars.
HALYARD_API Result<> set_push_constant(std::span<std::byte> block, const PushMember& member,
                                       std::span<const Scalar> scalars);

}  // namespace halyard
