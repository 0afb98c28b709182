#include "options.hpp"

#include <charconv>
#include <stdexcept>
#include <string_view>

namespace scene {
namespace {

std::uint32_t parse_count(const std::string& option, std::string_view text) {
  std::uint32_t count = 0;
  const char* end = std::to_address(text.end());
  if (std::from_chars(std::to_address(text.begin()), end, count).ptr != end || count == 0) {
    throw std::invalid_argument(option + ": \"" + std::string(text) + "\" is no number above 0");
  }
  return count;
}

halyard::Extent parse_size(const std::string& option, std::string_view text) {
  const std::size_t cross = text.find('x');
  if (cross == std::string_view::npos) throw std::invalid_argument(option + " takes WIDTHxHEIGHT");
  return {parse_count(option, text.substr(0, cross)), parse_count(option, text.substr(cross + 1))};
}

}  // namespace

Options parse_options(std::span<char* const> arguments) {
  Options options;
  for (auto next = arguments.begin(); next != arguments.end();) {
    const std::string option = *next++;
    const auto value = [&] {
      if (next == arguments.end()) throw std::invalid_argument(option + " needs a value");
      return *next++;
    };
    // clang-format off
    if (option == "--device") options.device = value();
    else if (option == "--disable") options.disable.emplace_back(value());
    else if (option == "--size") options.size = parse_size(option, value());
    else if (option == "--fullscreen") options.fullscreen = true;
    else if (option == "--frames") options.frames = parse_count(option, value());
    else if (option == "--headless") options.headless = true;
    else if (option == "--out") options.out = value();
    else if (option == "--paused") options.paused = true;
    else if (option == "--no-ui") options.ui = false;
    else if (option == "--validate") options.validate = true;
    else if (option == "--help" || option == "-h") options.help = true;
    else throw std::invalid_argument("there is no option " + option);
    // clang-format on
  }
  if (options.headless && options.frames == 0) options.frames = 2;
  if (options.headless && options.out.empty()) options.out = "scene.png";
  if (!options.out.empty() && options.frames == 0) {
    throw std::invalid_argument("--out needs --headless or --frames");
  }
  return options;
}

}  // namespace scene
