#pragma once

#include <node_api.h>

#include <cstddef>

namespace halyard::node {

/// An ArrayBuffer of zeros that postMessage cannot take away, as Node treats external memory so.
napi_value allocate(napi_env env, std::size_t size);

/// Detaches one of those, and frees its memory without waiting for its finalizer.
void detach(napi_env env, napi_value buffer);

}  // namespace halyard::node
