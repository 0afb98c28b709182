#pragma once

#include <cstdint>
#include <vector>

#include "halyard/program.hpp"
#include "runtime/graph/graph.hpp"
#include "runtime/resources/buffer.hpp"

namespace halyard::detail {

/// What a graph's commands do to each of its resources, which a Program keeps to answer
/// Program::writes.
class ResourceAccesses {
 public:
  explicit ResourceAccesses(const GraphState& graph);

  /// `fixed` is the Program's sealed footprint, and `slots` have passed BoundSlots::bind.
  WrittenMemory written(const Retained& retained, const plan::Footprint& fixed,
                        const GraphResources& locals, const List<SlotBinding>& slots,
                        AddressedBuffers& addressed) const;

 private:
  struct Resource {
    std::uint64_t memory = 0;  ///< As GraphState::memory_id.
    bool is_read = false;
    bool is_written = false;
    /// Of a texture, or of a buffer that is read too: what is written before it is read.
    std::vector<plan::Extent> written_first{};
  };

  std::vector<Resource> resources_;
};

/// Adds what the tables that shaders write hold now.
void add_written_elements(const GraphTables& tables, WrittenMemory& found);

}  // namespace halyard::detail
