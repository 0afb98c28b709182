// Halyard as its manual shows it: one Graph that is cleared and filled again, and `bind` lists.
#include <vector>

#include "must.hpp"
#include "runners/frame_jobs.hpp"

namespace halyard::bench {
namespace {

class HalyardFrames final : public Job {
 public:
  HalyardFrames(const Frame& frame, Device device, Encoding encoding)
      : frame_(frame), device_(std::move(device)) {
    for (const Frame::Image& image : frame.images) {
      images_.push_back(must(device_.create_texture(
          {.format = image.format,
           .size = {image.size, image.size},
           .usage = image.texels.empty() ? TextureUsage::sampled | TextureUsage::target
                                         : TextureUsage::sampled,
           .data = bytes_of(image.texels)})));
    }
    for (const Frame::Mesh& mesh : frame.meshes) {
      indices_.push_back(upload(bytes_of(Frame::kIndices)));
      if (frame.streams_meshes) break;
      vertices_.push_back(upload(bytes_of(mesh)));
    }
    const Bundle shaders = frame_shaders();
    for (const Frame::State& state : frame.states)
      pipelines_.push_back(create_pipeline(shaders, state));
    if (encoding == Encoding::once) program_ = must(device_.compile(write_graph(0)));
    must(device_.wait_idle());
  }

  void submit(std::size_t number) override {
    done_ = must(program_ ? device_.submit(program_) : device_.submit(write_graph(number)));
  }
  bool poll() override { return must(done_.poll()); }
  void wait() override { must(done_.wait()); }
  void read(BufferId /*buffer*/, std::span<std::uint32_t> words) override {
    must(device_.read(images_[frame_.result()], std::as_writable_bytes(words)));
  }

 private:
  Buffer upload(Bytes bytes) const { return must(device_.create_buffer({.data = bytes})); }

  RenderPipeline create_pipeline(const Bundle& shaders, const Frame::State& state) const {
    RenderPipelineDesc desc{
        .vertex = {shaders},
        .vertex_buffers = {{.stride = 8, .attributes = {{.format = VertexFormat::float32x2}}}},
        .primitive = {.cull = state.culls_back ? Cull::back : Cull::none}};
    if (state.has_color) {
      const Blend blend{.dst = state.adds ? BlendFactor::one : BlendFactor::zero};
      desc.fragment = {shaders};
      desc.targets = {{Format::rgba8unorm, blend, blend}};
    }
    if (state.has_depth) desc.depth_stencil = {Format::depth32float, state.compare, !state.adds};
    return must(device_.create_render_pipeline(desc));
  }

  const Graph& write_graph(std::size_t number) {
    graph_.clear();
    const Range streamed = frame_.streams_meshes ? graph_.data(bytes_of(frame_.meshes)) : Range();
    for (const Frame::Pass& pass : frame_.passes) {
      PassDesc desc;
      if (pass.color != Frame::kNone)
        desc.color = {{.view = images_[pass.color], .clear = Color{}}};
      if (pass.depth != Frame::kNone) {
        desc.depth_stencil = {.view = images_[pass.depth], .clear_depth = pass.clear_depth};
      }
      graph_.begin_pass(desc);
      for (const Frame::Draw& draw : pass.draws) {
        if (draw.culled_in != number) add(draw, streamed);
      }
      graph_.end_pass();
    }
    return graph_;
  }

  void add(const Frame::Draw& draw, const Range& streamed) {
    const Range object =
        objects_.slice(draw.object * sizeof(Frame::Object), Frame::Object::kBoundBytes);
    const bool streams = frame_.streams_meshes;
    graph_.draw(pipelines_[draw.state],
                {.count = Frame::kIndices.size(),
                 .base_vertex = streams ? static_cast<std::int32_t>(4 * draw.mesh) : 0,
                 .vertices = {streams ? streamed : vertices_[draw.mesh]},
                 .indices = indices_[streams ? 0 : draw.mesh],
                 .index_format = IndexFormat::uint16,
                 .bind = frame_.states[draw.state].has_color
                             ? List<Binding>{ambient_, images_[draw.image], sampler_, object}
                             : List<Binding>{ambient_, object},
                 .scissor = draw.scissor});
  }

  const Frame& frame_;
  Device device_;
  Buffer ambient_ = upload(bytes_of(Frame::kAmbient));
  Buffer objects_ = upload(bytes_of(frame_.objects));
  Sampler sampler_ = must(device_.create_sampler({.mag_filter = Filter::nearest,
                                                  .min_filter = Filter::nearest,
                                                  .mip_filter = Filter::nearest}));
  std::vector<Texture> images_;
  std::vector<Buffer> vertices_;
  std::vector<Buffer> indices_;
  std::vector<RenderPipeline> pipelines_;
  Graph graph_;
  Program program_;
  Fence done_;
};

}  // namespace

std::unique_ptr<Job> load_on_halyard(const Frame& frame, Device device, Encoding encoding) {
  return std::make_unique<HalyardFrames>(frame, std::move(device), encoding);
}

}  // namespace halyard::bench
