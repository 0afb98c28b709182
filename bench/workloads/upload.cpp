// Loading weights on the transfer queue while the main queue keeps working.
#include <array>
#include <chrono>
#include <future>
#include <utility>

#include "must.hpp"
#include "runners/halyard_runner.hpp"
#include "workloads/families.hpp"
#include "workloads/step_chain.hpp"

namespace halyard::bench {
namespace {

constexpr std::size_t kTensors = 12;
constexpr std::size_t kPasses = 2;

/// Device buffers, each of which gets different bytes in each pass.
class Tensors {
 public:
  Tensors(Device device, std::uint64_t size)
      : device_(std::move(device)),
        words_(size / sizeof(std::uint32_t)),
        source_(random_words(words_ + kPasses * kTensors * kSkew, 1)) {
    for (Buffer& buffer : buffers_) buffer = must(device_.create_buffer({.size = size}));
    must(device_.wait_idle());
  }

  std::uint64_t bytes() const { return kTensors * buffers_.front().size(); }

  /// Returns GB/s.
  double upload(std::size_t pass) const {
    const Stopwatch stopwatch;
    Fence done;
    for (std::size_t i = 0; i < kTensors; ++i) {
      done = must(
          device_.upload(buffers_[i], bytes_of(contents(pass, i)), {.queue = Queue::transfer}));
    }
    must(done.wait());
    return static_cast<double>(bytes()) / stopwatch.microseconds() / 1e3;
  }

  void check(std::size_t pass) const {
    std::vector<std::uint32_t> actual(words_);
    for (std::size_t i = 0; i < kTensors; ++i) {
      must(device_.read(buffers_[i], writable_bytes_of(actual)));
      require_equal(actual, contents(pass, i), "an uploaded tensor");
    }
  }

 private:
  static constexpr std::size_t kSkew = 1024;  // Words between the starts of two tensors' contents.

  Words contents(std::size_t pass, std::size_t tensor) const {
    return Words(source_).subspan((pass * kTensors + tensor) * kSkew, words_);
  }

  Device device_;
  std::size_t words_;
  std::vector<std::uint32_t> source_;
  std::array<Buffer, kTensors> buffers_;
};

}  // namespace

void run_upload(Bench& bench) {
  const auto mebibytes = bench.pick<std::uint64_t>({.smoke = 1, .small = 32, .full = 256});
  const Tensors tensors(bench.device(), mebibytes << 20);
  Workload workload{.name = "the chain beside an upload", .kernels = step_kernels()};
  add_chain(workload, {.length = step_count(bench)});
  const std::unique_ptr<Runner> runner = open_halyard_runner(bench.device());
  const std::unique_ptr<Job> job = runner->load(workload);

  const double rate_alone = tensors.upload(0);
  const Sampling sampling = bench.sampling();
  std::vector<Timing> alone(sampling.submissions());
  for (Timing& timing : alone) timing = time_submission(*job, sampling.waiting);

  std::future<double> upload = std::async(std::launch::async, [&] { return tensors.upload(1); });
  std::vector<Timing> beside;
  do {
    beside.push_back(time_submission(*job, sampling.waiting));
  } while (upload.wait_for(std::chrono::seconds(0)) != std::future_status::ready);
  const double rate_beside = upload.get();

  tensors.check(1);
  check_outputs(*job, workload, 0, interpret(workload, 0), runner->name());
  bench.report().add("uploading " + grouped(tensors.bytes() >> 20) + " MiB in the background",
                     {{"upload alone", rate_alone, " GB/s"},
                      {"upload beside the replayed chain", rate_beside, " GB/s"},
                      {"chain's wall alone", median(alone).wall, " us"},
                      {"chain's wall beside the upload", median(beside).wall, " us"}});
}

}  // namespace halyard::bench
