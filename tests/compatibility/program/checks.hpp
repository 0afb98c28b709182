// A program written for the first release's C++ API, which uses nothing else of the project's.
//
// If it stops compiling or passing, then users' programs have broken too. Change it only by
// following an upgrade step of the changelog. New API does not belong here.
#pragma once

#include <array>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <halyard/halyard.hpp>
#include <source_location>
#include <string>
#include <string_view>
#include <utility>

namespace compatibility {

using Words = std::array<std::uint32_t, 4>;
inline constexpr Words kInput{1, 2, 3, 4};

/// What all of the parts share.
struct Setting {
  std::filesystem::path stored;   ///< The folder of shaders.hyb and its sources.
  std::filesystem::path scratch;  ///< An empty folder.
  halyard::Bundle shaders;
  halyard::Device device;  ///< Of Vulkan's.
};

void use_values();
void use_devices(const Setting& setting);
void use_compute(const Setting& setting);
void use_graphics(const Setting& setting);
void use_compiler(const Setting& setting);
void use_profiles(const Setting& setting);
void use_cpu();
void use_vulkan(const Setting& setting);

using Line = std::source_location;

[[noreturn]] inline void stop(std::string_view why, const Line& line) {
  (void)std::fprintf(stderr, "%s:%u: %s\n", line.file_name(), line.line(),
                     std::string(why).c_str());
  std::_Exit(1);
}

inline void check(bool holds, const Line& line = Line::current()) {
  if (!holds) stop("this does not hold", line);
}

template <class T>
T must(halyard::Result<T> result, const Line& line = Line::current()) {
  if (!result) stop(result.error().message, line);
  return *std::move(result);
}

template <class T>
bool fails(const halyard::Result<T>& result, halyard::ErrorCode code) {
  return !result && result.error().code == code && !result.error().message.empty();
}

inline halyard::Buffer holding(const halyard::Device& device, const Words& words) {
  return must(device.create_buffer({.label = "words", .data = halyard::bytes_of(words)}));
}

inline Words words_in(const halyard::Device& device, const halyard::Range& range) {
  Words words{};
  must(device.read(range, halyard::writable_bytes_of(words)));
  return words;
}

/// What a kernel with the interface of scale.comp makes of kInput, with a factor of 3.
inline Words tripled_by(const halyard::Device& device, const halyard::Kernel& kernel) {
  const halyard::Buffer target = holding(device, {});
  halyard::Graph graph;
  graph.dispatch(kernel,
                 {.bind = {holding(device, kInput), target}, .push = halyard::bytes_of(3U)});
  must(device.submit(graph));
  return words_in(device, target);
}

}  // namespace compatibility
