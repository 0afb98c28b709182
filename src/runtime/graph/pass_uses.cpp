#include "runtime/graph/pass_uses.hpp"

namespace halyard::detail {

void PassUses::add(plan::Use use, std::vector<plan::Use>& uses) {
  // Draws that walk along a buffer repeat nothing, and looking each up would only miss the cache.
  const auto walks_on = [&](const plan::Use& last) {
    return !writes(use.access) && use.resource == last.resource && use.begin >= last.end;
  };
  if (uses.empty() || !walks_on(uses.back())) {
    const std::uint64_t hash = plan::mix(use.usage, {use.resource, use.begin, use.end});
    const auto equals = [&](std::uint32_t known) { return uses[known] == use; };
    if (known_.intern(hash, plan::count(uses), equals) < uses.size()) return;
  }
  latest_[use.resource % latest_.size()] = plan::count(uses);
  uses.push_back(use);
}

}  // namespace halyard::detail
