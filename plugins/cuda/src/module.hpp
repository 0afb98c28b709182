#pragma once

#include "halyard/backend.h"
#include "owner.hpp"

namespace halyard::cuda {

/// Code in the current context. Loading PTX compiles it.
class Module {
 public:
  Module(const Context& context, const HalyardModuleDesc& desc);
  /// An image that holds its own size, or ends in a NUL.
  Module(const Context& context, const void* image);

  CUfunction function(const char* symbol) const;

 private:
  const Functions& cu_;
  Owner<CUmodule> handle_;
};

}  // namespace halyard::cuda
