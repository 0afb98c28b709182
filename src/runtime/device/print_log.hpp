#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <span>
#include <string_view>
#include <vector>

#include "bundle/print_log.hpp"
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
  /// The words in use, including those already taken. It may be asked while shaders run.
  std::uint32_t used() const {
    std::uint32_t* words = words_;
    return words != nullptr ? std::atomic_ref(words[0]).load(std::memory_order_relaxed) : 0;
  }
  /// Whether the next submission might lack room.
  bool is_filling() const { return used() > bundle::print_log::kCapacity / 4; }

  struct Taken {
    std::vector<std::uint32_t> records{};
    bool was_full = false;
  };
  /// The whole records that are new. If no shader can be writing, this also empties the log. The
  /// caller holds a lock.
  Taken take(bool is_idle);
  void deliver(const Taken& taken) const;
  void warn(std::string_view message) const;

 private:
  const std::function<void(std::string_view)> on_print_;
  const std::function<void(Severity, std::string_view)> on_message_;
  std::atomic<std::uint32_t*> words_ = nullptr;
  std::uint32_t taken_ = 0;  ///< In words.
};

}  // namespace halyard::detail
