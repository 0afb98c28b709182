#pragma once

#include "runtime/graph.hpp"
#include "runtime/range_rules.hpp"

namespace halyard::detail {

/// A valid Range, in the numbers of the graph.
struct Located {
  HalyardRange range{};
  Name name;
  Locals::Local* local = nullptr;  ///< Null for a fixed buffer.
};

/// Gathers one command's ranges and uses at the end of the Work.
class CommandBuilder final : public ImageHolder {
 public:
  /// A command that `runs` nothing is checked like any other, and then left out.
  CommandBuilder(GraphState& of, std::uint32_t kind, bool runs = true)
      : graph(of),
        command{.kind = kind,
                .number = graph.calls - 1,
                .ranges = {plan::count(graph.work.ranges)},
                .push = {plan::count(graph.work.push)},
                .uses = {plan::count(graph.work.uses)}},
        runs_(runs) {}

  bool runs() const { return runs_; }
  Result<> adopt(const std::shared_ptr<DeviceState>& device, const Name& name);
  /// Checked now if the graph has a device, and otherwise when it gets one.
  Result<> require(std::string_view capability);

  Result<Located> locate(const Range& range, Access access);
  /// The range starts at a multiple of `alignment`, wherever a slot may put it.
  static Result<> align(const Located& at, std::uint32_t alignment, std::string_view why);
  void use(const Located& at, std::uint8_t usage, Access access, Touched part);
  /// Returns the range's number.
  std::uint32_t list(const HalyardRange& range);
  std::uint32_t use_and_list(const Located& at, std::uint8_t usage, Access access);

  Result<Viewed> hold(const TextureView& view) override;
  Result<> hold(const std::shared_ptr<SamplerState>& sampler) override;
  /// `part.usage` is `usual` in a copy. In a pass, it fails for what the pass is drawing to.
  Result<> use(std::uint32_t texture, const ViewKey& part, std::uint8_t usage, Access access);

  Result<> finish();

  GraphState& graph;
  plan::Command command;

 private:
  void add_use(const plan::Use& use);
  Result<> check_not_a_target(const plan::Use& use) const;

  bool runs_;
};

}  // namespace halyard::detail
