#include "shader.hpp"

#include <algorithm>
#include <string>

#include "halyard/compiler.hpp"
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

Shader load_shader(std::string_view name) {
  const std::string file = std::string(name) + ".comp";
  const compiler::Source source{.path = file, .contents = std::string(embedded_text(file))};
  return {.bundle = must(Bundle::from_bytes(must(compiler::pack({.sources = {source}})).bytes)),
          .wgsl = embedded_text(std::string(name) + ".wgsl")};
}

}  // namespace halyard::bench
