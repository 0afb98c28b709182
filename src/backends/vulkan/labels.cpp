#include "backends/vulkan/labels.hpp"

#include "backends/vulkan/encoder.hpp"

namespace halyard::vulkan {

void Labels::before(const HalyardCommand& command) {
  if (command.kind == HALYARD_COMMAND_END_PASS) {
    enter(pass_->scope);
    return;
  }
  enter(command.scope);
  if (is_shown(command)) open(command.label);
}

void Labels::after(const HalyardCommand& command) {
  if (command.kind == HALYARD_COMMAND_BEGIN_PASS) {
    pass_ = &command;
  } else if (is_shown(command.kind == HALYARD_COMMAND_END_PASS ? *pass_ : command)) {
    close();
  }
}

void Labels::leave_pass() {
  enter(pass_->scope);
  if (is_shown(*pass_)) close();
}

/// Climbs from both scopes until they meet. A parent comes before its children, so the later of two
/// scopes never holds the other.
void Labels::enter(std::uint32_t scope) {
  const abi::Items<HalyardScope> scopes = encoder_.plan.scopes;
  while (scope != (open_.empty() ? HALYARD_NO_INDEX : open_.back())) {
    if (scope != HALYARD_NO_INDEX && (open_.empty() || scope > open_.back())) {
      to_open_.push_back(scope);
      scope = scopes[scope].parent;
    } else {
      close();
      open_.pop_back();
    }
  }
  for (; !to_open_.empty(); to_open_.pop_back()) {
    open_.push_back(to_open_.back());
    open(scopes[to_open_.back()].label);
  }
}

void Labels::open(std::uint32_t label) const {
  const VkDebugUtilsLabelEXT info{.sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_LABEL_EXT,
                                  .pLabelName = &abi::Items<char>(encoder_.plan.text)[label]};
  encoder_.device.instance.vk.CmdBeginDebugUtilsLabelEXT(encoder_.commands, &info);
}

void Labels::close() const {
  encoder_.device.instance.vk.CmdEndDebugUtilsLabelEXT(encoder_.commands);
}

bool Labels::is_shown(const HalyardCommand& command) const {
  const abi::Items<char> text = encoder_.plan.text;
  return command.label < text.size() && text[command.label] != '\0';
}

}  // namespace halyard::vulkan
