#include "job/file/packed_shader.hpp"

#include <algorithm>
#include <array>
#include <iterator>
#include <utility>

#include "job/input/failure.hpp"

namespace halyard::jobs {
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
  if (packed.cache_error) shader.cache_error = packed.cache_error;
  std::ranges::move(packed.warnings, std::back_inserter(shader.warnings));
  shader.sources += std::ranges::count_if(desc.sources, needs_compiling);
  shader.cache_hits += packed.cache_hits;
  std::ranges::move(packed.dependencies, std::back_inserter(shader.dependencies));
  return std::move(packed.bytes);
}

}  // namespace halyard::jobs
