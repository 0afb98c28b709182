#pragma once

#include <array>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

#include "halyard/compiler.hpp"

/// What a source's name says about it.
namespace halyard::compiler {

/// Of GLSL files, in the order of Stage.
inline constexpr auto kStageEndings =
    std::to_array<std::string_view>({".comp", ".vert", ".frag", ".task", ".mesh"});

/// Such as ".comp", in lower case however it is written.
std::string ending_of(const std::filesystem::path& path);

/// Nothing unless it is a GLSL file.
std::optional<Stage> stage_of(const std::filesystem::path& path);

/// Such as "geometry", for a GLSL file of a stage that Halyard lacks. Otherwise empty.
std::string_view unsupported_stage_of(const std::filesystem::path& path);

/// The name that a file gives to its `main`: its own, up to the first dot.
std::string base_name(const std::filesystem::path& path);

inline bool is_glsl(const std::filesystem::path& path) {
  return language_of(path) == Language::glsl;
}
inline bool is_wgsl(const std::filesystem::path& path) {
  return language_of(path) == Language::wgsl;
}
inline bool needs_slangc(const std::filesystem::path& path) {
  return language_of(path) == Language::hlsl || language_of(path) == Language::slang;
}

constexpr bool is_text(Language language) {
  using enum Language;
  return language == glsl || language == wgsl || language == hlsl || language == slang ||
         language == cpp || language == cuda || language == ptx;
}

}  // namespace halyard::compiler
