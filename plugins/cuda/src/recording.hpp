#pragma once

#include <cstddef>
#include <variant>
#include <vector>

#include "kernel.hpp"
#include "objects.hpp"
#include "owner.hpp"
#include "spans.hpp"

namespace halyard::cuda {

/// A plan that is replayed becomes a graph. One that runs once is launched command by command,
/// which costs less than building a graph does. All calls need the context to be current.
///
/// In a graph, copies and fills are kernels too. The driver will not point a memcpy or memset node
/// at another kind of memory, but it does not look at a kernel's arguments.
class Recording {
 public:
  explicit Recording(const Device& device);

  void record(const HalyardPlan& plan, HalyardCounters& counters);
  void rebind(const HalyardRebindDesc& desc);
  /// Adds to `launched` the commands that the stream has taken, even if it then throws.
  void launch(CUstream stream, std::uint32_t& launched);
  void read_times(Clock& clock, HalyardTimes& times) { spans_.read(clock, times); }

 private:
  struct Join {};
  struct Launch {
    const Kernel* kernel = nullptr;
    Kernel::Groups groups{};
    std::size_t arguments = 0;  ///< Where they start in `arguments_`.
  };
  struct Memcpy {
    Region from;
    Region to;
  };
  struct Memset {
    Region to;
    std::uint32_t value = 0;
  };
  using Step = std::variant<Join, Launch, Memcpy, Memset>;

  Step translate(const HalyardPlan& plan, const HalyardCommand& command, HalyardCounters& counters);
  Launch add_launch(const Kernel& kernel, Kernel::Groups groups, std::span<const std::byte> push,
                    const HalyardPlan& plan, const HalyardCommand& command);
  void bind(const Launch& launch, const HalyardPlan& plan, const HalyardCommand& command);
  /// Valid until the next call.
  CUDA_KERNEL_NODE_PARAMS describe(const Launch& launch);
  void build_graph(const HalyardPlan& plan);
  CUgraphNode add_node(const Step& step, std::span<const CUgraphNode> after);
  CUgraphNode add_node(CUevent event, std::span<const CUgraphNode> after);

  const Device& device_;
  const Functions& cu_;
  std::vector<Step> steps_;  ///< One for each command, as are `nodes_`.
  std::vector<std::byte> arguments_;
  std::vector<void*> pointers_;
  std::vector<std::byte> previous_arguments_;

  Spans spans_;           ///< Its events outlive the graph that records them.
  Owner<CUgraph> graph_;  ///< Kept, since updates name its nodes.
  std::vector<CUgraphNode> nodes_;
  Owner<CUgraphExec> executable_;
};

}  // namespace halyard::cuda
