#include "runtime/timing/kernel_names.hpp"

#include <xxhash.h>

namespace halyard::detail {

std::string KernelNames::of(std::string_view name, const Recipe& recipe) {
  const Recipe::Shader& shader = recipe.shaders.front();
  const Code& code = shader.module->code();
  std::uint64_t hash =
      XXH3_64bits_withSeed(code.words.data(), code.size, recipe.group.subgroup_size);
  hash = XXH3_64bits_withSeed(shader.symbol.data(), shader.symbol.size(), hash);
  hash =
      XXH3_64bits_withSeed(shader.constants.data(), std::span(shader.constants).size_bytes(), hash);

  const std::scoped_lock lock(mutex_);
  auto& known = numbers_[std::string(name)];
  const std::size_t number = known.try_emplace(hash, known.size() + 1).first->second;
  return number == 1 ? std::string(name) : join({name, " ", number});
}

}  // namespace halyard::detail
