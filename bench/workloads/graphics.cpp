// Pipelines that differ only in state: making them, and drawing with them.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <memory>
#include <vector>

#include "runners/renderer.hpp"
#include "workloads/families.hpp"

namespace halyard::bench {
namespace {

/// In microseconds, from the start of the first pipeline's creation.
struct Creation {
  double first = 0;
  double all = 0;
  double frame = 0;  ///< Until a frame that uses them all has finished.
  double native_pipelines = 0;
};

/// A renderer, whose pipelines are those of its last round of creation.
struct Painter {
  std::unique_ptr<Renderer> renderer;
  std::uint32_t salt = 0;
  std::vector<Creation> rounds{};

  double typical(double Creation::* part) const {
    std::vector<double> values(rounds.size());
    std::ranges::transform(rounds, values.begin(), part);
    return median(std::move(values));
  }
};

class GraphicsBench {
 public:
  explicit GraphicsBench(Bench& bench)
      : bench_(bench),
        states_(permutations(bench.pick<std::uint32_t>({.smoke = 6, .small = 256, .full = 256}))),
        painters_{{{open_halyard_renderer(bench.device(), false)},
                   {open_halyard_renderer(bench.device(), true)},
                   {open_wgpu_renderer(bench.identity())}}} {}

  void measure_creation() {
    // A driver's first compile and first draw load much that later ones do not.
    for (Painter& painter : painters_) create(painter, 1);

    // A round takes from a fraction of a second to many, depending on the driver.
    constexpr double kRoundsMicroseconds = 10e6;
    const auto fewest = bench_.pick<std::size_t>({.smoke = 1, .small = 3, .full = 1});
    const auto most = bench_.pick<std::size_t>({.smoke = 1, .small = 3, .full = 9});
    const Stopwatch stopwatch;
    std::size_t rounds = 0;
    for (; rounds < (stopwatch.microseconds() < kRoundsMicroseconds ? most : fewest); ++rounds) {
      for (std::size_t turn = 0; turn < painters_.size(); ++turn) {
        Painter& painter = painters_[(rounds + turn) % painters_.size()];
        painter.rounds.push_back(create(painter, pipelines()));
      }
    }
    report_creation(rounds);
  }

  void measure_draws(DrawOrder order) {
    const Picture picture =
        picture_of(bench_.pick<std::uint32_t>({.smoke = 60, .small = 2'000, .full = 10'000}),
                   pipelines(), order);
    auto& [shared, baked, wgpu] = painters_;
    const std::array<std::pair<Painter*, Encoding>, 5> ways{{{&shared, Encoding::each_time},
                                                             {&shared, Encoding::once},
                                                             {&baked, Encoding::once},
                                                             {&wgpu, Encoding::each_time},
                                                             {&wgpu, Encoding::once}}};
    std::vector<std::unique_ptr<Job>> jobs;
    jobs.reserve(ways.size());
    for (const auto& [painter, encoding] : ways) {
      jobs.push_back(painter->renderer->load(picture, encoding));
    }
    Sampling sampling = bench_.sampling();
    sampling.blocks = std::min<std::size_t>(sampling.blocks, ways.size());
    const std::vector<Timing> times = take_turns(jobs, sampling);
    for (std::size_t way = 0; way < ways.size(); ++way)
      check(*jobs[way], picture, *ways[way].first);

    const Timing& one_shot = times[0];
    const Timing& replayed = times[1];
    const Timing& replayed_baked = times[2];
    const Timing& encoded = times[3];
    const Timing& bundled = times[4];
    const auto on_device = [](const Timing& timing) { return timing.wall - timing.host; };
    bench_.report().add(fmt::format("{} draws, {}", grouped(picture.tiles.size()),
                                    order == DrawOrder::shuffled ? "shuffled" : "by pipeline"),
                        {{"host, Halyard one-shot", one_shot.host, " us"},
                         {"host, Halyard replayed", replayed.host, " us"},
                         {"host, wgpu", encoded.host, " us"},
                         {"host, wgpu's bundle", bundled.host, " us"},
                         {"host, one-shot / wgpu", one_shot.host / encoded.host, "x", at_most(0.8)},
                         {"host, wgpu / replayed", encoded.host / replayed.host, "x", at_least(30)},
                         {"host, wgpu's bundle / replayed", bundled.host / replayed.host, "x"},
                         {"device, Halyard", on_device(replayed), " us"},
                         {"device, Halyard baked", on_device(replayed_baked), " us"},
                         {"device, wgpu", on_device(encoded), " us"},
                         {"device, Halyard / baked",
                          on_device(replayed) / on_device(replayed_baked), "x", at_most(1.05)}});
  }

