#include "runtime/device/memory_ledger.hpp"

#include <algorithm>
#include <functional>
#include <map>

namespace halyard::detail {

MemoryLedger::Entry MemoryLedger::add(std::uint32_t heap, std::string_view label,
                                      std::uint64_t bytes) {
  Entry entry = std::make_shared<MemoryUse>(heap, std::string(label), bytes, 1);
  const std::scoped_lock lock(mutex_);
  if (entries_.size() == entries_.capacity()) {
    std::erase_if(entries_, [](const auto& it) { return it.expired(); });
    entries_.reserve((2 * entries_.size()) + 16);
  }
  entries_.push_back(entry);
  return entry;
}

std::vector<MemoryUse> MemoryLedger::totals() {
  std::vector<MemoryUse> totals;
  std::map<std::pair<std::uint32_t, std::string>, std::size_t> places;
  const std::scoped_lock lock(mutex_);
  for (const auto& held : entries_) {
    const Entry entry = held.lock();
    if (!entry) continue;
    const auto [place, fresh] = places.try_emplace({entry->heap, entry->label}, totals.size());
    if (fresh) totals.push_back({entry->heap, entry->label});
    totals[place->second].bytes += entry->bytes;
    ++totals[place->second].count;
  }
  std::ranges::sort(totals, std::greater(), &MemoryUse::bytes);
  return totals;
}

}  // namespace halyard::detail
