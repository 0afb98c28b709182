#pragma once

#include "plan/zeroing.hpp"
#include "runtime/graph/graph.hpp"

namespace halyard::detail {

/// A graph's commands, with the fills that make its transients read as zero. It keeps its memory
/// from one graph to the next.
class ZeroedWork {
 public:
  /// The graph's own Work if it needs none. Valid until either changes.
  Result<const plan::Work*> of(const GraphState& graph);

 private:
  plan::ZeroingScratch scratch_;
  plan::Work work_;
};

}  // namespace halyard::detail
