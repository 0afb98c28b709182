#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "plan/index_table.hpp"
#include "runtime/handles/internals.hpp"
#include "runtime/pipelines/shader_set.hpp"

/// What a graph remembers of the bindings that it has checked, so that it checks them only once.
/// The graph keeps alive every object that these point to.
namespace halyard::detail {

/// Where a graph's Work has a bind group.
struct GroupNumbers {
  std::uint32_t ranges = 0;  ///< The first of its entries' ranges.
  std::uint32_t sets = 0;    ///< The first of its descriptor sets, among the Work's groups.
};

/// A group that suits some of a pipeline's bindings, and whose uses the command or pass has.
struct AdmittedGroup {
  const UsedSet* set = nullptr;
  const BindGroupState* group = nullptr;
  GroupNumbers numbers{};
  std::uint32_t accesses = 0;  ///< The Access to each entry with a dynamic offset, in two bits.
  bool is_native = false;      ///< Whether the pipeline can bind its descriptor set as it is.
  std::uint32_t offsets = 0;   ///< Where the Work has the dynamic offsets that it was last given.
};

/// The bind groups of the open pass.
struct GroupMemo {
  std::vector<AdmittedGroup> admitted;
  plan::IndexTable index;
  // Of the last draw that had DrawDesc::bind_groups.
  std::array<AdmittedGroup, plan::kMaxSets> last{};  ///< For each of its used sets.
  std::uint32_t last_bound = plan::kNone;
  HalyardSpan last_ranges{};
  bool last_are_native = false;

  void forget_last() {
    for (AdmittedGroup& each : last) each.set = nullptr;
  }
  void clear() {
    admitted.clear();
    index.clear();
    forget_last();
  }
};

/// A range as a draw gave it. It is not kept alive, and so only good for comparing.
struct GivenRange {
  const BufferState* buffer = nullptr;
  std::uint64_t graph = 0;
  std::uint32_t local = 0;
  std::uint64_t offset = 0;
  std::uint64_t size = 0;
  bool open_ended = false;

  void set(const Range& range) {
    *this = {Internals::buffer(range).get(),
             Internals::graph(range),
             Internals::resource(range),
             range.offset(),
             range.size(),
             Internals::open_ended(range)};
  }
  bool is(const Range& range) const {
    return buffer == Internals::buffer(range).get() && offset == range.offset() &&
           size == range.size() && local == Internals::resource(range) &&
           graph == Internals::graph(range) && open_ended == Internals::open_ended(range) &&
           !Internals::overran(range);
  }
};

/// The vertex and index buffers that the open pass was last given, and where the Work has them.
struct GeometryMemo {
  const RenderPipelineState* pipeline = nullptr;  ///< Null if `vertices` are stale.
  std::array<GivenRange, kMaxVertexBuffers> vertices{};
  HalyardSpan listed_vertices{};
  std::uint32_t index_size = 0;  ///< Zero if `indices` is stale.
  GivenRange indices;
  std::uint32_t listed_indices = 0;

  void clear() {
    pipeline = nullptr;
    index_size = 0;
  }
};

/// The single textures and samplers in a graph's bind lists.
struct ImageMemo {
  /// What was given, and the type of the binding that took it.
  struct Key {
    const TextureState* texture = nullptr;
    const SamplerState* sampler = nullptr;
    std::uint64_t graph = 0;
    std::uint32_t local = 0;
    std::uint64_t type = 0;
    ViewDesc part{};

    bool operator==(const Key&) const = default;
  };
  struct Known {
    Key key;
    HalyardRange range{};
    std::uint32_t pass = plan::kNone;  ///< As OpenPass::begin: the last that has its use.
  };

  std::vector<Known> known;
  plan::IndexTable index;

  void clear() {
    known.clear();
    index.clear();
  }
};

}  // namespace halyard::detail
