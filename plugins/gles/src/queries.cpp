#include "queries.hpp"

#include "transfers.hpp"

namespace halyard::gles {

void begin_occlusion_query(Context& context, std::size_t index) {
  const Gl& gl = context.gl;
  if (index == context.occlusion_queries.size()) {
    context.occlusion_queries.emplace_back(gl.GenQueries, gl.DeleteQueries);
  }
  gl.BeginQuery(GL_ANY_SAMPLES_PASSED, context.occlusion_queries[index]);
}

void write_occlusion_result(Context& context, std::size_t index, const BufferRange& to) {
  GLuint passed = 0;
  context.gl.GetQueryObjectuiv(context.occlusion_queries[index], GL_QUERY_RESULT, &passed);
  const std::uint64_t result = passed;
  write_bytes(context, &result, to);
}

void write_timestamp(Context& context, const BufferRange& to) {
  const Gl& gl = context.gl;
  if (!context.timestamp_query) context.timestamp_query.emplace(gl.GenQueries, gl.DeleteQueries);
  gl.QueryCounter(*context.timestamp_query, GL_TIMESTAMP_EXT);
  GLuint64 ticks = 0;
  gl.GetQueryObjectui64v(*context.timestamp_query, GL_QUERY_RESULT, &ticks);
  write_bytes(context, &ticks, to);
}

}  // namespace halyard::gles
