#pragma once

#include <array>
#include <cstdint>

#include "commands/render_bundle.hpp"
#include "objects/pipeline.hpp"
#include "rules/limits.hpp"

namespace halyard::webgpu {

/// The pipeline, bind groups and vertex buffers that are set in a pass or a bundle, and the rules
/// for dispatching and drawing with them.
class BoundState {
 public:
  explicit BoundState(const Caps& caps) : caps_(caps) {}

  void reset();
  void set_pipeline(const Pipeline& pipeline);
  /// `group` may be null. `offsets` is borrowed.
  void set_group(std::uint32_t index, const BindGroup* group, Words offsets);
  void set_immediates(std::uint32_t offset, std::size_t words);
  void set_vertices(std::uint32_t slot, const Buffer* buffer, std::uint64_t offset,
                    std::uint64_t size);
  void set_indices(const Buffer& buffer, std::uint32_t index_size, std::uint64_t offset,
                   std::uint64_t size);

  /// Checks the bind groups against the pipeline, and adds their uses to `scope`.
  void check_dispatch(UsageScope& scope);
  /// The ends are those of the vertices and the instances that are drawn, or zero if not known.
  void check_draw(std::uint64_t vertex_end, std::uint64_t instance_end);
  void check_indices(std::uint64_t end) const;

 private:
  struct Group {
    const BindGroup* group = nullptr;
    Words offsets{};
  };

  void check_groups();
  void check_aliasing() const;

  const Caps& caps_;
  const Pipeline* pipeline_ = nullptr;
  std::array<Group, kMaxBindGroups> groups_{};
  bool groups_are_checked_ = false;
  std::uint64_t immediate_words_ = 0;  ///< A bit for each that is set.
  std::array<std::optional<std::uint64_t>, kMaxVertexBuffers> vertex_sizes_{};
  std::uint32_t index_size_ = 0;
  std::uint64_t index_count_ = 0;
};

}  // namespace halyard::webgpu
