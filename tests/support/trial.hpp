#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <memory>
#include <string_view>
#include <vector>

#include "halyard/halyard.hpp"
#include "support/script.hpp"

namespace halyard::test {

/// Does the same random work on a device and on host copies of its buffers, for comparison. Only
/// `read_something` and `check` wait, so as much is in flight as the device allows.
class Trial {
 public:
  /// A random script with its buffers, recorded. It lives until the next `start`.
  struct Piece;

  /// One that is not `alone` on the device always lists what its kernels reach by address, since a
  /// dispatch without the list is refused while any other thread has a buffer mapped.
  explicit Trial(Device device, bool alone = true);
  ~Trial();

  /// Drops all pieces and buffers. What follows depends on `seed` alone.
  void start(std::uint32_t seed);
  Dice& dice() { return dice_; }

  /// Pieces take their fixed buffers and slots from one pool, so they depend on each other.
  Piece& add_piece(bool dispatches, std::uint32_t steps);
  /// Both move the slots half of the time: to other ranges of the pool, or to new buffers that are
  /// dropped at the next move.
  void replay(Piece& piece, Queue queue = Queue::main);
  void submit_once(Piece& piece, Queue queue = Queue::main);
  void upload_something(Queue queue);
  void read_something(Queue queue);
  /// Any one of the above. Pieces without dispatches go to either queue.
  void do_something();

  /// Expects every buffer to equal its copy.
  void check() const;

 private:
  struct Mirrored {
    Buffer buffer;
    Octets expected;
  };
  struct Home {
    Mirrored* in = nullptr;
    std::uint32_t offset = 0;
  };

  Mirrored make_buffer(std::string_view label, std::uint32_t size);
  Home pick_home(const Piece& piece, std::uint32_t size);
  void move_slot(Piece& piece, std::size_t memory);
  void record(Piece& piece, const Script::Step& step);
  /// Chooses the slots' ranges, and applies the piece to the host copies.
  std::vector<SlotBinding> rehearse(Piece& piece);
  Queue pick_queue() { return dice_.one_in(2) ? Queue::main : Queue::transfer; }

  Device device_;
  bool alone_;
  Dice dice_{0};
  std::uint32_t alignment_;
  std::deque<Mirrored> pool_;
  std::vector<Mirrored> keepsakes_;  ///< Copies of the buffers that have been dropped.
  std::vector<std::unique_ptr<Piece>> pieces_;
  std::map<std::string_view, Kernel> kernels_;
};

}  // namespace halyard::test
