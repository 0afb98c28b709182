#include "runtime/device/print_log.hpp"

#include <algorithm>

#include "runtime/rules/print_format.hpp"

namespace halyard::detail {

using bundle::print_log::kCapacity;
using bundle::print_log::kLargestRecord;

void PrintLog::attach(std::byte* memory) {
  auto* words = reinterpret_cast<std::uint32_t*>(memory);
  std::fill_n(words, 1 + kCapacity + kLargestRecord, 0);
  words_ = words;
}

PrintLog::Taken PrintLog::take(bool is_idle) {
  const std::uint32_t reserved = used();
  std::uint32_t* words = words_;
  std::uint32_t* records = words + 1;
  Taken taken;
  while (taken_ < std::min(reserved, kCapacity)) {
    const std::uint32_t size = std::atomic_ref(records[taken_]).load(std::memory_order_acquire);
    if (size == 0 || size > kLargestRecord) break;
    taken.records.push_back(size);
    taken.records.insert(taken.records.end(), records + taken_ + 1, records + taken_ + size);
    taken_ += size;
  }
  if (is_idle) {
    std::fill_n(records, std::min(reserved, kCapacity + kLargestRecord), 0);
    std::atomic_ref(words[0]).store(0, std::memory_order_relaxed);
    taken_ = 0;
    taken.was_full = reserved >= kCapacity;
  }
  return taken;
}

void PrintLog::deliver(const Taken& taken) const {
  for (std::span rest = taken.records; !rest.empty(); rest = rest.subspan(rest[0])) {
    on_print_(format_print(rest.subspan(1, rest[0] - 1)));
  }
  if (taken.was_full) warn("shaders have filled the 4 MiB for their prints, and any more are lost");
}

void PrintLog::warn(std::string_view message) const {
  if (on_message_) on_message_(Severity::warning, message);
}

}  // namespace halyard::detail
