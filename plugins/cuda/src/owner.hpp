#pragma once

#include <memory>
#include <type_traits>

#include "context.hpp"

namespace halyard::cuda {

template <class Handle>
struct Destroy {
  const Context* context = nullptr;
  const Function<CUresult(Handle)>* function = nullptr;

  void operator()(Handle handle) const { context->release(*function, handle); }
};

/// Owns an object of a context. Any thread may destroy it, whatever context is current there.
template <class Handle>
using Owner = std::unique_ptr<std::remove_pointer_t<Handle>, Destroy<Handle>>;

/// Makes an object in the current context, with a function whose first parameter receives it.
template <class Handle, class... Parameters>
Owner<Handle> create(const Context& context, const Function<CUresult(Handle*, Parameters...)>& make,
                     const Function<CUresult(Handle)>& destroy,
                     std::type_identity_t<Parameters>... arguments) {
  Handle handle = nullptr;
  make(&handle, arguments...);
  return {handle, {&context, &destroy}};
}

}  // namespace halyard::cuda
