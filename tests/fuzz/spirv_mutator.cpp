// Changes whole words and instructions. The validator refuses nearly all that changing bytes makes.
#include <algorithm>
#include <array>
#include <random>
#include <span>
#include <vector>

#include "compiler/spirv/binary.hpp"
#include "target.hpp"

namespace halyard::fuzz {
namespace {

using compiler::spirv::kHeaderWords;
using compiler::spirv::Words;

constexpr std::size_t kVersionAt = 1, kBoundAt = 3;
constexpr std::uint32_t kOneWord = 1 << 16, kOpcodeMask = kOneWord - 1;
constexpr auto kEdges = std::to_array<std::uint32_t>(
    {0, 1, 2, 3, 4, 8, 16, 32, 64, 0xFFFF, 0x10000, 0x7FFFFFFF, 0x80000000, 0xFFFFFFFF});

class Mutator {
 public:
  Mutator(Words words, unsigned seed) : words_(std::move(words)), dice_(seed) {
    for (std::size_t at = kHeaderWords; at < words_.size(); at += length(at)) {
      if (length(at) == 0 || length(at) > words_.size() - at) break;
      starts_.push_back(at);
    }
  }

  /// Empty if the bytes are to be changed instead.
  Words mutated() && {
    if (starts_.empty()) return {};
    const std::size_t at = any_start();
    const std::size_t other = like(at);
    const std::size_t operand = length(at) > 1 ? 1 + below(length(at) - 1) : 0;
    std::uint32_t& word = words_[at + operand];
    switch (below(14)) {
      case 0: word = kEdges[below(kEdges.size())]; break;
      case 1: word += below(9) - 4; break;
      case 2: word = below(64); break;
      case 3: word = below(words_[kBoundAt]); break;
      case 4:
      case 5: word = words_[other + std::min(operand, length(other) - 1)]; break;
      case 6: words_[at] += below(9) - 4; break;  // A neighbouring opcode is often a similar one.
      case 7: words_.erase(place(at), place(at + length(at))); break;
      case 8: insert_copy(at, other, 0); break;
      case 9: insert_copy(at, at + length(at), 1 + below(2)); break;
      case 10: lengthen(at, word); break;
      case 11: shorten(at); break;
      case 12: words_[kVersionAt] = compiler::spirv::version(1, below(7)); break;
      default: return {};
    }
    return std::move(words_);
  }

 private:
  std::uint32_t below(std::size_t count) {
    return static_cast<std::uint32_t>(dice_() % std::max<std::size_t>(count, 1));
  }
  std::size_t length(std::size_t at) const { return words_[at] / kOneWord; }
  Words::iterator place(std::size_t at) { return words_.begin() + static_cast<std::ptrdiff_t>(at); }

  /// More often an early one, as reflection reads mostly the declarations.
  std::size_t any_start() {
    return starts_[below(below(2) == 0 ? starts_.size() : starts_.size() / 2)];
  }

  /// An instruction with the same opcode, or else any.
  std::size_t like(std::size_t at) {
    std::size_t other = any_start();
    for (int i = 0; i < 64 && ((words_[other] ^ words_[at]) & kOpcodeMask) != 0; ++i) {
      other = any_start();
    }
    return other;
  }

  /// The word at `result`, unless that is zero, becomes a new id.
  void insert_copy(std::size_t from, std::size_t to, std::size_t result) {
    Words copy(place(from), place(from + length(from)));
    if (result != 0 && result < copy.size()) copy[result] = words_[kBoundAt]++;
    words_.insert(place(to), copy.begin(), copy.end());
  }

  void lengthen(std::size_t at, std::uint32_t operand) {
    words_.insert(place(at + length(at)), operand);
    words_[at] += kOneWord;
  }

  void shorten(std::size_t at) {
    if (length(at) == 1) return;
    words_[at] -= kOneWord;
    words_.erase(place(at + length(at)));
  }

  Words words_;
  std::minstd_rand dice_;
  std::vector<std::size_t> starts_;
};

}  // namespace
}  // namespace halyard::fuzz

std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size, std::size_t max_size,
                                    unsigned seed) {
  using halyard::compiler::spirv::Words;
  Words words(size / sizeof(std::uint32_t));
  std::ranges::copy_n(data, std::ssize(words) * 4, reinterpret_cast<std::uint8_t*>(words.data()));
  const Words mutated = halyard::fuzz::Mutator(std::move(words), seed).mutated();
  return halyard::fuzz::replace_or_mutate(data, size, max_size, halyard::bytes_of(mutated));
}
