// What ordinary WebGPU programs do: they encode every frame again. Nothing here depends on which
// library is loaded.
#include <fmt/format.h>

#include <fstream>
#include <vector>

#include "runners/frame_jobs.hpp"
#include "runners/wgpu_gpu.hpp"
#include "workloads/families.hpp"
#include "workloads/frames.hpp"
#include "workloads/step_chain.hpp"

namespace halyard::bench {
namespace {

using wgpu::own;

class WebGpuClient {
 public:
  WebGpuClient(Bench& bench, const std::filesystem::path& results)
      : bench_(bench), sampling_(bench.sampling()), results_(results) {}

  void time_scenes() {
    const std::uint32_t draws = pick({.smoke = 200, .small = 2'000, .full = 10'000});
    Frame frame = make_scene("a scene", pick({.smoke = 64, .small = 256, .full = 1024}), draws);
    frame.moves = true;
    note(fmt::format("{} draws, other objects culled in each frame", grouped(draws)), 2,
         time_frames(frame));
    for (Frame::Draw& draw : frame.passes.front().draws) draw.culled_in = Frame::kNone;
    note(fmt::format("{} draws, a moving camera", grouped(draws)), 8, time_frames(frame));
    frame.passes.front().draws.resize(1);
    note("one draw", 1, time_frames(frame));
  }

  void time_dispatches() {
    const std::uint32_t count = pick({.smoke = 40, .small = 400, .full = 400});
    Workload chain{.name = "a chain", .kernels = step_kernels(), .reuse = Reuse::nothing};
    add_chain(chain, {.length = count});
    const auto name = [&](std::string_view in) {
      return fmt::format("{} dependent dispatches, each with a pass and a new bind group, in {}",
                         count, in);
    };
    note(name("one submission"), 8, time_workload(chain, {.pass_for_each = true}));
    note(name("twenty"), 3, time_workload(chain, {.pass_for_each = true, .submissions = 20}));

    Workload chains{.name = "eight chains", .kernels = step_kernels()};
    for (int each = 0; each < 8; ++each) add_chain(chains, {.length = step_count(bench_) / 8});
    note(chains.name, 8, time_workload(chains, {}));
  }

  void time_read_back() {
    Workload one{.name = "one dispatch and its read-back", .kernels = step_kernels()};
    add_chain(one, {.length = 1});
    const Outputs expected = interpret(one, 0);
    const auto runner = open_wgpu_runner(bench_.identity());
    const auto job = runner->load(one);
    note(one.name, 1, time_calls(sampling_.submissions(), [&](std::size_t) {
           job->submit(0);
           check_outputs(*job, one, 0, expected, "webgpu.h");
         }));
  }

  void time_pipeline_states() {
    const std::uint32_t count = pick({.smoke = 6, .small = 256, .full = 256});
    const auto renderer = open_wgpu_renderer(bench_.identity());
    const auto first_frame = [&](std::uint32_t salt, const std::vector<Permutation>& states) {
      const auto pipelines = static_cast<std::uint32_t>(states.size());
      const Picture picture = random_picture({256, 4 * pipelines, pipelines});
      const auto job = renderer->load(picture, Encoding::each_time);
      const Timing times = time_calls(1, [&](std::size_t) {
        renderer->start_over(salt);
        for (const Permutation& state : states) renderer->add_pipeline(state);
        time_submission(*job, sampling_.waiting);
      });
      const std::vector<std::uint32_t> expected = paint(picture, states, salt);
      std::vector<std::uint32_t> pixels(expected.size());
      job->read(0, pixels);
      require_equal(pixels, expected, "the first frame");
      return times;
    };
    first_frame(1, permutations(1));  // A driver's first compile loads much that later ones do not.
    note(fmt::format("{} pipeline states, to the first frame", count), 4,
         first_frame(2, permutations(count)));
  }

