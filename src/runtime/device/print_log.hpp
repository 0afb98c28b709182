#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <span>
#include <string_view>
#include <vector>

#include "halyard/device.hpp"

namespace halyard::detail {

/// The host's side of bundle/print_log.hpp. It has no memory until a shader that prints is made.
class PrintLog {
 public:
  explicit PrintLog(const DeviceDesc& desc)
      : on_print_(desc.on_print), on_message_(desc.on_message) {}

  bool is_wanted() const { return static_cast<bool>(on_print_); }
  /// `memory` is mapped, and lasts as long as work is submitted.
  void attach(std::byte* memory);
  bool is_attached() const { return words_ != nullptr; }
  /// It may be asked while shaders run.
  bool has_records() const {
    std::uint32_t* words = words_;
    return words != nullptr && std::atomic_ref(words[0]).load(std::memory_order_relaxed) != 0;
  }
  /// Empties the log, which no shader may be writing. Returns its words, with the count first.
  std::vector<std::uint32_t> take();
  /// Passes on what was taken.
  void deliver(std::span<const std::uint32_t> taken) const;
  void warn(std::string_view message) const;

 private:
  const std::function<void(std::string_view)> on_print_;
  const std::function<void(Severity, std::string_view)> on_message_;
  std::atomic<std::uint32_t*> words_ = nullptr;
};

}  // namespace halyard::detail
