#include "support/trial.hpp"

#include <algorithm>
#include <string>

#include "support/catalogue.hpp"
#include "support/expect.hpp"

namespace halyard::test {
namespace {

using Action = Script::Action;
using Role = Script::Role;

// As many as a script can have fixed buffers and slots, so that there is always room for one more.
constexpr std::uint32_t kPoolBuffers = 6;
constexpr std::uint32_t kPoolBufferSize = 4099;

std::string_view kernel_for(Action action) {
  switch (action) {
    case Action::combine: return "combine";
    case Action::add_terms: return "add_terms";
    case Action::choose_groups: return "choose_groups";
    case Action::advance_by_address: return "advance_at";
    default: return "advance";
  }
}

}  // namespace

struct Trial::Piece {
  bool dispatches = false;
  Script script;
  // One entry for each of the script's memories.
  std::vector<Home> homes;
  std::vector<Range> ranges;
  std::vector<Slot> slots;
  std::map<std::size_t, Mirrored> visitors;  ///< Buffers made for one slot, by its memory.

  Graph graph;
  Program program;
};

Trial::Trial(Device device, bool alone)
    : device_(std::move(device)),
      alone_(alone),
      alignment_(std::max({device_.info().limits.storage_alignment,
                           device_.info().limits.uniform_alignment, 4U})) {}

Trial::~Trial() = default;

void Trial::start(std::uint32_t seed) {
  dice_ = Dice(seed);
  pieces_.clear();
  pool_.clear();
  keepsakes_.clear();
  for (std::uint32_t i = 0; i < kPoolBuffers; ++i) {
    pool_.push_back(make_buffer("pool " + std::to_string(i), kPoolBufferSize));
  }
}

Trial::Mirrored Trial::make_buffer(std::string_view label, std::uint32_t size) {
  Octets contents = random_octets(dice_.below(size), dice_.word());
  Buffer buffer = must(device_.create_buffer({.label = label,
                                              .size = size,
                                              .data = bytes_of(contents),
                                              .intent = static_cast<Intent>(dice_.below(3))}));
  contents.resize(size);
  return {std::move(buffer), std::move(contents)};
}

/// A part of the pool that none of the piece's other memories is in.
Trial::Home Trial::pick_home(const Piece& piece, std::uint32_t size) {
  while (true) {
    const Home home{&pool_[dice_.below(pool_.size())],
                    dice_.below(kPoolBufferSize - size) / alignment_ * alignment_};
    bool taken = false;
    for (std::size_t i = 0; i < piece.homes.size(); ++i) {
      const Home& other = piece.homes[i];
      taken |= other.in == home.in && other.offset < home.offset + size &&
               home.offset < other.offset + piece.script.memories[i].size;
    }
    if (!taken) return home;
  }
}

Trial::Piece& Trial::add_piece(bool dispatches, std::uint32_t steps) {
  Piece& piece = *pieces_.emplace_back(std::make_unique<Piece>());
  piece.dispatches = dispatches;
  piece.script =
      random_script(dice_, {.steps = steps,
                            .alignment = alignment_,
                            .dispatches = dispatches,
                            .indirect = device_.info().has(capability::indirect_dispatch),
                            .addresses = device_.info().has(capability::buffer_address)});
  for (const auto& [role, size, contents] : piece.script.memories) {
    const std::string label = "memory " + std::to_string(piece.ranges.size());
    const Home home = role == Role::fixed || role == Role::slot ? pick_home(piece, size) : Home{};
    piece.homes.push_back(home);
    piece.slots.push_back(role == Role::slot ? piece.graph.slot(label, size) : Slot{});
    Range& range = piece.ranges.emplace_back(piece.slots.back());
    if (role == Role::fixed) range = home.in->buffer.slice(home.offset, size);
    if (role == Role::transient) range = piece.graph.transient(label, size);
    if (role == Role::data) range = piece.graph.data(bytes_of(contents));
  }
  for (const Script::Step& step : piece.script.steps) record(piece, step);
  return piece;
}

void Trial::record(Piece& piece, const Script::Step& step) {
  bool all_fixed = true;
  const auto range_at = [&](Script::Place place) {
    all_fixed &= piece.script.memories[place.memory].role == Role::fixed;
    return piece.ranges[place.memory].slice(place.offset, place.size);
  };
  const Range target = range_at(step.target);
  if (step.action == Action::copy) return piece.graph.copy(range_at(step.sources[0]), target);
  if (step.action == Action::fill) return piece.graph.fill(target, step.value);

  const std::string_view name = kernel_for(step.action);
  Kernel& kernel = kernels_[name];
  if (!kernel) kernel = must(device_.create_kernel({.bundle = bundle_named(name)}));
  DispatchDesc desc{.groups = groups_over(target)};

  if (step.action == Action::advance_by_address) {
    const Buffer& buffer = piece.homes[step.target.memory].in->buffer;
    const AddressPush push{must(buffer.address()) + target.offset(), step.target.size / 4,
                           step.value};
    desc.push = bytes_of(push);
    if (!step.alternative || !alone_) desc.touches = {{target}};
    return piece.graph.dispatch(kernel, desc);
  }

  std::vector<Binding> bindings;
  if (step.action == Action::advance_indirectly) {
    desc.indirect = range_at(step.sources[0]);
  } else {
    for (const Script::Place& source : step.sources) bindings.emplace_back(range_at(source));
  }
  bindings.emplace_back(target);
  if (all_fixed && step.alternative) {
    desc.bind_group = must(device_.create_bind_group({.kernel = kernel, .bind = bindings}));
  } else {
    desc.bind = bindings;
  }
  if (kernel.entry_point().push_size > 0) desc.push = bytes_of(step.value);
  piece.graph.dispatch(kernel, desc);
}

void Trial::move_slot(Piece& piece, std::size_t memory) {
  // A visitor is dropped while its work may be running, so its contents are checked in a copy.
  if (auto leaving = piece.visitors.extract(memory)) {
    Mirrored& visitor = leaving.mapped();
    const Buffer copy = must(device_.create_buffer(
        {.label = "a visitor's copy", .size = visitor.buffer.size(), .uninitialized = true}));
    Graph graph;
    graph.copy(visitor.buffer, copy);
    must(device_.submit(graph));
    keepsakes_.push_back({copy, std::move(visitor.expected)});
  }
  const std::uint32_t size = piece.script.memories[memory].size;
  Home& home = piece.homes[memory];
  home = {};
  if (dice_.one_in(2)) {
    home = pick_home(piece, size);
  } else {
    home.offset = dice_.below(3) * alignment_;
    home.in = &(piece.visitors[memory] = make_buffer("a visitor", home.offset + size));
  }
}

std::vector<SlotBinding> Trial::rehearse(Piece& piece) {
  const bool move_slots = dice_.one_in(2);
  std::vector<SlotBinding> slots;
  std::vector<std::uint8_t*> memories;
  for (std::size_t i = 0; i < piece.homes.size(); ++i) {
    Home& home = piece.homes[i];
    if (const Slot& slot = piece.slots[i]) {
      if (move_slots) move_slot(piece, i);
      slots.emplace_back(slot, home.in->buffer.slice(home.offset, slot.size()));
    }
    memories.push_back(home.in ? home.in->expected.data() + home.offset : nullptr);
  }
  interpret(piece.script, std::move(memories));
  return slots;
}

void Trial::replay(Piece& piece, Queue queue) {
  if (!piece.program) {
    piece.program = must(device_.compile(piece.graph, {.max_recordings = 1 + dice_.below(3)}));
  }
  const std::vector<SlotBinding> slots = rehearse(piece);
  must(device_.submit(piece.program, slots, {.queue = queue}));
}

void Trial::submit_once(Piece& piece, Queue queue) {
  const std::vector<SlotBinding> slots = rehearse(piece);
  must(device_.submit(piece.graph, slots, {.queue = queue}));
}

void Trial::upload_something(Queue queue) {
  Mirrored& target = pool_[dice_.below(pool_.size())];
  const std::uint32_t offset = dice_.below(kPoolBufferSize);
  const std::uint32_t size = 1 + dice_.below(kPoolBufferSize - offset);
  const Octets bytes = random_octets(size, dice_.word());
  must(device_.upload(target.buffer.slice(offset), bytes_of(bytes), {.queue = queue}));
  overwrite(target.expected, offset, bytes);
}

void Trial::read_something(Queue queue) {
  const Mirrored& source = pool_[dice_.below(pool_.size())];
  const std::uint32_t offset = dice_.below(kPoolBufferSize);
  Octets bytes(1 + dice_.below(kPoolBufferSize - offset));
  const Octets expected = part_of(source.expected, offset, bytes.size());
  if (source.buffer.intent() != Intent::device && dice_.one_in(2)) {
    const Mapping mapping =
        must(source.buffer.map({.offset = offset, .size = bytes.size(), .access = Access::read}));
    EXPECT_SAME(mapping.bytes(), expected) << source.buffer.label() << " mapped at " << offset;
  } else {
    must(device_.read(source.buffer.slice(offset), writable_bytes_of(bytes), {.queue = queue}));
    EXPECT_SAME(bytes, expected) << source.buffer.label() << " read at " << offset;
  }
}

void Trial::do_something() {
  Piece& piece = *pieces_[dice_.below(pieces_.size())];
  const Queue queue = pick_queue();
  const std::uint32_t choice = dice_.below(10);
  if (choice < 3) return replay(piece, piece.dispatches ? Queue::main : queue);
  if (choice < 6) return submit_once(piece, piece.dispatches ? Queue::main : queue);
  if (choice < 9) return upload_something(queue);
  read_something(queue);
}

void Trial::check() const {
  const auto check_one = [&](const Mirrored& mirrored) {
    Octets actual(mirrored.expected.size());
    must(device_.read(mirrored.buffer, writable_bytes_of(actual)));
    EXPECT_SAME(actual, mirrored.expected) << mirrored.buffer.label();
  };
  std::ranges::for_each(pool_, check_one);
  std::ranges::for_each(keepsakes_, check_one);
  for (const auto& piece : pieces_) {
    for (const auto& [memory, visitor] : piece->visitors) check_one(visitor);
  }
}

}  // namespace halyard::test
