#pragma once

#include "commands/command_stream.hpp"
#include "commands/usage_scope.hpp"
#include "rules/render_rules.hpp"

namespace halyard::webgpu {

/// What the draws of a pass or a bundle render to.
struct DrawTargets {
  TargetLayout layout;
  bool depth_read_only = false;
  bool stencil_read_only = false;
};

/// Its commands are validated once, when it is finished.
class RenderBundle : public Child {
 public:
  RenderBundle(Context& its_device, std::string_view label)
      : Child(Kind::render_bundle, its_device, label) {
    name.id = unique_id();
  }

  Stream::Owned stream;
  DrawTargets targets;
  UsageScope uses;
  std::uint64_t draws = 0;
};

}  // namespace halyard::webgpu
