#pragma once

#include <cuda.h>

#include <cstddef>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

/// A stand-in for libcuda that runs kernels compiled for the host. It shows that the backend keeps
/// the rules that cuda.h documents, and nothing about a GPU. A broken rule ends the process.
///
/// Streams make progress only while they are polled, by a random amount and in a random order.
/// Graph nodes run in any order that their edges allow, and the host cannot touch device memory.
namespace halyard::fake {

/// For tests to read and write while no other thread is calling the driver.
struct Controls {
  int version = 13000;
  int devices = 1;
  int architecture = 90;
  std::size_t memory = std::size_t{1} << 30;
  bool paused = false;    ///< Polling makes no progress.
  bool faulting = false;  ///< The next work to run loses the context.
  /// Asked before each call that can fail on a healthy device, by its name without a version.
  std::function<std::optional<CUresult>(std::string_view call)> sabotage;

  std::map<std::string, int, std::less<>> calls;
  int stalls = 0;             ///< Calls that made the host wait for running work.
  std::size_t allocated = 0;  ///< Of device memory.

  struct Node {
    std::string kernel;  ///< Empty for an empty node, and "event" for one that records an event.
    std::vector<std::size_t> dependencies;
  };
  std::vector<Node> last_graph;  ///< The one instantiated last.
};

[[gnu::visibility("default")]] Controls& controls();
/// A context that the backend does not own, for a test to make current.
[[gnu::visibility("default")]] CUcontext foreign_context();

}  // namespace halyard::fake
