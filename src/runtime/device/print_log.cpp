#include "runtime/device/print_log.hpp"

#include <algorithm>

#include "bundle/print_log.hpp"
#include "runtime/rules/print_format.hpp"

namespace halyard::detail {

using bundle::print_log::kCapacity;
using bundle::print_log::kLargestRecord;

void PrintLog::attach(std::byte* memory) {
  auto* words = reinterpret_cast<std::uint32_t*>(memory);
  words[0] = 0;
  words_ = words;
}

std::vector<std::uint32_t> PrintLog::take() {
  std::uint32_t* words = words_;
  std::vector<std::uint32_t> taken(words,
                                   words + 1 + std::min(words[0], kCapacity + kLargestRecord));
  std::atomic_ref(words[0]).store(0, std::memory_order_relaxed);
  return taken;
}

void PrintLog::deliver(std::span<const std::uint32_t> taken) const {
  const auto records = taken.subspan(1);
  for (std::size_t at = 0; at < std::min<std::size_t>(records.size(), kCapacity);
       at += records[at]) {
    if (records[at] == 0 || records[at] > records.size() - at) break;
    on_print_(format_print(records.subspan(at + 1, records[at] - 1)));
  }
  if (taken[0] >= kCapacity)
    warn("shaders have filled the 4 MiB for their prints, and any more are lost");
}

void PrintLog::warn(std::string_view message) const {
  if (on_message_) on_message_(Severity::warning, message);
}

}  // namespace halyard::detail
