#pragma once

#include <array>
#include <charconv>
#include <cstdint>
#include <string>

#include "halyard/backend_failure.hpp"

namespace halyard::gles {

using abi::Failure;

/// As the specifications write error codes.
inline std::string hexadecimal(std::uint32_t code) {
  std::array<char, 8> digits{};
  char* const end = std::to_chars(digits.begin(), digits.end(), code, 16).ptr;
  return "0x" + std::string(digits.data(), end);
}

}  // namespace halyard::gles
