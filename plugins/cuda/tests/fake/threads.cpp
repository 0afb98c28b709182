// Fibers switch by _longjmp, as swapcontext makes a system call. Fortified, it refuses to.
#undef _FORTIFY_SOURCE

#include "threads.hpp"

#include <ucontext.h>

#include <algorithm>
#include <csetjmp>
#include <cstdio>
#include <cstdlib>
#include <memory>
#include <span>

namespace halyard::cuda {
/// What halyard/cuda_kernel.h declares, with room for bytes that show a write past its end.
alignas(16) thread_local unsigned char halyard_workgroup_memory[fake::kMaxShared + 64];
}  // namespace halyard::cuda

namespace halyard::fake {
namespace {

constexpr std::size_t kStackSize = 64 << 10;
constexpr unsigned char kPoison = 0xAB;

struct Fiber {
  std::jmp_buf resume;
  char* stack = nullptr;  ///< Kept for good.
  bool exited = false;
};

struct Warp {
  unsigned alive = 0;
  unsigned arrived = 0;
  Lanes given{};
  Lanes result{};
};

// The driver's lock guards all of this.
std::jmp_buf scheduler;
std::array<Fiber, kMaxThreads> fibers;
std::array<Warp, kMaxThreads / kWarpSize> warps;
const std::function<void()>* body = nullptr;
unsigned running = 0;  ///< The thread's index in its block.
unsigned unexited = 0;
unsigned at_barrier = 0;
unsigned barriers = 0;
bool progressed = false;

void jump(std::jmp_buf from, std::jmp_buf to) {
  if (_setjmp(from) == 0) _longjmp(to, 1);
}

void yield() { jump(fibers[running].resume, scheduler); }

void fiber_main() {
  for (;;) {
    (*body)();
    fibers[running].exited = true;
    warps[running / kWarpSize].alive &= ~(1U << place.lane);
    --unexited;
    progressed = true;
    yield();
  }
}

[[gnu::noinline]] void start(Fiber& fiber) {
  fiber.stack = new char[kStackSize];
  ucontext_t context;
  getcontext(&context);
  context.uc_stack = {.ss_sp = fiber.stack, .ss_size = kStackSize};
  makecontext(&context, fiber_main, 0);
  if (_setjmp(scheduler) == 0) setcontext(&context);
}

Dim3 position(std::uint64_t index, Dim3 size) {
  return {static_cast<unsigned>(index % size.x), static_cast<unsigned>(index / size.x % size.y),
          static_cast<unsigned>(index / size.x / size.y)};
}

void run_block(std::span<const Dim3> threads) {
  unexited = static_cast<unsigned>(threads.size());
  for (unsigned i = 0; i < unexited; ++i) {
    fibers[i].exited = false;
    warps[i / kWarpSize].alive |= 1U << i % kWarpSize;
  }
  while (unexited > 0) {
    progressed = false;
    for (running = 0; running < threads.size(); ++running) {
      Fiber& fiber = fibers[running];
      if (fiber.exited) continue;
      place.thread = threads[running];
      place.lane = running % kWarpSize;
      fiber.stack == nullptr ? start(fiber) : jump(scheduler, fiber.resume);
    }
    require(progressed, "a block's threads must not wait for each other for ever");
  }
}

}  // namespace

Place place;

void broken(const char* rule) {
  (void)std::fprintf(stderr, "the fake CUDA driver found a broken rule: %s\n", rule);
  std::abort();
}

void run_grid(const Shape& shape, const std::function<void()>& thread) {
  body = &thread;
  place.shape = shape;
  std::vector<Dim3> threads(volume(shape.block));
  for (std::size_t i = 0; i < threads.size(); ++i) threads[i] = position(i, shape.block);
  const auto shared = std::span(cuda::halyard_workgroup_memory).first(shape.shared + 64);
  // Backwards, as no kernel may rely on their order.
  for (std::uint64_t left = volume(shape.grid); left > 0; --left) {
    place.block = position(left - 1, shape.grid);
    std::ranges::fill(shared, kPoison);
    run_block(threads);
    require(std::ranges::count(shared.last(64), kPoison) == 64,
            "a kernel must stay within its shared memory");
  }
}

void sync_block() {
  const unsigned mine = barriers;
  ++at_barrier;
  progressed = true;
  while (barriers == mine && at_barrier < unexited) yield();
  progressed = true;
  if (barriers != mine) return;
  at_barrier = 0;
  ++barriers;
}

const Lanes& exchange(unsigned mask, std::uint64_t value) {
  Warp& warp = warps[running / kWarpSize];
  const unsigned me = 1U << place.lane;
  require((mask & me) != 0, "a thread must be in its own mask");
  warp.given[place.lane] = value;
  warp.arrived |= me;
  progressed = true;
  while ((warp.arrived & me) != 0 && (mask & warp.alive & ~warp.arrived) != 0) yield();
  progressed = true;
  if ((warp.arrived & me) != 0) {
    for (unsigned lane = 0; lane < kWarpSize; ++lane) {
      warp.result[lane] = ((warp.arrived & mask) >> lane & 1) != 0 ? warp.given[lane] : 0;
    }
    warp.arrived &= ~mask;
  }
  return warp.result;
}

}  // namespace halyard::fake
