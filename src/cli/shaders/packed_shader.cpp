#include "cli/shaders/packed_shader.hpp"

#include <algorithm>
#include <array>
#include <iterator>
#include <utility>

#include "cli/console/failure.hpp"
#include "cli/console/terminal.hpp"

namespace halyard::cli {
namespace {

bool needs_compiling(const compiler::Source& source) {
  using enum compiler::Language;
  constexpr std::array kReady{bundle, shared_object, ptx, cubin};
  return std::ranges::count(kReady, compiler::language_of(source.path)) == 0;
}

}  // namespace

std::vector<std::byte> pack_counting(const compiler::PackDesc& desc, std::string_view place,
                                     PackedShader& shader) {
  auto packed = must(compiler::pack(desc), place);
  warn_of_cache_error(packed);
  shader.sources += std::ranges::count_if(desc.sources, needs_compiling);
  shader.cache_hits += packed.cache_hits;
  std::ranges::move(packed.dependencies, std::back_inserter(shader.dependencies));
  return std::move(packed.bytes);
}

void warn_of_cache_error(const compiler::Packed& packed) {
  static bool warned = false;
  if (packed.cache_error && !std::exchange(warned, true)) {
    complain("warning: " + packed.cache_error->message);
  }
}

}  // namespace halyard::cli
