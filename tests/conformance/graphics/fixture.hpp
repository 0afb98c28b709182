#pragma once

#include <array>
#include <functional>
#include <string>
#include <vector>

#include "conformance/conformance.hpp"
#include "conformance/graphics/host_texture.hpp"

// NOLINTBEGIN(bugprone-macro-parentheses): the argument names a type
/// Declares a suite whose tests run once for each device under test that has graphics.
#define HALYARD_GRAPHICS_SUITE(Name) \
  using Name = GraphicsConformance;  \
  INSTANTIATE_TEST_SUITE_P(, Name, testing::ValuesIn(devices_under_test()), device_suffix)
// NOLINTEND(bugprone-macro-parentheses)

namespace halyard::test {

using Vec4 = std::array<float, 4>;
using Numbers = std::vector<double>;

inline constexpr Vec4 kRed{1, 0, 0, 1};
inline constexpr Vec4 kGreen{0, 1, 0, 1};
inline constexpr Vec4 kBlue{0, 0, 1, 1};
inline constexpr Vec4 kWhite{1, 1, 1, 1};

/// The size of most targets.
inline constexpr Extent kCanvas{4, 4};

/// The push constants of quad.vert.
struct Quad {
  Vec4 box{-1, 1, 1, -1};  ///< Left, top, right and bottom, in clip space.
  Vec4 color = kWhite;
  float depth = 0.5;
  float slope = 0;
};

/// A vertex of plain.vert.
struct Vertex {
  Vec4 position{};
  Vec4 color = kWhite;
};
VertexBufferLayout layout_of_vertex();

/// Clip-space coordinates for pixels counted from the top left of a target.
Vec4 point_at(float x, float y, float depth = 0.5, const Extent& target = kCanvas);
Vec4 box_at(float x, float y, float width, float height, const Extent& target = kCanvas);
inline Vec4 column_at(float x) { return box_at(x, 0, 1, 4); }
inline Vec4 row_at(float y) { return box_at(0, y, 4, 1); }
/// The same pixels, wound clockwise.
inline Vec4 mirrored(const Vec4& box) { return {box[2], box[1], box[0], box[3]}; }

/// The sketch of a canvas whose rows are all alike.
inline std::string rows_of(const std::string& row) {
  return row + ' ' + row + ' ' + row + ' ' + row;
}

/// The centres of a mip's texels, row by row, as points for GraphicsConformance::probe.
std::vector<Vec4> centres_of(const Extent& size);

/// The rgba8unorm texels of a sketch, which has a letter for each and a space between rows: the
/// initial of red, green, blue, cyan, magenta, yellow or white, K for black, and a dot for zero.
Words texels_of(std::string_view sketch);

/// One of every four numbers.
Numbers channel(const Numbers& texels, std::size_t index);
Numbers numbers_from(const Words& bits, Numeric numeric);
testing::AssertionResult all_near(const Numbers& actual, const Numbers& expected, double tolerance);

/// Zero, unless --gtest_random_seed asks for other random cases than the usual ones.
std::uint32_t first_seed();

ShaderDesc shader(std::string_view name);
/// `desc` with quad.vert, paint.frag and one rgba8unorm target in place of what it leaves out.
RenderPipelineDesc completed(RenderPipelineDesc desc);

/// Begins a pass that clears its one target to zero.
void begin_clearing(Graph& graph, const TextureView& target);
/// Draws with a pipeline that has quad.vert.
void draw_quad(Graph& graph, const RenderPipeline& pipeline, const Quad& quad, DrawDesc desc = {});

/// Skips the test on a device without capability::graphics.
///
/// A test that gives a graph to `run` runs twice: with such graphs submitted as they are, and then
/// with each compiled first.
class GraphicsConformance : public Conformance {
 protected:
  void SetUp() override;
  void TestBody() override = 0;
  void TearDown() override;

  using Conformance::run;
  void run(const Graph& graph, const List<SlotBinding>& slots = {});
  /// For a test that tries both ways itself.
  void run_only_once() { runs_twice_ = false; }

  bool has(std::string_view capability) const { return device_.info().has(capability); }
  FormatSupport support(Format format) const { return device_.info().support(format); }

  Texture texture(const TextureDesc& desc) const;
  Texture texture_like(const HostTexture& host, TextureUsage usage = TextureUsage::usual) const;
  /// A texture of the size kCanvas.
  Texture canvas(Format format = Format::rgba8unorm, std::uint32_t samples = 1) const;
  Texture sketched(std::string_view sketch) const;
  Sampler sampler(const SamplerDesc& desc = {}) const;
  /// Of `completed(desc)`. It lives until the test ends.
  RenderPipeline pipeline(RenderPipelineDesc desc = {});

  /// All layers of a mip.
  Octets octets_of(const Texture& texture, std::uint32_t mip = 0) const;
  Words words_of(const Texture& texture, std::uint32_t mip = 0) const;
  /// The reverse of texels_of, with a question mark for any other colour.
  std::string sketch_of(const Texture& texture) const;
  /// Whether every mip has the bytes of `host`'s.
  testing::AssertionResult matches(const Texture& texture, const HostTexture& host) const;

  /// The sketch that the draws of one pass leave on an empty canvas.
  std::string painted(const std::function<void(Graph&)>& draws,
                      const DepthStencilAttachment& depth_stencil = {});
  std::string drawn(const RenderPipeline& pipeline, const DrawDesc& desc);

  /// The four numbers that the kernel probe_NAME sees at each point.
  Numbers probe(std::string_view name, const List<Binding>& images,
                const std::vector<Vec4>& points);
  /// As a shader sees them, which needs no capability.
  Numbers depths_of(const Texture& texture);
  Numbers stencils_of(const Texture& texture);

 private:
  bool runs_twice_ = true;
  bool ran_a_graph_ = false;
  bool compiles_graphs_ = false;
  // Kept so that their native pipelines are built only once.
  std::vector<Kernel> probes_;
  std::vector<RenderPipeline> pipelines_;
};

}  // namespace halyard::test
