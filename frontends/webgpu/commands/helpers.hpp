#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <span>
#include <string_view>

#include "commands/commands.hpp"
#include "halyard/graph.hpp"
#include "objects/buffer.hpp"

namespace halyard::webgpu {

/// Adds the kernels of helpers.wgsl to graphs, compiling each when it is first needed. Results are
/// in transients. Only one thread may use it at a time.
class Helpers {
 public:
  explicit Helpers(const Context& device) : device_(device) {}

  /// The counts of an indirect dispatch, or zeros if they exceed the limit.
  Range checked_dispatch(Graph& graph, const Buffer& buffer, std::uint64_t offset);
  /// The records of `draws`, with zeros for those that break a rule.
  Range checked_draws(Graph& graph, const Buffer& buffer, const cmd::DrawIndirect& draws,
                      std::uint32_t indices);
  Range in_nanoseconds(Graph& graph, const QuerySet& set, std::uint32_t first, std::uint32_t count);
  /// `pairs` has an index into the words of `to` and then the word to put there, for each of up to
  /// four million different indices.
  void scatter(Graph& graph, std::span<const std::uint32_t> pairs, const Range& to);

 private:
  struct Call {
    std::string_view entry;
    const halyard::Buffer& source;
    std::uint64_t offset;
    std::uint32_t count;
    std::uint32_t item_size;
    std::uint32_t a;
    std::uint32_t b;
  };

  const Kernel& kernel_for(std::string_view entry);
  Range run(Graph& graph, const Call& call);

  const Context& device_;
  std::map<std::string_view, Kernel> kernels_;
};

}  // namespace halyard::webgpu