  void time_uploads() {
    const wgpu::Gpu gpu(bench_.identity());
    const auto upload = [&](std::string_view name, std::size_t writes, std::size_t size) {
      const std::vector<std::uint32_t> words = random_words(writes * size / 4, size);
      const auto buffer = gpu.create_buffer(writes * size, WGPUBufferUsage_CopySrc);
      note(name, 1, time_calls(samples(), [&](std::size_t) {
             for (std::size_t at = 0; at < writes * size; at += size)
               wgpuQueueWriteBuffer(gpu.queue(), buffer.get(), at, &words[at / 4], size);
             gpu.submit([](WGPUCommandEncoder) {});
             gpu.wait();
           }));
      std::vector<std::uint32_t> copy(words.size());
      gpu.read(buffer.get(), copy);
      require_equal(copy, words, name);
    };
    upload("1,000 uploads of 256 bytes", 1000, 256);
    upload("16 uploads of 1 MiB", 16, 1 << 20);
    const std::size_t large = pick({.smoke = 4, .small = 64, .full = 64});
    upload(fmt::format("one upload of {} MiB", large), 1, large << 20);
  }

  /// No two objects are equal, so a library cannot share them.
  void time_creation() {
    constexpr std::size_t kCount = 1000, kSpacing = 256;
    const wgpu::Gpu gpu(bench_.identity());
    const auto create = [&](std::string_view name, std::size_t count, const auto& make) {
      note(name, 1, time_calls(samples(), [&](std::size_t sample) {
             std::vector<decltype(make(0))> made(count);
             for (std::size_t each = 0; each < count; ++each)
               made[each] = make((sample * count) + each);
           }));
      gpu.wait();
    };
    create("making 1,000 buffers", kCount,
           [&](std::size_t) { return gpu.create_buffer(4096, WGPUBufferUsage_Storage); });

    const WGPUBindGroupLayoutEntry slot{.visibility = WGPUShaderStage_Compute,
                                        .buffer = {.type = WGPUBufferBindingType_Storage}};
    const wgpu::Layout layout = gpu.create_layout({&slot, 1});
    const auto buffer = gpu.create_buffer(samples() * kCount * kSpacing, WGPUBufferUsage_Storage);
    create("making 1,000 bind groups", kCount, [&](std::size_t index) {
      const WGPUBindGroupEntry entry{
          .buffer = buffer.get(), .offset = index * kSpacing, .size = kSpacing};
      const WGPUBindGroupDescriptor desc{
          .layout = layout.group.get(), .entryCount = 1, .entries = &entry};
      return own(wgpuDeviceCreateBindGroup(gpu.device(), &desc));
    });
    create("making 10 shader modules", 10, [&](std::size_t index) {
      return gpu.create_module(
          fmt::format("{}const SALT = {}u;\n", embedded_text("tile.wgsl"), index));
    });
  }

 private:
  std::uint32_t pick(const ByScale<std::uint32_t>& sizes) const { return bench_.pick(sizes); }
  std::size_t samples() const { return pick({.smoke = 2, .small = 9, .full = 21}); }

  void note(std::string_view name, double target, const Timing& times) {
    results_ << fmt::format("{} {} {} {}\n", times.host, times.wall, target, name);
  }

  static Timing time_calls(std::size_t count, const auto& call) {
    std::vector<double> times(count);
    for (std::size_t index = 0; index < count; ++index) {
      const Stopwatch stopwatch;
      call(index);
      times[index] = stopwatch.microseconds();
    }
    const double typical = median(std::move(times));
    return {typical, typical};
  }

  /// No frame's number comes twice.
  Timing time_frames(const Frame& frame) const {
    const std::array jobs{load_on_wgpu(frame, bench_.identity(), Encoding::each_time)};
    const Timing times = take_turns(jobs, sampling_, SIZE_MAX).front();
    const auto next = static_cast<std::uint32_t>(sampling_.submissions());
    check_frame(*jobs[0], frame, next, paint(frame, next), "webgpu.h");
    return times;
  }

  Timing time_workload(const Workload& workload, Batching batching) const {
    const auto runner = open_wgpu_runner(bench_.identity(), batching);
    return measure(workload, std::array{runner.get()}, sampling_).front();
  }

  Bench& bench_;
  const Sampling sampling_;
  std::ofstream results_;
};

}  // namespace

void run_webgpu_client(Bench& bench, const std::filesystem::path& results) {
  WebGpuClient client(bench, results);
  client.time_scenes();
  client.time_dispatches();
  client.time_read_back();
  client.time_pipeline_states();
  client.time_uploads();
  client.time_creation();
}

}  // namespace halyard::bench
