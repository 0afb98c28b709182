#pragma once

#include <cstring>
#include <memory>
#include <new>
#include <optional>
#include <span>
#include <string>
#include <type_traits>
#include <vector>

#include "commands/commands.hpp"
#include "objects/context.hpp"

namespace halyard::webgpu {

using Words = std::span<const std::uint32_t>;

/// The commands of a command buffer or a render bundle, and the objects that they name, in the
/// order of first use. Two streams with equal words and names do the same thing.
class Stream {
 public:
  struct Recycler {
    void operator()(Stream* stream) const;
  };
  using Owned = std::unique_ptr<Stream, Recycler>;

  /// An empty stream, which normally has the memory of an earlier one.
  static Owned make(const Context& device);

  /// `tail` is whole words, which need not be aligned.
  template <class Command>
  [[gnu::always_inline]] void add(const Command& command, Bytes tail = {}) {
    const std::size_t tail_words = tail.size() / 4;
    const std::size_t end = size_ + 1 + kWords<Command> + tail_words;
    if (end > words_.size()) grow(end);
    std::uint32_t* const at = words_.data() + size_;
    at[0] = opcode<Command>() | static_cast<std::uint32_t>(tail_words << 8);
    // With memcpy, the command would be built on the stack first, and stall the loads that copy it.
    if constexpr (kWords<Command> != 0) new (at + 1) Command(command);
    for (std::size_t word = 0; word < tail_words; ++word)
      std::memcpy(at + 1 + kWords<Command> + word, &tail[4 * word], 4);
    size_ = end;
  }

  void add_label(std::string_view label) {
    labels_.append(label.substr(0, label.find('\0'))).push_back('\0');
  }

  /// Keeps the object alive. Fails unless it is null, or a valid object of the stream's device.
  template <class T>
  cmd::Id<T> id_of(T* object) {
    if (object == nullptr) return {};
    const std::uint32_t guess = object->last_index.load(std::memory_order_relaxed);
    if (guess < objects_.size() && objects_[guess].get() == object) return {guess};
    return {find_or_add(object)};
  }

  /// The same, for an object that the command writes. If it `overwrites` all of it, and nothing
  /// earlier in the stream has used it, it need not be zeroed first.
  template <class T>
  cmd::Id<T> id_of_target(T* object, bool overwrites) {
    const std::size_t known = objects_.size();
    const cmd::Id<T> id = id_of(object);
    if (overwrites && id.index == known) overwritten_.push_back(object);
    return id;
  }

  template <class T>
  T& operator[](cmd::Id<T> id) const {
    return static_cast<T&>(*objects_[id.index]);
  }

  /// Calls `visitor(command)`, or `visitor(command, tail)` if it takes that, for the command at
  /// `position`, and returns the next one's.
  std::size_t visit_at(std::size_t position, auto& visitor) const {
    return [&]<std::size_t... Op>(std::index_sequence<Op...>) {
      const std::uint32_t op = words_[position] & 0xFF;
      std::ignore =
          ((op == Op &&
            (position = call<std::tuple_element_t<Op, cmd::All>>(position, visitor), true)) ||
           ...);
      return position;
    }(std::make_index_sequence<std::tuple_size_v<cmd::All>>());
  }
  std::string_view name_at(std::size_t position) const;

  Words words() const { return {words_.data(), size_}; }
  std::span<const Ref<Child>> objects() const { return objects_; }
  std::span<const Name> names() const { return names_; }
  /// The objects whose first use overwrites them, in the order of `objects`.
  std::span<const Child* const> overwritten() const { return overwritten_; }
  /// Those of the commands that have one, each followed by a zero byte.
  std::string_view labels() const { return labels_; }

  /// The first error in encoding, which is reported when the encoder is finished.
  std::optional<Failure> error;
  bool has_indirect_draws = false;
  bool has_timestamps_in_passes = false;

 private:
  static constexpr std::uint32_t kFree = UINT32_MAX;
  template <class Command>
  static constexpr std::size_t kWords = std::is_empty_v<Command> ? 0 : sizeof(Command) / 4;

  template <class Command, std::uint32_t Op = 0>
  static consteval std::uint32_t opcode() {
    static_assert(std::is_empty_v<Command> || alignof(Command) == 4);
    if constexpr (std::is_same_v<Command, std::tuple_element_t<Op, cmd::All>>) {
      return Op;
    } else {
      return opcode<Command, Op + 1>();
    }
  }

  template <class Command>
  std::size_t call(std::size_t position, auto& visitor) const {
    const std::uint32_t* const at = words_.data() + position;
    Command command;
    std::memcpy(static_cast<void*>(&command), at + 1, kWords<Command> * 4);
    const Words tail(at + 1 + kWords<Command>, at[0] >> 8);
    if constexpr (requires { visitor(command, tail); }) {
      visitor(command, tail);
    } else {
      visitor(command);
    }
    return position + 1 + kWords<Command> + tail.size();
  }

  /// Where the object is in the table, or would go.
  std::size_t place_of(const Child* object) const {
    const std::size_t mask = table_.size() - 1;
    std::size_t place =
        (reinterpret_cast<std::uintptr_t>(object) * 0x9E3779B97F4A7C15U >> 32) & mask;
    while (table_[place] != kFree && objects_[table_[place]].get() != object)
      place = (place + 1) & mask;
    return place;
  }
  std::uint32_t find_or_add(Child* object);
  [[gnu::cold]] void grow(std::size_t end);
  void clear();

  const Context* device_ = nullptr;
  std::vector<std::uint32_t> words_;  ///< Only the first `size_` are in use.
  std::size_t size_ = 0;
  std::vector<Ref<Child>> objects_;
  std::vector<Name> names_;
  std::vector<const Child*> overwritten_;
  std::vector<std::uint32_t> table_;  ///< Indices into `objects_`, hashed by address.
  std::string labels_;
};

/// Hands out a stream's labels in order.
class LabelReader {
 public:
  explicit LabelReader(const Stream& stream) : rest_(stream.labels()) {}

  std::string_view next() {
    const std::string_view label = rest_.substr(0, rest_.find('\0'));
    rest_.remove_prefix(label.size() + 1);
    return label;
  }

 private:
  std::string_view rest_;
};

}  // namespace halyard::webgpu
