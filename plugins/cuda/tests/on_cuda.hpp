#pragma once

#include <gtest/gtest.h>

#include <cstdint>
#include <stdexcept>
#include <string>
#include <vector>

#include "halyard/halyard.hpp"
#include "test_kernels.hpp"

namespace halyard::cuda {

using Words = std::vector<std::uint32_t>;

/// The value of a call that the rest of the test cannot do without.
template <class T>
T must(Result<T> result) {
  if (!result) throw std::runtime_error(result.error().message);
  if constexpr (!std::is_void_v<T>) return std::move(*result);
}

template <class T>
testing::AssertionResult fails(const Result<T>& result, ErrorCode code, std::string_view mention) {
  if (result) return testing::AssertionFailure() << "it succeeded";
  const Error& error = result.error();
  return testing::AssertionResult(error.code == code && error.message.contains(mention))
         << to_string(error.code) << ": " << error.message;
}

/// A device of the plugin that HALYARD_BACKEND_PATH names, and the kernels of kernels.cu.
class OnCuda : public testing::Test {
 protected:
  static Bundle bundle() { return must(Bundle::from_memory(test_kernels())); }

  Buffer holding(const Words& words, Intent intent = Intent::device) const {
    return must(device_.create_buffer({.data = bytes_of(words), .intent = intent}));
  }

  template <class T = std::uint32_t>
  std::vector<T> contents(const Range& range) const {
    std::vector<T> items(range.size() / sizeof(T));
    must(device_.read(range, writable_bytes_of(items)));
    return items;
  }

  /// to = from * 3 + salt, for up to four words.
  void mix(Graph& graph, const Range& from, const Range& to, std::uint32_t salt) {
    if (!mix_) mix_ = must(device_.create_kernel({.bundle = bundle(), .entry = "mix"}));
    graph.dispatch(mix_, {.bind = {from, to}, .push = bytes_of(salt)});
  }

  void close() {
    mix_ = {};
    device_ = {};
  }

  Device device_;

 private:
  Kernel mix_;
};

}  // namespace halyard::cuda
