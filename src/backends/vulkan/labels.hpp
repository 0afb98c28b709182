#pragma once

#include <cstdint>
#include <vector>

#include "halyard/backend.h"

namespace halyard::vulkan {

struct Encoder;

/// Shows debuggers each command's label, inside those of its scopes. A scope whose commands are not
/// next to each other is opened once for each stretch of them.
class Labels {
 public:
  explicit Labels(const Encoder& encoder) : encoder_(encoder) {}

  void before(const HalyardCommand& command);
  void after(const HalyardCommand& command);
  /// For a command buffer that ends within a pass.
  void leave_pass();
  void at_end() { enter(HALYARD_NO_INDEX); }

 private:
  void enter(std::uint32_t scope);
  void open(std::uint32_t label) const;
  void close() const;
  bool is_shown(const HalyardCommand& command) const;

  const Encoder& encoder_;
  std::vector<std::uint32_t> open_;  ///< Scopes, the outermost first.
  std::vector<std::uint32_t> to_open_;
  const HalyardCommand* pass_ = nullptr;
};

}  // namespace halyard::vulkan
