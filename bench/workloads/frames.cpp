// Frames such as an engine draws, which differ from one to the next.
#include "workloads/frames.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <random>

#include "halyard/capability.hpp"
#include "runners/frame_jobs.hpp"
#include "workloads/families.hpp"

namespace halyard::bench {
namespace {

/// Makes equal frames for equal calls.
class FrameMaker {
 public:
  FrameMaker(std::string name, std::uint32_t size)
      : frame_{.name = std::move(name), .size = size} {}

  /// Draws that are sorted into 4 states and up to 256 materials, over 64 meshes in random order.
  Frame scene(std::uint32_t draws) && {
    add_scene(draws);
    return std::move(frame_);
  }

  /// The same draws in no order, as when they are sorted by depth: most change every binding.
  Frame unsorted_scene(std::uint32_t draws) && {
    add_scene(draws);
    std::ranges::shuffle(frame_.passes.back().draws, random_);
    return std::move(frame_);
  }

  /// A scene whose objects each name one of the materials, for a shader that samples a table.
  Frame table_scene(std::uint32_t draws, std::uint32_t materials) && {
    add_scene(draws, materials);
    for (const Frame::Draw& draw : frame_.passes.back().draws) {
      frame_.objects[draw.object].image = draw.image;
    }
    return std::move(frame_);
  }

  /// Widgets that each have their own vertices and scissor, and blend from a few atlases.
  Frame widgets(std::uint32_t draws) && {
    constexpr std::uint32_t kAtlases = 4, kRun = 25;
    frame_.streams_meshes = true;
    for (std::uint32_t atlas = 0; atlas < kAtlases; ++atlas) add_material(frame_.size);
    const std::uint32_t state = add(frame_.states, {.has_depth = false, .adds = true});
    const std::uint32_t screen = add_screen();
    Frame::Pass pass{.color = add_target(Format::rgba8unorm)};
    for (std::uint32_t index = 0; index < draws; ++index) {
      const std::uint32_t x = below(frame_.size - 32), y = below(frame_.size - 12);
      pass.draws.push_back({.state = state,
                            .image = index / kRun % kAtlases,
                            .mesh = add_mesh(x, y, 32, 12, frame_.size),
                            .object = screen,
                            .culled_in = below(Frame::kPeriod),
                            .scissor = Scissor{x + 1, y + 1, 8 + below(24), 10}});
    }
    frame_.passes.push_back(std::move(pass));
    return std::move(frame_);
  }

  /// Four depth-only cascades of half as many draws as the scene, which then samples them, and
  /// eight full-screen passes that each sample the last.
  Frame shadowed_scene(std::uint32_t draws) && {
    constexpr std::uint32_t kCascades = 4, kEffects = 8, kDepths = 16;
    add_scene(draws);
    Frame::Pass lit = std::move(frame_.passes.back());
    frame_.passes.clear();

    const std::uint32_t caster = add(frame_.states, {.has_color = false, .culls_back = true});
    const std::uint32_t light = add(frame_.states, {.compare = Compare::always, .adds = true});
    const std::uint32_t whole = add_mesh(0, 0, 1, 1, 1);
    const std::uint32_t red_screen = add_screen();
    frame_.objects[red_screen].scale = {1, 0, 0, 0};  // A depth texel's other channels vary by API.
    for (std::uint32_t cascade = 0; cascade < kCascades; ++cascade) {
      Frame::Pass pass{.depth = add_target(Format::depth32float), .clear_depth = unorm8(kDepths)};
      for (std::uint32_t index = 0; index < draws / 2; ++index) {
        pass.draws.push_back({.state = caster,
                              .mesh = below(kMeshes),
                              .object = add_object(unorm8(below(kDepths))),
                              .culled_in = below(Frame::kPeriod)});
      }
      lit.draws.push_back(
          {.state = light, .image = pass.depth, .mesh = whole, .object = red_screen});
      frame_.passes.push_back(std::move(pass));
    }
    frame_.passes.push_back(std::move(lit));

    const std::uint32_t effect = add(frame_.states, {.has_depth = false});
    const std::array targets{add_target(Format::rgba8unorm), add_target(Format::rgba8unorm)};
    for (std::uint32_t index = 0; index < kEffects; ++index) {
      const Frame::Draw draw{
          .state = effect, .image = frame_.result(), .mesh = whole, .object = add_screen()};
      frame_.passes.push_back({.color = targets[index % 2], .draws = {draw}});
    }
    return std::move(frame_);
  }

 private:
  static constexpr std::uint32_t kMeshes = 64;
  static constexpr std::uint32_t kSide =
      16;  ///< Of an object in pixels, and of a material in texels.

