#pragma once

#include <array>
#include <string>
#include <vector>

#include "plan/footprint.hpp"
#include "runtime/graph/pass_uses.hpp"
#include "runtime/pipelines/render_pipeline.hpp"

namespace halyard::detail {

/// The pass that a graph's draws are going into. Its first command holds the uses of them all.
struct OpenPass {
  std::uint32_t begin = plan::kNone;  ///< That command in the Work, or kNone between passes.
  std::string label;
  Targets targets;
  std::array<std::uint32_t, 2> size{};
  bool depth_read_only = false;
  bool stencil_read_only = false;
  /// Its depth-stencil target, if that has one aspect that is read-only and one that is not.
  struct {
    std::uint32_t texture = plan::kNone;
    Aspect read_only{};
  } half_written;
  HalyardSpan target_uses{};  ///< In the Work.
  PassUses uses;
  /// In the Work: those of a draw that gives none, or kNone until there has been one.
  std::uint32_t default_settings = plan::kNone;
  plan::Footprint shader_writes;            ///< By resource. Filled in when it ends.
  std::vector<plan::Extent> query_results;  ///< By resource, for each occlusion query so far.
  bool in_query = false;

  explicit operator bool() const { return begin != plan::kNone; }
  Name name() const { return {"pass", label}; }
};

}  // namespace halyard::detail
