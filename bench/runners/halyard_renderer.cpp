// Halyard in its best ordinary use: one DrawDesc, with each draw's own range of the uniforms.
#include <array>
#include <string>
#include <utility>
#include <vector>

#include "must.hpp"
#include "runners/renderer.hpp"

namespace halyard::bench {
namespace {

class PictureJob final : public Job {
 public:
  PictureJob(const Device& device, const std::vector<RenderPipeline>& pipelines,
             const std::vector<Permutation>& states, const Picture& picture, Encoding encoding)
      : device_(device),
        pipelines_(pipelines),
        states_(states),
        picture_(picture),
        color_(create_target(Format::rgba8unorm)),
        depth_(create_target(Format::depth32float)),
        corners_(must(device.create_buffer({.data = bytes_of(kCorners)}))),
        tiles_(must(device.create_buffer({.data = bytes_of(picture.tiles)}))) {
    if (encoding == Encoding::once) program_ = must(device.compile(write_graph()));
    must(device.wait_idle());
  }

  void submit(std::size_t /*slot_set*/) override {
    done_ = must(program_ ? device_.submit(program_) : device_.submit(write_graph()));
  }
  bool poll() override { return must(done_.poll()); }
  void wait() override { must(done_.wait()); }
  void read(BufferId /*buffer*/, std::span<std::uint32_t> words) override {
    must(device_.read(color_, std::as_writable_bytes(words)));
  }

 private:
  Texture create_target(Format format) const {
    return must(device_.create_texture(
        {.format = format, .size = {picture_.size, picture_.size}, .usage = TextureUsage::target}));
  }

  const Graph& write_graph() {
    graph_.clear();
    graph_.begin_pass(
        {.color = {{.view = color_, .clear = Color{}}},
         .depth_stencil = {.view = depth_, .clear_depth = kClearDepth, .store = Store::discard}});
    std::array<Binding, 1> tile;
    DrawDesc desc{.vertices = {corners_}, .bind = tile};
    for (std::size_t draw = 0; draw < picture_.tiles.size(); ++draw) {
      const std::uint32_t pipeline = picture_.pipelines[draw];
      desc.count = states_[pipeline].vertices();
      desc.first = states_[pipeline].first_vertex();
      tile[0] = tiles_.slice(draw * sizeof(Tile), Tile::kBoundBytes);
      graph_.draw(pipelines_[pipeline], desc);
    }
    graph_.end_pass();
    return graph_;
  }

  const Device& device_;
  const std::vector<RenderPipeline>& pipelines_;
  const std::vector<Permutation>& states_;
  const Picture& picture_;
  Texture color_;
  Texture depth_;
  Buffer corners_;
  Range tiles_;
  Graph graph_;
  Program program_;
  Fence done_;
};

class HalyardRenderer final : public Renderer {
 public:
  HalyardRenderer(Device device, bool baked) : device_(std::move(device)), baked_(baked) {}

  std::string_view name() const override { return baked_ ? "Halyard, baked" : "Halyard"; }

  void start_over(std::uint32_t salt) override {
    pipelines_.clear();
    states_.clear();
    shaders_ = pack_embedded({"tile.vert", "tile.frag"}, {{"SALT", std::to_string(salt)}});
  }

  void add_pipeline(const Permutation& state) override {
    const Blend blend{.dst = state.blends ? BlendFactor::one : BlendFactor::zero, .op = state.op};
    const WriteMask mask =
        state.writes_alpha ? WriteMask::all : WriteMask::red | WriteMask::green | WriteMask::blue;
    states_.push_back(state);
    pipelines_.push_back(must(device_.create_render_pipeline(
        {.vertex = {shaders_},
         .fragment = {shaders_},
         .vertex_buffers = {{.stride = 8, .attributes = {{.format = VertexFormat::float32x2}}}},
         .primitive = {.topology = state.strip ? Topology::triangle_strip : Topology::triangle_list,
                       .cull = state.culls_back ? Cull::back : Cull::none},
         .targets = {{Format::rgba8unorm, blend, blend, mask}},
         .depth_stencil = {Format::depth32float, state.compare, state.writes_depth},
         .baked = baked_})));
  }

  std::unique_ptr<Job> load(const Picture& picture, Encoding encoding) override {
    return std::make_unique<PictureJob>(device_, pipelines_, states_, picture, encoding);
  }

 private:
  Device device_;
  bool baked_;
  Bundle shaders_;
  std::vector<RenderPipeline> pipelines_;
  std::vector<Permutation> states_;
};

}  // namespace

std::unique_ptr<Renderer> open_halyard_renderer(Device device, bool baked) {
  return std::make_unique<HalyardRenderer>(std::move(device), baked);
}

}  // namespace halyard::bench
