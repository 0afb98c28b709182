#include "compiler/spirv/variants.hpp"

#include <utility>

#include "compiler/spirv/reflect.hpp"

namespace halyard::compiler::spirv {

Result<std::vector<EntryPoint>> derive_entry_points(Binary binary, std::deque<Binary>& storage) {
  return reflect(Module(storage.emplace_back(std::move(binary))));
}

}  // namespace halyard::compiler::spirv