  template <class T>
  static std::uint32_t add(std::vector<T>& list, T item) {
    list.push_back(std::move(item));
    return static_cast<std::uint32_t>(list.size() - 1);
  }
  static float unorm8(std::uint32_t value) { return static_cast<float>(value) / 255; }
  std::uint32_t below(std::uint32_t end) { return static_cast<std::uint32_t>(random_() % end); }

  /// Its texels are dark, so that sums of several seldom saturate.
  void add_material(std::uint32_t size) {
    std::vector<std::uint32_t> texels(std::size_t{size} * size);
    for (std::uint32_t& texel : texels) texel = random_() & 0x3F3F3F3F;
    frame_.images.push_back({.size = size, .texels = std::move(texels)});
  }
  std::uint32_t add_target(Format format) { return add(frame_.images, {frame_.size, format}); }

  /// A rectangle on a grid of `steps` by `steps` that covers its object.
  std::uint32_t add_mesh(std::uint32_t x, std::uint32_t y, std::uint32_t width,
                         std::uint32_t height, std::uint32_t steps) {
    const auto at = [&](std::uint32_t across, std::uint32_t down) {
      return std::array{static_cast<float>(across) / static_cast<float>(steps),
                        static_cast<float>(down) / static_cast<float>(steps)};
    };
    return add(frame_.meshes,
               {at(x, y), at(x + width, y), at(x, y + height), at(x + width, y + height)});
  }

  std::uint32_t add_screen() { return add(frame_.objects, {.rectangle = {-1, 1, 2, -2}}); }
  std::uint32_t add_object(float depth) {
    const float pixel = 2.0F / static_cast<float>(frame_.size);
    const auto offset = [&] { return static_cast<float>(below(frame_.size - kSide)) * pixel; };
    Frame::Object object{.rectangle = {offset() - 1, 1 - offset(), kSide * pixel, -(kSide * pixel)},
                         .depth = depth};
    for (float& channel : object.color) channel = unorm8(below(64));
    return add(frame_.objects, object);
  }

  void add_scene(std::uint32_t draws) { add_scene(draws, std::clamp(draws / 4, 1U, 256U)); }
  void add_scene(std::uint32_t draws, std::uint32_t materials) {
    for (std::uint32_t material = 0; material < materials; ++material) add_material(kSide);
    for (std::uint32_t mesh = 0; mesh < kMeshes; ++mesh)
      add_mesh(0, 0, kSide - (mesh % 8), kSide - (mesh / 8), kSide);
    for (const Compare compare : {Compare::less, Compare::less_equal}) {
      for (const bool culls : {false, true})
        frame_.states.push_back({.culls_back = culls, .compare = compare});
    }
    // No two depths are equal, so that no test hangs on a rasteriser's last bit.
    std::vector<std::uint32_t> ranks(draws);
    std::iota(ranks.begin(), ranks.end(), 1U);
    std::ranges::shuffle(ranks, random_);

    Frame::Pass pass{.color = add_target(Format::rgba8unorm),
                     .depth = add_target(Format::depth32float)};
    for (std::uint32_t index = 0; index < draws; ++index) {
      pass.draws.push_back({.state = index * 4 / draws,
                            .image = index * materials / draws,
                            .mesh = below(kMeshes),
                            .object = add_object(static_cast<float>(ranks[index]) / (1 << 17)),
                            .culled_in = below(Frame::kPeriod)});
    }
    frame_.passes.push_back(std::move(pass));
  }

