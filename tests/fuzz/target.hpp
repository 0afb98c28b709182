#pragma once

#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <string_view>

#include "halyard/bytes.hpp"

/// What a fuzzer defines, and what libFuzzer gives it. Each works in the current folder.
extern "C" {
/// Returns -1 for an input that it has not tried.
int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size);
std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size, std::size_t max_size,
                                    unsigned seed);
std::size_t LLVMFuzzerMutate(std::uint8_t* data, std::size_t size, std::size_t max_size);
}

namespace halyard::fuzz {

/// Reports a finding that no sanitizer would see.
inline void require(bool holds, std::string_view complaint) {
  if (holds) return;
  std::fprintf(stderr, "finding: %.*s\n", static_cast<int>(complaint.size()), complaint.data());
  std::abort();
}

inline std::string_view as_text(const void* data, std::size_t size) {
  return {static_cast<const char*>(data), size};
}

/// Ends a custom mutator. If `changed` is empty or too long, libFuzzer changes the bytes instead.
inline std::size_t replace_or_mutate(std::uint8_t* data, std::size_t size, std::size_t max_size,
                                     Bytes changed) {
  if (changed.empty() || changed.size() > max_size) return LLVMFuzzerMutate(data, size, max_size);
  std::memcpy(data, changed.data(), changed.size());
  return changed.size();
}

/// It makes a new file, since some file systems flush one that is truncated and written again.
inline void write_file(const char* path, std::string_view contents) {
  std::remove(path);
  std::FILE* file = std::fopen(path, "wb");
  require(file != nullptr &&
              std::fwrite(contents.data(), 1, contents.size(), file) == contents.size() &&
              std::fclose(file) == 0,
          "the current folder cannot be written");
}

}  // namespace halyard::fuzz
