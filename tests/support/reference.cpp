#include "support/reference.hpp"

#include <random>

namespace halyard::test {

Words random_words(std::size_t count, std::uint32_t seed) {
  std::mt19937 random(seed);
  Words words(count);
  for (auto& word : words) word = static_cast<std::uint32_t>(random());
  return words;
}

Octets random_octets(std::size_t count, std::uint32_t seed) {
  const Words words = random_words(count, seed);
  return {words.begin(), words.end()};
}

Words advanced(Words state, std::uint32_t salt) {
  for (auto& word : state) word = word * 3 + salt;
  return state;
}

Words combined(const Words& left, const Words& right, std::size_t count, std::uint32_t salt) {
  Words result(count);
  for (std::size_t i = 0; i < count; ++i) {
    result[i] = left[i % left.size()] * 31 + right[i % right.size()] + salt;
  }
  return result;
}

Words with_terms(Words state, const Words& terms) {
  for (std::size_t i = 0; i < state.size(); ++i) state[i] = state[i] * 5 + terms[i % 4];
  return state;
}

Octets repeated(std::uint32_t value, std::size_t size) {
  Octets bytes(size);
  for (std::size_t i = 0; i < size; ++i) bytes[i] = static_cast<std::uint8_t>(value >> (i % 4 * 8));
  return bytes;
}

}  // namespace halyard::test
