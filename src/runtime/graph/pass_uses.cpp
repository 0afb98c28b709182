#include "runtime/graph/pass_uses.hpp"

namespace halyard::detail {

void PassUses::reset() {
  pass_ = 0;
  buffers_.clear();
  exact_.clear();
}

void PassUses::clear() {
  ++pass_;
  first_read_ = exact_.size();
  writes_ = false;
  known_.clear();
  started_.clear();
}

void PassUses::add(const plan::Use& use, std::vector<plan::Use>& uses) {
  const std::uint64_t hash = plan::mix(use.usage, {use.resource, use.begin, use.end});
  const auto equals = [&](std::uint32_t known) { return uses[known] == use; };
  if (known_.intern(hash, plan::count(uses), equals) < uses.size()) return;
  writes_ |= writes(use.access);
  uses.push_back(use);
}

void PassUses::start(std::size_t key, std::uint8_t usage) {
  if (key >= buffers_.size()) buffers_.resize(std::bit_ceil(key + 1));
  buffers_[key] = {pass_, usage};
  started_.push_back(key);
}

void PassUses::finish(std::vector<plan::Use>& uses) {
  if (writes_) {
    for (const auto& [resource, usage, begin, end] : std::span(exact_).subspan(first_read_)) {
      add({resource, usage, Access::read, begin, end}, uses);
    }
    exact_.resize(first_read_);
    return;
  }
  for (const std::size_t key : started_) {
    const Reads& hull = buffers_[key];
    uses.emplace_back(static_cast<std::uint32_t>(key / 4), hull.usage, Access::read, hull.begin,
                      hull.end)
        .is_hull = true;
  }
}

}  // namespace halyard::detail
