#pragma once

#include "buffer.hpp"
#include "context.hpp"

/// The queries among a plan's commands. OpenGL ES cannot write a result to a buffer itself, so the
/// context's thread waits for each result and then uploads it.
namespace halyard::gles {

/// `index` counts the queries of a pass.
void begin_occlusion_query(Context& context, std::size_t index);
void write_occlusion_result(Context& context, std::size_t index, const BufferRange& to);
void write_timestamp(Context& context, const BufferRange& to);

}  // namespace halyard::gles
