#include "runtime/fake_objects.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <cstring>

#include "halyard/backend_array.hpp"

namespace halyard::test {
namespace {

using abi::Items;

void execute(const FakeObject::Command& command) {
  const auto start = [](const FakeObject::Span& span) { return &span.buffer->bytes[span.offset]; };
  if (command.kind == HALYARD_COMMAND_COPY) {
    std::memcpy(start(command.spans.at(1)), start(command.spans.at(0)), command.spans[0].size);
  } else if (command.kind == HALYARD_COMMAND_FILL) {
    const auto& span = command.spans.at(0);
    std::ranges::copy(repeated(command.fill_value, span.size), start(span));
  }
}

std::vector<FakeObject::Span> spans_of(const HalyardCommand& command, const HalyardPlan& plan,
                                       const FakeObjects& objects) {
  std::vector<FakeObject::Span> spans;
  for (const HalyardRange& range : Items<HalyardRange>(plan.ranges).slice(command.ranges)) {
    if (range.resource == HALYARD_NO_INDEX) continue;
    const HalyardResource& resource = Items<HalyardResource>(plan.resources)[range.resource];
    if (resource.buffer == nullptr && plan.graphics != nullptr) continue;  // It counts images.
    const auto& span = spans.emplace_back(
        FakeObject::Span{find_object(objects, resource.buffer, HALYARD_OBJECT_BUFFER),
                         resource.offset + range.offset, range.size});
    EXPECT_GT(span.size, 0U);
    EXPECT_LE(span.offset + span.size, span.buffer->bytes.size()) << "a range overruns its buffer";
  }
  return spans;
}

}  // namespace

FakeObject::Ref find_object(const FakeObjects& objects, const void* handle, std::uint32_t type) {
  const auto found = objects.find(handle);
  if (found != objects.end() && found->second->type == type) return found->second;
  ADD_FAILURE() << "the backend was given a dead or unknown object of type " << type;
  return std::make_shared<FakeObject>();
}

void need_image(const HalyardImage& image, const FakeObjects& objects, FakeObject& user) {
  if (image.view != nullptr)
    user.needs.push_back(find_object(objects, image.view, HALYARD_OBJECT_VIEW));
  if (image.sampler != nullptr) {
    user.needs.push_back(find_object(objects, image.sampler, HALYARD_OBJECT_SAMPLER));
  }
}

void copy_plan(const HalyardPlan& plan, bool by_dependencies, const FakeObjects& objects,
               FakeObject& recording) {
  recording.replayed = plan.replayed != 0;
  recording.timed = plan.timed != 0;
  recording.commands.clear();
  recording.needs.clear();
  const auto need_all = [&](HalyardArray handles, std::uint32_t type) {
    for (const void* handle : Items<const void*>(handles)) {
      recording.needs.push_back(find_object(objects, handle, type));
    }
  };
  need_all(plan.kernels, HALYARD_OBJECT_KERNEL);
  if (plan.sets.count > 0) need_all(plan.layouts, HALYARD_OBJECT_LAYOUT);
  need_all(plan.groups, HALYARD_OBJECT_GROUP);
  if (plan.graphics != nullptr) {
    for (const HalyardImage& image : Items<HalyardImage>(plan.graphics->images)) {
      need_image(image, objects, recording);
    }
    for (const HalyardTransition& it : Items<HalyardTransition>(plan.graphics->transitions)) {
      const HalyardTexture* texture = Items<HalyardResource>(plan.resources)[it.resource].texture;
      if (objects.contains(texture)) recording.needs.push_back(objects.at(texture));
    }
  }

  HalyardSpan previous_level{};
  for (const HalyardLevel& level : Items<HalyardLevel>(plan.levels)) {
    EXPECT_EQ(level.commands.first, recording.commands.size());
    for (const auto& command : Items<HalyardCommand>(plan.commands).slice(level.commands)) {
      FakeObject::Command copy{command.kind, command.fill_value, spans_of(command, plan, objects)};
      for (const auto& span : copy.spans) recording.needs.push_back(span.buffer);
      copy.measures = command.measures;
      if (command.push.count >= 8) {
        std::memcpy(&copy.last_push,
                    &Items<std::byte>(plan.push)[command.push.first + command.push.count - 8], 8);
      }
      if (by_dependencies) {
        for (const auto earlier :
             Items<std::uint32_t>(plan.dependencies).slice(command.dependencies)) {
          EXPECT_LT(earlier, recording.commands.size());
          copy.after.push_back(earlier);
        }
      } else {
        for (std::uint32_t i = 0; i < previous_level.count; ++i) {
          copy.after.push_back(previous_level.first + i);
        }
      }
      recording.commands.push_back(std::move(copy));
    }
    previous_level = level.commands;
  }
  EXPECT_EQ(recording.commands.size(), plan.commands.count);
}

void execute(const FakeObject& recording, Dice& dice) {
  // Starting from a random command, and running only what it depends on first, takes commands
  // further out of order than choosing among the ready ones would.
  const auto& commands = recording.commands;
  std::vector<bool> done(commands.size());
  std::vector<std::uint32_t> stack(commands.size());
  for (std::uint32_t i = 0; i < stack.size(); ++i) {
    stack[i] = i;
    std::swap(stack[i], stack[dice.below(i + 1)]);
  }
  while (!stack.empty()) {
    const std::uint32_t index = stack.back();
    const auto& after = commands[index].after;
    const auto first = std::ranges::find_if(after, [&](auto i) { return i < index && !done[i]; });
    if (first != after.end()) {
      stack.push_back(*first);
      continue;
    }
    if (!done[index]) execute(commands[index]);
    done[index] = true;
    stack.pop_back();
  }
}

}  // namespace halyard::test
