#include "shader.hpp"

#include <algorithm>
#include <string>

#include "must.hpp"

namespace halyard::bench {
namespace {

struct EmbeddedShader {
  std::string_view file;
  std::string_view text;
};

constexpr EmbeddedShader kEmbeddedShaders[] = {
#include "shaders.inc"
};

}  // namespace

std::string_view embedded_text(std::string_view file) {
  const auto* found = std::ranges::find(kEmbeddedShaders, file, &EmbeddedShader::file);
  return found == std::end(kEmbeddedShaders) ? std::string_view() : found->text;
}

Bundle pack_embedded(std::initializer_list<std::string> files,
                     std::vector<compiler::Define> defines) {
  compiler::PackDesc desc{.defines = std::move(defines)};
  for (const std::string& file : files) {
    desc.sources.push_back({.path = file, .contents = std::string(embedded_text(file))});
  }
  return must(Bundle::from_bytes(must(compiler::pack(desc)).bytes));
}

Shader load_shader(std::string_view name) {
  return {.bundle = pack_embedded({std::string(name) + ".comp"}),
          .wgsl = embedded_text(std::string(name) + ".wgsl")};
}

}  // namespace halyard::bench
