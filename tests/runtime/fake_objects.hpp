#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <vector>

#include "halyard/backend_graphics.h"
#include "support/script.hpp"

namespace halyard::test {

/// Any object of the fake backend. What refers to one shares it, so that a use after `destroy` is
/// reported and is not a crash.
struct FakeObject {
  using Ref = std::shared_ptr<FakeObject>;

  struct Span {
    Ref buffer;
    std::uint64_t offset = 0;
    std::uint64_t size = 0;
  };

  struct Command {
    std::uint32_t kind = 0;
    std::uint32_t fill_value = 0;
    std::vector<Span> spans;
    std::vector<std::uint32_t> after;  ///< The commands that the plan says must come first.
    std::uint32_t measures = 0;
    std::uint64_t last_push = 0;  ///< The last 8 bytes, if it has so many.
  };

  std::uint32_t type = 0;  ///< HALYARD_OBJECT_*
  bool destroyed = false;
  std::uint32_t pending_uses = 0;
  std::vector<Ref> needs;  ///< What must be alive for as long as this is being used.

  // A buffer's.
  std::uint32_t intent = 0;
  Octets bytes;

  // A recording's.
  std::uint32_t queue = 0;
  bool recorded = false;
  bool replayed = false;
  std::uint32_t submissions = 0;  ///< Since it was last recorded.
  std::vector<Command> commands;
  bool timed = false;
  std::vector<std::uint64_t> stamps;
};

/// The objects that have been created and not destroyed, by handle.
using FakeObjects = std::map<const void*, FakeObject::Ref>;

/// Fails the test, and returns a stand-in, if `handle` is not a live object of that type.
FakeObject::Ref find_object(const FakeObjects& objects, const void* handle, std::uint32_t type);

void need_image(const HalyardImage& image, const FakeObjects& objects, FakeObject& user);

/// Copies a plan into `recording`, ordered by its dependencies or else by its levels.
void copy_plan(const HalyardPlan& plan, bool by_dependencies, const FakeObjects& objects,
               FakeObject& recording);

/// Runs a recording's copies and fills in a random order among those that its plan allows.
void execute(const FakeObject& recording, Dice& dice);

}  // namespace halyard::test
