// Halyard as its manual shows it: one Graph that is cleared and filled again.
#include <vector>

#include "must.hpp"
#include "runners/frame_jobs.hpp"

namespace halyard::bench {
namespace {

class HalyardFrames final : public Job {
 public:
  HalyardFrames(const Frame& frame, Device device, Encoding encoding, Binds binds)
      : frame_(frame), device_(std::move(device)), binds_(binds) {
    for (const Frame::Image& image : frame.images) {
      images_.push_back(must(device_.create_texture(
          {.format = image.format,
           .size = {image.size, image.size},
           .usage = image.texels.empty() ? TextureUsage::sampled | TextureUsage::target
                                         : TextureUsage::sampled,
           .data = bytes_of(image.texels)})));
    }
    for (const Frame::Mesh& mesh : frame.meshes) {
      meshes_.push_back({{upload(bytes_of(mesh))}, upload(bytes_of(Frame::kIndices))});
      if (frame.streams_meshes) break;
    }
    if (binds != Binds::lists) create_groups();
    const Bundle shaders = binds == Binds::table ? frame_shaders({{"TABLE"}}) : frame_shaders();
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
  struct Mesh {
    std::array<Range, 1> vertices;
    Range indices;
  };

  Buffer upload(Bytes bytes) const { return must(device_.create_buffer({.data = bytes})); }

  void create_groups() {
    layouts_ = {{{.kind = BindingKind::uniform_buffer}},
                {{0, BindingKind::sampled_texture}, {1, BindingKind::sampler}},
                {{.kind = BindingKind::uniform_buffer, .dynamic_offset = true}}};
    const auto create = [&](std::size_t set, const List<Binding>& bind) {
      return must(device_.create_bind_group({.bind = bind, .layout = layouts_[set]}));
    };
    view_ = create(0, {ambient_});
    object_ = create(2, {objects_.slice(0, Frame::Object::kBoundBytes)});
    if (binds_ == Binds::groups) {
      for (const Texture& image : images_) materials_.push_back(create(1, {image, sampler_}));
      return;
    }
    std::vector<Binding> table(images_.size());
    for (std::size_t index = 0; index < table.size(); ++index) {
      if (!frame_.images[index].texels.empty()) table[index] = images_[index];
    }
    layouts_[1][0].array_size = static_cast<std::uint32_t>(table.size());
    layouts_[1][0].table = true;
    table_ = create(1, {Binding::array(table), sampler_});
  }

  RenderPipeline create_pipeline(const Bundle& shaders, const Frame::State& state) const {
    RenderPipelineDesc desc{
        .vertex = {shaders},
        .vertex_buffers = {{.stride = 8, .attributes = {{.format = VertexFormat::float32x2}}}},
        .primitive = {.cull = state.culls_back ? Cull::back : Cull::none},
        .layouts = layouts_};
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
    if (frame_.streams_meshes) meshes_[0].vertices = {graph_.data(bytes_of(frame_.meshes))};
    for (const Frame::Pass& pass : frame_.passes) {
      PassDesc desc;
      if (pass.color != Frame::kNone)
        desc.color = {{.view = images_[pass.color], .clear = Color{}}};
      if (pass.depth != Frame::kNone) {
        desc.depth_stencil = {.view = images_[pass.depth], .clear_depth = pass.clear_depth};
      }
      graph_.begin_pass(desc);
      add_draws(pass, number);
      graph_.end_pass();
    }
    return graph_;
  }

  /// As the other APIs' runners do, it sets only what differs from the last draw.
  void add_draws(const Frame::Pass& pass, std::size_t number) {
    std::array<BoundGroup, 3> groups{view_, table_};
    DrawDesc desc{.count = Frame::kIndices.size(), .index_format = IndexFormat::uint16};
    if (binds_ != Binds::lists) desc.bind_groups = groups;
    Bound bound;
    for (const Frame::Draw& draw : pass.draws) {
      if (draw.is_culled_in(number)) continue;
      const std::uint32_t mesh = frame_.streams_meshes ? 0 : draw.mesh;
      if (changes(bound.mesh, mesh)) {
        desc.vertices = meshes_[mesh].vertices;
        desc.indices = meshes_[mesh].indices;
      }
      desc.base_vertex = static_cast<std::int32_t>(4 * (draw.mesh - mesh));
      desc.scissor = draw.scissor;
      const std::size_t offset = draw.object * sizeof(Frame::Object);
      if (binds_ != Binds::lists) {
        if (!table_ && changes(bound.image, draw.image)) groups[1] = materials_[draw.image];
        if (changes(bound.object, draw.object)) groups[2] = {object_, offset};
      } else if (frame_.states[draw.state].has_color) {
        desc.bind = {ambient_, images_[draw.image], sampler_,
                     objects_.slice(offset, Frame::Object::kBoundBytes)};
      } else {
        desc.bind = {ambient_, objects_.slice(offset, Frame::Object::kBoundBytes)};
      }
      graph_.draw(pipelines_[draw.state], desc);
    }
  }

  const Frame& frame_;
  Device device_;
  Binds binds_;
  Buffer ambient_ = upload(bytes_of(Frame::kAmbient));
  Buffer objects_ = upload(bytes_of(frame_.objects));
  Sampler sampler_ = must(device_.create_sampler({.mag_filter = Filter::nearest,
                                                  .min_filter = Filter::nearest,
                                                  .mip_filter = Filter::nearest}));
  std::vector<Texture> images_;
  std::vector<Mesh> meshes_;
  std::vector<BindGroupLayout> layouts_;
  BindGroup view_;
  std::vector<BindGroup> materials_;
  BindGroup table_;
  BindGroup object_;
  std::vector<RenderPipeline> pipelines_;
  Graph graph_;
  Program program_;
  Fence done_;
};

}  // namespace

std::unique_ptr<Job> load_on_halyard(const Frame& frame, Device device, Encoding encoding,
                                     Binds binds) {
  return std::make_unique<HalyardFrames>(frame, std::move(device), encoding, binds);
}

}  // namespace halyard::bench
