#include "compiler/wgsl/wgsl.hpp"

#include <array>
#include <exception>
#include <ranges>
#include <utility>
#include <vector>

#include "compiler/failure.hpp"
#include "compiler/wgsl/naga.hpp"
#include "compiler/wgsl/sample_mask.hpp"
#include "compiler/wgsl/stray_writes.hpp"
#include "compiler/wgsl/trim.hpp"
#include "compiler/wgsl/workgroup_types.hpp"

namespace halyard::compiler::wgsl {
namespace {

naga::Text text_for_naga(std::string_view text) { return {text.data(), text.size()}; }

/// The position comes first, where editors look for it, and the line itself last.
Error error_of(const naga::Error& error, const std::filesystem::path& path, std::string_view text) {
  constexpr std::array kCodes{ErrorCode::invalid_shader, ErrorCode::not_found,
                              ErrorCode::invalid_argument, ErrorCode::unsupported};
  const ErrorCode code = kCodes[std::to_underlying(error.kind)];
  const std::string_view message(error.message.data, error.message.size);
  if (error.line == 0) return {code, fmt::format("{}: {}", path.string(), message)};
  auto lines = text | std::views::split('\n') | std::views::drop(error.line - 1);
  const std::string_view line =
      lines.begin() != lines.end() ? std::string_view(*lines.begin()) : "";
  return {code, fmt::format("{}:{}:{}: {}\n  {} | {}", path.string(), error.line, error.column,
                            message, error.line, line.substr(0, line.find('\r')))};
}

Result<spirv::Words> run_naga(const std::filesystem::path& path, std::string_view text,
                              const WgslOptions& options) {
  std::vector<naga::Override> overrides;
  overrides.reserve(options.overrides.size());
  for (const Override& each : options.overrides) {
    overrides.push_back({text_for_naga(each.name), each.value});
  }
  Result<spirv::Words> result;
  std::exception_ptr thrown;  // It cannot pass through Rust.
  auto keep = [&](std::span<const std::uint32_t> words, const naga::Error* error) noexcept {
    try {
      result = error != nullptr ? Result<spirv::Words>(std::unexpect, error_of(*error, path, text))
                                : spirv::Words(words.begin(), words.end());
    } catch (...) {
      thrown = std::current_exception();
    }
  };
  const naga::Desc desc{text_for_naga(text), overrides.data(), overrides.size(),
                        options.bounds_checks, options.zero_workgroup_memory};
  naga::halyard_naga_compile(
      &desc,
      [](void* context, const std::uint32_t* words, std::size_t count, const naga::Error* error) {
        (*static_cast<decltype(keep)*>(context))({words, count}, error);
      },
      &keep);
  if (thrown) std::rethrow_exception(thrown);
  return result;
}

/// naga's output is well formed, but is not valid for Vulkan until this is done.
Result<spirv::Binary> made_valid(const spirv::Binary& output) {
  const spirv::Module module(output);
  spirv::Editor editor(module);
  remove_workgroup_layouts(editor);
  remove_idle_capabilities(editor);
  make_sample_masks_arrays(editor);
  return editor.finish();
}

Result<spirv::Binary> without_stray_writes(const spirv::Binary& clamped) {
  const spirv::Module module(clamped);
  spirv::Editor editor(module);
  return drop_stray_writes(editor) ? editor.finish() : clamped;
}

}  // namespace

Result<spirv::Words> compile(const std::filesystem::path& path, std::string_view text,
                             const WgslOptions& options) {
  auto words = run_naga(path, text, options);
  if (!words) return words;
  auto binary = made_valid({.words = std::move(*words)});
  if (binary && options.bounds_checks) binary = without_stray_writes(*binary);
  if (!binary) return in_file(path, binary.error());
  return std::move(binary->words);
}

}  // namespace halyard::compiler::wgsl
