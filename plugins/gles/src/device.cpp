#include "device.hpp"

#include <utility>
#include <vector>

#include "objects.hpp"
#include "process_exit.hpp"
#include "recording.hpp"

namespace halyard::gles {

Device::Device(const Instance& instance, const HalyardDeviceDesc& desc)
    : worker_([this](bool idle) { return context_ && queue.watch(context_->gl, idle); },
              [this] { queue.lose("the process is exiting"); }) {
  worker_.call([&] { context_ = new Context(instance, desc); });
  watch_for_exit();
}

Device::~Device() {
  worker_.post([this] {
    context_->gl.Finish();
    queue.watch(context_->gl, false);
    delete std::exchange(context_, nullptr);
  });
}

void Device::submit(const HalyardSubmitDesc& desc) {
  queue.poll();  // It throws if the device is lost.
  std::vector<const Recording*> recordings;
  recordings.reserve(desc.recordings.count);
  for (HalyardRecording* recording : abi::Items<HalyardRecording*>(desc.recordings)) {
    recordings.push_back(&from_abi(recording));
  }
  worker_.post([this, all = std::move(recordings)] {
    try {
      queue.poll();
      Queue::Timed timed;
      for (const Recording* recording : all) {
        if (auto stamps = recording->stamps()) {
          queue.timer.before_run(context_->gl, *timed.emplace_back(std::move(stamps)));
        }
        recording->replay(*context_);
        // Later work, and the host through its mappings, see all that shaders have written.
        context_->gl.MemoryBarrier(GL_ALL_BARRIER_BITS);
      }
      queue.signal(context_->gl, std::move(timed));
      context_->gl.check("running a submission");
    } catch (const std::exception& failure) {
      queue.lose(failure.what());
    }
  });
}

}  // namespace halyard::gles
