#pragma once

#include <node_api.h>

namespace halyard::node {

/// What JavaScript needs to know of webgpu.h, as numbers by name, each without its prefix:
/// `functions` has indices, `constants` the values of enums, and `layout` the size of each struct
/// ("Limits") and the offset of each member ("Limits.maxBindGroups").
void describe_header(napi_env env, napi_value exports);

}  // namespace halyard::node
