#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

/// What commands should do, worked out on the host.
namespace halyard::test {

using Words = std::vector<std::uint32_t>;
using Octets = std::vector<std::uint8_t>;

/// Input that is the same on every run, and differs from seed to seed.
Words random_words(std::size_t count, std::uint32_t seed);
Octets random_octets(std::size_t count, std::uint32_t seed);

/// The kernels `advance`, `combine` and `add_terms`.
Words advanced(Words state, std::uint32_t salt);
Words combined(const Words& left, const Words& right, std::size_t count, std::uint32_t salt);
Words with_terms(Words state, const Words& terms);

/// What Graph::fill leaves in a range of `size` bytes.
Octets repeated(std::uint32_t value, std::size_t size);

template <class T>
std::vector<T> part_of(const std::vector<T>& whole, std::size_t first, std::size_t count) {
  return {whole.data() + first, whole.data() + first + count};
}

template <class T>
void overwrite(std::vector<T>& whole, std::size_t first, const std::vector<T>& part) {
  for (const T& item : part) whole.at(first++) = item;
}

}  // namespace halyard::test