 private:
  std::uint32_t pipelines() const { return static_cast<std::uint32_t>(states_.size()); }

  Picture picture_of(std::uint32_t draws, std::uint32_t pipelines, DrawOrder order) const {
    const auto size = bench_.pick<std::uint32_t>({.smoke = 64, .small = 512, .full = 1024});
    return random_picture({size, draws, pipelines, order});
  }

  void check(Job& job, const Picture& picture, const Painter& painter) const {
    const std::vector<std::uint32_t> expected = paint(picture, states_, painter.salt);
    std::vector<std::uint32_t> pixels(expected.size());
    job.read(0, pixels);
    require_equal(pixels, expected,
                  fmt::format("{} draws on {}", picture.tiles.size(), painter.renderer->name()));
  }

  /// With shaders that no cache in the driver's memory has seen.
  Creation create(Painter& painter, std::uint32_t count) {
    Renderer& renderer = *painter.renderer;
    painter.salt = ++last_salt_;
    renderer.start_over(painter.salt);
    // Several draws each, so that every pipeline reaches the fragment stage.
    const Picture picture = picture_of(4 * count, count, DrawOrder::by_pipeline);
    const std::unique_ptr<Job> job = renderer.load(picture, Encoding::each_time);
    const std::uint64_t before = bench_.device().counters().native_pipelines;

    Creation times;
    const Stopwatch stopwatch;
    renderer.add_pipeline(states_.front());
    times.first = stopwatch.microseconds();
    for (std::uint32_t index = 1; index < count; ++index) renderer.add_pipeline(states_[index]);
    times.all = stopwatch.microseconds();
    time_submission(*job, bench_.sampling().waiting);
    times.frame = stopwatch.microseconds();

    times.native_pipelines =
        static_cast<double>(bench_.device().counters().native_pipelines - before);
    check(*job, picture, painter);
    return times;
  }

  void report_creation(std::size_t rounds) {
    const auto& [shared, baked, wgpu] = painters_;
    const auto all = [](const Painter& it) { return it.typical(&Creation::all) / 1e3; };
    const auto frame = [](const Painter& it) { return it.typical(&Creation::frame) / 1e3; };
    const auto later = [&](const Painter& it) {
      std::vector<double> each;
      each.reserve(it.rounds.size());
      for (const Creation& round : it.rounds) each.push_back(round.all - round.first);
      return median(std::move(each)) / (pipelines() - 1);
    };
    // The target for all of them is set for lavapipe, and that for each later one for a GPU.
    const bool on_cpu = bench_.info().kind == DeviceKind::cpu;
    const std::optional<Target> none;
    bench_.report().add(
        fmt::format("{} permutations (median of {})", pipelines(), rounds),
        {{"native pipelines, Halyard", shared.typical(&Creation::native_pipelines), "", at_most(1)},
         {"native pipelines, Halyard baked", baked.typical(&Creation::native_pipelines)},
         {"creating all, Halyard", all(shared), " ms"},
         {"creating all, Halyard baked", all(baked), " ms"},
         {"creating all, wgpu", all(wgpu), " ms"},
         {"creating all, wgpu / Halyard", all(wgpu) / all(shared), "x",
          on_cpu ? at_least(50) : none},
         {"each after the first, Halyard", later(shared), " us"},
         {"each after the first, wgpu", later(wgpu), " us"},
         {"each after the first, wgpu / Halyard", later(wgpu) / later(shared), "x",
          on_cpu ? none : at_least(20)},
         {"to the first frame, Halyard", frame(shared), " ms"},
         {"to the first frame, Halyard baked", frame(baked), " ms"},
         {"to the first frame, wgpu", frame(wgpu), " ms"},
         {"to the first frame, wgpu / Halyard", frame(wgpu) / frame(shared), "x", at_least(1)}});
  }

  Bench& bench_;
  std::vector<Permutation> states_;
  std::array<Painter, 3> painters_;  ///< Halyard, Halyard with baked pipelines, and wgpu.
  std::uint32_t last_salt_ = 0;
};

}  // namespace

void run_graphics(Bench& bench) {
  GraphicsBench graphics(bench);
  graphics.measure_creation();
  for (const DrawOrder order : {DrawOrder::by_pipeline, DrawOrder::shuffled}) {
    graphics.measure_draws(order);
  }
}

}  // namespace halyard::bench
