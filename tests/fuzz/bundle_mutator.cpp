// Half of the time, changes one field of an interface and writes the bundle again. Changing bytes
// seldom makes a longer list.
#include <algorithm>
#include <array>
#include <random>
#include <type_traits>

#include "bundle/read.hpp"
#include "bundle/write.hpp"
#include "sealed.hpp"
#include "target.hpp"

namespace halyard::fuzz {
namespace {

class InterfaceMutator {
 public:
  explicit InterfaceMutator(unsigned seed) : dice_(seed) {}

  std::size_t below(std::size_t count) { return dice_() % count; }

  template <class T>
  void change(std::vector<T>& list) {
    if (list.empty()) return list.resize(1);
    const auto at = list.begin() + static_cast<std::ptrdiff_t>(below(list.size()));
    switch (below(12)) {
      case 0: list.erase(at); break;
      case 1: change(list.emplace_back(T(*at))); break;
      case 2: change(list.emplace_back(T(list.back()))); break;
      default: change(*at);
    }
  }

 private:
  void change_one(auto&... fields) {
    std::size_t skipped = below(sizeof...(fields));
    ((skipped-- == 0 ? change(fields) : void()), ...);
  }

  template <class T>
    requires std::is_scalar_v<T>
  void change(T& value) {
    const auto old = static_cast<std::uint64_t>(value);
    const std::uint64_t power = std::uint64_t{1} << below(8 * sizeof(T));
    const std::array<std::uint64_t, 6> values{old + 1, old - 1, below(24), 0, power, power - 1};
    value = static_cast<T>(values[below(values.size())]);
  }

  void change(std::string& text) { text = below(2) == 0 ? "" : text + 'x'; }
  void change(SamplerPair& it) { change_one(it.texture, it.sampler); }
  void change(PushMember& it) { change_one(it.name, it.type, it.offsets); }
  void change(ConstantInfo& it) { change_one(it.name, it.id, it.type, it.default_bits); }
  void change(SizeStep& it) { change_one(it.op, it.value); }
  void change(MemoryTerm& it) { change_one(it.bytes, it.lengths); }
  void change(BindingSite& it) { change_one(it.index, it.set_word, it.binding_word); }
  void change(MatrixType& it) { change_one(it.role, it.component, it.rows, it.columns, it.scope); }
  void change(MatrixUse& it) { change_one(it.types, it.saturates); }
  void change(Variant& it) {
    change_one(it.name, it.format, it.capabilities, it.binding_sites, it.matrices);
  }
  void change(Varying& it) {
    change_one(it.location, it.type, it.components, it.first_component, it.second_source);
  }
  void change(Repeat& it) { change_one(it.stride, it.count); }
  void change(BlockField& it) { change_one(it.type, it.offset, it.repeats); }
  void change(BindingInfo& it) {
    change_one(it.names, it.kind, it.access, it.set, it.binding, it.min_size, it.array_size,
               it.array_length, it.dimension, it.numeric, it.multisampled, it.compares, it.format,
               it.block.fields, it.block.reinterpreted, it.block.packed);
  }

  void change(Size& it) {
    if (it.steps.empty() || below(2) == 0) return change_one(it.fixed, it.steps);
    change(it.steps.emplace_back(SizeStep{SizeOp::number}).value);
    it.steps.push_back({static_cast<SizeOp>(below(20))});
  }

  void change(EntryPoint& it) {
    if (below(3) == 0) return change(it.bindings);
    change_one(it.name, it.stage, it.push_size, it.push_members, it.constants,
               it.group_size[below(3)], it.array_lengths, it.workgroup_memory, it.private_memory,
               it.task_payload, it.inputs, it.outputs, it.sampler_pairs, it.writes_point_size,
               it.max_vertices, it.max_primitives, it.uses_addresses, it.variants,
               it.timed_variants);
  }

  std::mt19937 dice_;
};

/// The runtime reads no code, so a little of it leaves more of the changes for the rest.
void shorten_code(std::vector<Variant>& variants) {
  constexpr std::uint32_t kWords = 8;
  for (Variant& variant : variants) {
    variant.code = variant.code.first(std::min(variant.code.size(), std::size_t{4} * kWords));
    for (BindingSite& site : variant.binding_sites) {
      site.set_word %= kWords;
      site.binding_word %= kWords;
    }
  }
}

/// Empty if the bytes are to be changed instead.
std::vector<std::byte> with_changed_interface(Bytes input, unsigned seed) {
  InterfaceMutator mutator(seed);
  if (mutator.below(2) == 0) return {};
  const std::vector<std::byte> bytes = sealed(input);
  auto entry_points = bundle::read(bytes);
  if (!entry_points) return {};
  for (EntryPoint& entry : *entry_points) {
    shorten_code(entry.variants);
    shorten_code(entry.timed_variants);
  }
  mutator.change(*entry_points);
  return bundle::write(*entry_points);
}

}  // namespace
}  // namespace halyard::fuzz

std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size, std::size_t max_size,
                                    unsigned seed) {
  using namespace halyard::fuzz;
  const auto changed = with_changed_interface(std::as_bytes(std::span(data, size)), seed);
  return replace_or_mutate(data, size, max_size, changed);
}
