// Random passes, dispatches and copies on a few textures, against the same done in order on the
// host.
#include <algorithm>

#include "conformance/graphics/fixture.hpp"

namespace halyard::test {
namespace {

class GraphicsRandomGraphs : public GraphicsConformance {
 protected:
  /// A texture as the graph knows it, and what it should hold.
  struct Subject {
    TextureView view;
    HostTexture host;
    Texture texture{};  ///< Empty for a transient.
  };

  /// One mip of one layer.
  struct Sheet {
    Subject* subject;
    Region region;

    TextureView view() const { return subject->view.mip(region.mip).layer(region.origin.z); }
  };

  void check_graph(std::uint32_t seed, const Kernel& stir, const RenderPipeline& salted) {
    SCOPED_TRACE("seed " + std::to_string(seed));
    dice_ = Dice(seed);
    std::vector<SlotBinding> slots;
    const TextureShape mips{Format::r32uint, {6, 4}, Dimension::d2, 3};
    const TextureShape layers{Format::r32uint, {4, 4, 3}, Dimension::d2_array, 2};
    for (const TextureShape& shape : {mips, has(capability::texture_views) ? layers : mips, mips}) {
      const HostTexture host(shape, dice_.word() / 16);
      const Texture image =
          texture_like(host, TextureUsage::sampled | TextureUsage::target | TextureUsage::storage);
      subjects_.push_back({image, host, image});
      if (dice_.one_in(2)) continue;
      const TextureSlot slot = graph_.texture_slot("slot", shape);
      subjects_.back().view = slot;
      slots.emplace_back(slot, image);
    }
    for (int step = 0; step < 40; ++step) {
      if (step % 8 == 0) start_transient(dice_.one_in(3) ? subjects_[1].host.shape() : mips);
      add_command(stir, salted);
    }
    run(graph_, slots);
    for (const Subject& subject : subjects_) {
      EXPECT_TRUE(!subject.texture || matches(subject.texture, subject.host));
    }
    graph_.clear();
    subjects_.clear();
  }

 private:
  /// Takes the place of the one before the last, so that lives overlap and memory is used again.
  void start_transient(TextureShape shape) {
    if (subjects_.size() == 5) subjects_.erase(subjects_.begin() + 3);
    subjects_.push_back({graph_.transient_texture("scratch", shape), {shape, dice_.word() / 16}});
    const Subject& added = subjects_.back();
    for (std::uint32_t mip = 0; mip < shape.mips; ++mip) {
      graph_.copy(graph_.data(bytes_of(added.host.mip(mip))), added.view.mip(mip));
    }
  }

  Sheet pick() {
    Subject& subject = subjects_[dice_.below(subjects_.size())];
    const std::uint32_t mip = dice_.below(subject.host.shape().mips);
    const Extent size = size_of_mip(subject.host.shape(), mip);
    return {&subject, {mip, {0, 0, dice_.below(size.depth)}, {size.width, size.height}}};
  }

  void add_command(const Kernel& stir, const RenderPipeline& salted) {
    const Sheet from = pick();
    const Sheet to = pick();
    const bool same_sheet =
        from.region.mip == to.region.mip && from.region.origin.z == to.region.origin.z;
    if (from.subject == to.subject && (same_sheet || !has(capability::texture_views))) return;

    const Words source = from.subject->host.read(from.region);
    Words texels = to.subject->host.read(to.region);
    const auto [width, height, depth] = to.region.size;
    const Extent& period = from.region.size;
    // Each command writes the columns before this one.
    const std::uint32_t end = 1 + dice_.below(std::min(width, period.width));
    const std::uint32_t salt = dice_.word();
    const auto update = [&](std::uint32_t rows, auto result) {
      for (std::uint32_t i = 0; i < end * rows; ++i) {
        std::uint32_t& texel = texels[i / end * width + i % end];
        texel = result(texel, source[i / end % period.height * period.width + i % end]);
      }
    };
    const std::uint32_t action = dice_.below(4);
    if (action == 0) {
      const std::uint32_t rows = std::min(height, period.height);
      graph_.copy(from.view(), to.view(), {.size = {end, rows}});
      update(rows, [](std::uint32_t, std::uint32_t term) { return term; });
    } else if (action == 1) {
      graph_.dispatch(stir, {.groups = {end, height},
                             .bind = {{from.view(), sampler()}, to.view()},
                             .push = bytes_of(salt)});
      update(height, [&](std::uint32_t old, std::uint32_t term) { return old * 3 + term + salt; });
    } else {
      ColorAttachment target{to.view()};
      if (action == 2) {
        target.clear = Color{static_cast<double>(salt)};
        texels.assign(texels.size(), salt);
      }
      graph_.begin_pass({.color = {target}});
      graph_.draw(salted, {.count = 3,
                           .bind = {{from.view(), sampler()}},
                           .push = bytes_of(salt),
                           .scissor = Scissor{0, 0, end, height}});
      graph_.end_pass();
      update(height, [&](std::uint32_t, std::uint32_t term) { return term * 5 + salt; });
    }
    to.subject->host.write(to.region, texels);
  }

  Dice dice_{0};
  Graph graph_;
  std::vector<Subject> subjects_;
};
INSTANTIATE_TEST_SUITE_P(, GraphicsRandomGraphs, testing::ValuesIn(devices_under_test()),
                         device_suffix);

TEST_P(GraphicsRandomGraphs, MatchTheSameCommandsRunOneByOne) {
  const Kernel stir = kernel("stir");
  const RenderPipeline salted = pipeline(
      {.vertex = shader("cover"), .fragment = shader("salted"), .targets = {{Format::r32uint}}});
  for (std::uint32_t seed = 0; seed < 20 && !HasFailure(); ++seed) {
    check_graph(first_seed() + seed, stir, salted);
  }
}

}  // namespace
}  // namespace halyard::test