  Frame frame_;
  std::mt19937 random_{1};  // NOLINT(cert-msc*): every run draws the same frames
};

/// Times the frames as they change. The main scene has stricter targets, and its first frame is
/// also replayed.
void compare_frames(Bench& bench, const Frame& frame, bool is_main = false) {
  constexpr std::array kRunners{
      "Halyard",           "raw Vulkan",    "wgpu", "Halyard, with bind lists",
      "Halyard, replayed", "wgpu's bundles"};
  constexpr std::size_t kChanging = 4;
  std::vector<std::unique_ptr<Job>> jobs;
  jobs.push_back(load_on_halyard(frame, bench.device(), Encoding::each_time, Binds::groups));
  jobs.push_back(load_on_vulkan(frame, bench.identity(), bench.info().robustness));
  jobs.push_back(load_on_wgpu(frame, bench.identity(), Encoding::each_time));
  jobs.push_back(load_on_halyard(frame, bench.device(), Encoding::each_time, Binds::lists));
  if (is_main) {
    jobs.push_back(load_on_halyard(frame, bench.device(), Encoding::once, Binds::groups));
    jobs.push_back(load_on_wgpu(frame, bench.identity(), Encoding::once));
  }
  const auto check = [&](std::uint32_t number, std::size_t runners) {
    const std::vector<std::uint32_t> expected = paint(frame, number);
    for (std::size_t it = 0; it < runners; ++it)
      check_frame(*jobs[it], frame, number, expected, kRunners[it]);
  };
  check(0, jobs.size());
  const std::vector<Timing> times = take_turns(jobs, bench.sampling(), Frame::kPeriod);
  check(Frame::kPeriod - 1, kChanging);

  const Comparison changing{.halyard = times[0], .raw = times[1], .wgpu = times[2]};
  bench.report().add(frame.name, changing);
  const auto& [halyard, raw, wgpu] = changing;
  const auto if_main = [&](double most) {
    return is_main ? std::optional(at_most(most)) : std::nullopt;
  };
  const double most_host = is_main ? 1.0 / 3 : std::max(2.0 / 3, 1.2 * raw.host / wgpu.host);
  std::vector<Figure> figures{
      {"host, Halyard / wgpu", halyard.host / wgpu.host, "x", at_most(most_host)},
      {"wall, Halyard / wgpu", halyard.wall / wgpu.wall, "x", if_main(0.5)},
      {"host, Halyard / raw", halyard.host / raw.host, "x"},
      {"host, Halyard with bind lists / wgpu", times[3].host / wgpu.host, "x", if_main(2.0 / 3)}};
  if (is_main) {
    figures.insert(figures.end(), {{"host, Halyard replayed", times[4].host, " us"},
                                   {"wall, Halyard replayed", times[4].wall, " us"},
                                   {"host, wgpu's bundle", times[5].host, " us"},
                                   {"wall, wgpu's bundle", times[5].wall, " us"}});
  }
  bench.report().add(frame.name, figures);
}

void compare_tables(Bench& bench, const std::array<Frame, 2>& many_and_one) {
  std::vector<std::unique_ptr<Job>> jobs;
  for (const Frame& frame : many_and_one) {
    jobs.push_back(load_on_halyard(frame, bench.device(), Encoding::each_time, Binds::table));
    check_frame(*jobs.back(), frame, 0, paint(frame, 0), "Halyard");
  }
  const std::vector<Timing> times = take_turns(jobs, bench.sampling(), Frame::kPeriod);
  bench.report().add(
      many_and_one[0].name,
      {{"host", times[0].host, " us"},
       {"host / that with one texture", times[0].host / times[1].host, "x", at_most(1.2)},
       {"wall / that with one texture", times[0].wall / times[1].wall, "x", at_most(1.2)}});
}

}  // namespace

void check_frame(Job& job, const Frame& frame, std::uint32_t number,
                 std::span<const std::uint32_t> expected, std::string_view runner) {
  time_submission(job, Waiting::block, number);
  std::vector<std::uint32_t> pixels(expected.size());
  job.read(0, pixels);
  require_equal(pixels, expected,
                fmt::format("frame {} of \"{}\" on {}", number, frame.name, runner));
}

Frame make_scene(std::string name, std::uint32_t size, std::uint32_t draws) {
  return FrameMaker(std::move(name), size).scene(draws);
}

void run_frames(Bench& bench) {
  using Count = ByScale<std::uint32_t>;
  const auto maker = [&](fmt::format_string<std::string> name, std::uint32_t draws) {
    return FrameMaker(fmt::format(name, grouped(draws)),
                      bench.pick(Count{.smoke = 64, .small = 256, .full = 1024}));
  };
  const std::uint32_t ordinary = bench.pick(Count{.smoke = 200, .small = 2'000, .full = 10'000});
  for (const std::uint32_t draws : {ordinary * 3 / 100, ordinary, ordinary * 10}) {
    compare_frames(bench, maker("a scene of {} draws", draws).scene(draws), draws == ordinary);
  }
  const std::uint32_t fewer = ordinary / 5;
  compare_frames(bench, maker("an interface of {} draws", fewer).widgets(fewer));
  compare_frames(bench, maker("{} draws with shadows and effects", fewer).shadowed_scene(fewer));
  compare_frames(bench, maker("an unsorted scene of {} draws", fewer).unsorted_scene(fewer));

  if (!bench.info().has(capability::bindless)) {
    fmt::println(stderr, "no table of textures is timed: the device lacks \"bindless\"");
    return;
  }
  const auto table = [&](std::uint32_t textures) {
    return maker("{} draws with a table of 4,096 textures", fewer / 2)
        .table_scene(fewer / 2, textures);
  };
  compare_tables(bench, {table(4096), table(1)});
}

}  // namespace halyard::bench
