#pragma once

#include <cstring>
#include <vector>

#include "bundle/header.hpp"

namespace halyard::fuzz {

/// A bundle whose size and checksum are made to agree with its body.
inline std::vector<std::byte> sealed(Bytes input) {
  std::vector<std::byte> bytes(input.begin(), input.end());
  bundle::Header header;
  if (bytes.size() < sizeof header) return bytes;
  std::memcpy(&header, bytes.data(), sizeof header);
  header.body_size = bytes.size() - sizeof header;
  header.body_checksum = bundle::checksum(input.subspan(sizeof header));
  std::memcpy(bytes.data(), &header, sizeof header);
  return bytes;
}

}  // namespace halyard::fuzz
