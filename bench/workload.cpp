#include "workload.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <stdexcept>

namespace halyard::bench {

BufferId Workload::add_input(Words contents) {
  buffers.push_back({.size = contents.size_bytes(), .contents = contents});
  return static_cast<BufferId>(buffers.size() - 1);
}

BufferId Workload::add_random_input(std::uint64_t size) {
  owned_contents.push_back(std::make_unique<const std::vector<std::uint32_t>>(
      random_words(size / sizeof(std::uint32_t), buffers.size())));
  return add_input(*owned_contents.back());
}

BufferId Workload::add_buffer(std::uint64_t size, Placement placement) {
  buffers.push_back({.size = size, .placement = placement});
  return static_cast<BufferId>(buffers.size() - 1);
}

BufferId Workload::resolve(BufferId buffer, std::size_t slot_set) const {
  const auto& slots = slot_sets.front();
  const auto slot = std::ranges::find(slots, buffer);
  return slot == slots.end() ? buffer : slot_sets[slot_set][slot - slots.begin()];
}

bool Workload::uses_slot(const Step& step) const {
  return std::ranges::find_first_of(step.bind, slot_sets.front()) != step.bind.end();
}

Outputs interpret(const Workload& workload, std::size_t slot_set) {
  std::vector<std::vector<std::uint32_t>> written(workload.buffers.size());
  const auto storage = [&](BufferId buffer) -> std::span<std::uint32_t> {
    written[buffer].resize(workload.buffers[buffer].size / sizeof(std::uint32_t));
    return written[buffer];
  };
  const auto contents = [&](BufferId buffer) -> Words {
    const Words initial = workload.buffers[buffer].contents;
    return written[buffer].empty() && !initial.empty() ? initial : storage(buffer);
  };

  std::vector<Words> inputs;
  for (const Step& step : workload.steps) {
    const KernelSpec& kernel = workload.kernels[step.kernel];
    std::span<std::uint32_t> output;
    inputs.clear();
    for (std::size_t i = 0; i < step.bind.size(); ++i) {
      const BufferId buffer = workload.resolve(step.bind[i], slot_set);
      if (writes(kernel.shader.entry_point().bindings[i].access)) {
        output = storage(buffer);
      } else {
        inputs.push_back(contents(buffer));
      }
    }
    kernel.reference(inputs, output);
  }

  Outputs outputs;
  for (const BufferId output : workload.outputs) {
    const Words words = contents(workload.resolve(output, slot_set));
    outputs.emplace_back(words.begin(), words.end());
  }
  return outputs;
}

void require_equal(Words actual, Words expected, std::string_view what) {
  if (actual.size() != expected.size()) {
    throw std::runtime_error(
        fmt::format("{} has {} words, but the CPU has {}", what, actual.size(), expected.size()));
  }
  const auto [got, wanted] = std::ranges::mismatch(actual, expected);
  if (got != actual.end()) {
    throw std::runtime_error(fmt::format("{}: word {} is {:#010x}, but the CPU has {:#010x}", what,
                                         got - actual.begin(), *got, *wanted));
  }
}

std::vector<std::uint32_t> random_words(std::size_t count, std::uint64_t seed) {
  // A counter through a multiply-and-shift mixer: <random>'s engines take several times as long.
  constexpr std::uint64_t kGoldenRatio = 0x9e3779b97f4a7c15;
  std::vector<std::uint32_t> words(count);
  std::uint64_t counter = seed << 40;
  for (std::uint32_t& word : words) {
    const std::uint64_t spread = ++counter * kGoldenRatio;
    word = static_cast<std::uint32_t>((spread ^ spread >> 32) * kGoldenRatio >> 32);
  }
  return words;
}

}  // namespace halyard::bench
