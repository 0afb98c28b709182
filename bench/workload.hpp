#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "halyard/cpu_kernel.h"
#include "shader.hpp"

namespace halyard::bench {

using Words = std::span<const std::uint32_t>;
using BufferId = std::uint32_t;  ///< An index into Workload::buffers.

struct NamedConstant {
  std::string name{};
  std::uint32_t value = 0;
};

struct KernelSpec {
  Shader shader{};
  std::vector<NamedConstant> constants{};
  /// A whole dispatch on the CPU. `inputs` are the bindings that are only read, in order.
  std::function<void(std::span<const Words> inputs, std::span<std::uint32_t> output)> reference{};
  /// What runs in the shader's place on the CPU backend, and in its peers.
  HalyardCpuKernel native = nullptr;
};

/// Where Halyard keeps a buffer. The peers have no such choice.
enum class Placement : std::uint8_t { own_buffer, arena, transient };

struct BufferSpec {
  std::uint64_t size = 0;
  Words contents{};  ///< Borrowed, and only for Placement::own_buffer. Empty means zeros.
  Placement placement = Placement::own_buffer;
};

/// A dispatch that writes the whole of one buffer.
struct Step {
  std::uint32_t kernel = 0;  ///< An index into Workload::kernels.
  std::uint32_t groups = 1;
  std::vector<BufferId> bind{};
  /// The schedule as an expert would write it by hand, for raw Vulkan alone: a step depends only
  /// on steps of lower levels.
  std::uint32_t level = 0;
};

/// What a runner may prepare before the clock starts.
enum class Reuse : std::uint8_t {
  everything,      ///< Whatever the API can keep between submissions.
  fixed_bindings,  ///< The same, but nothing that names a slot's buffer.
  bindings,        ///< Bindings, but no commands. Such a workload has no slots or transients.
  nothing,         ///< Neither bindings nor commands. Likewise.
};

/// GPU work as plain data, which every runner can run and the CPU can check. Each submission gives
/// the same results, as no step reads what an earlier submission wrote.
struct Workload {
  std::string name{};
  std::vector<KernelSpec> kernels{};
  std::vector<BufferSpec> buffers{};
  std::vector<Step> steps{};
  std::vector<BufferId> outputs{};  ///< What is checked.
  /// Submissions take these in turn. The steps and outputs name the buffers of the first set, and
  /// each other set has a buffer to stand in for each of those.
  std::vector<std::vector<BufferId>> slot_sets{{}};
  Reuse reuse = Reuse::everything;
  /// What add_random_input made.
  std::vector<std::unique_ptr<const std::vector<std::uint32_t>>> owned_contents{};

  BufferId add_input(Words contents);
  BufferId add_random_input(std::uint64_t size);
  BufferId add_buffer(std::uint64_t size, Placement placement = Placement::own_buffer);

  /// The buffer that stands for `buffer` in a slot set.
  BufferId resolve(BufferId buffer, std::size_t slot_set) const;
  bool uses_slot(const Step& step) const;
};

/// The contents of Workload::outputs.
using Outputs = std::vector<std::vector<std::uint32_t>>;

/// Runs the steps on the CPU, in the order written.
Outputs interpret(const Workload& workload, std::size_t slot_set);

/// Throws, naming `what` and the first word that differs.
void require_equal(Words actual, Words expected, std::string_view what);

/// Equal for equal seeds, and made at gigabytes a second.
std::vector<std::uint32_t> random_words(std::size_t count, std::uint64_t seed);

}  // namespace halyard::bench
