#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <new>
#include <type_traits>
#include <vector>

#include "timer.hpp"

namespace halyard::gles {

struct Context;

/// OpenGL ES has no command buffers, so this stands in for one: closures that make its calls, laid
/// end to end in memory that is used again. Any thread records, and the context's thread replays.
class Recording {
 public:
  void clear() {
    steps_.clear();
    closures_.clear();
    if (stamps_) stamps_->count = 0;
  }

  /// Null unless it is timed. The queue shares them, as a lost device's recordings may go at once.
  std::shared_ptr<Stamps> stamps() const {
    return stamps_ && stamps_->count != 0 ? stamps_ : nullptr;
  }
  /// Counts one more, and gives them all.
  const Stamps& add_stamp() {
    if (!stamps_) stamps_ = std::make_shared<Stamps>();
    ++stamps_->count;
    return *stamps_;
  }

  template <class Closure>
  void add(const Closure& closure) {
    static_assert(std::is_trivially_copyable_v<Closure> && alignof(Closure) <= alignof(Word));
    const std::size_t start = closures_.size();
    closures_.resize(start + ((sizeof(Closure) + sizeof(Word) - 1) / sizeof(Word)));
    new (&closures_[start]) Closure(closure);
    const auto run = [](const void* stored, Context& context) {
      (*std::launder(static_cast<const Closure*>(stored)))(context);
    };
    steps_.push_back({run, start});
  }

  void replay(Context& context) const {
    for (const Step& step : steps_) step.run(&closures_[step.closure], context);
  }

 private:
  struct alignas(std::uint64_t) Word {
    std::byte bytes[sizeof(std::uint64_t)];
  };
  struct Step {
    void (*run)(const void* closure, Context&);
    std::size_t closure;
  };

  std::vector<Step> steps_;
  std::vector<Word> closures_;
  std::shared_ptr<Stamps> stamps_;
};

}  // namespace halyard::gles
