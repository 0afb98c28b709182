#include "runtime/rules/shared_bindings.hpp"

#include <algorithm>
#include <tuple>

#include "bundle/blocks.hpp"
#include "bundle/check.hpp"
#include "runtime/handles/failure.hpp"

namespace halyard {
namespace detail {
namespace {

using Bindings = std::vector<BindingInfo>;

auto numbers_of(const BindingInfo& it) { return std::pair(it.set, it.binding); }
auto key_of(const BindingInfo& it) { return std::pair(numbers_of(it), it.kind); }
bool is_used(const BindingInfo& it) { return it.access != Access::none; }

/// Those with its numbers and its kind. There are two for HLSL's buffers t0 and u0.
std::span<const BindingInfo> alike(const Bindings& list, const BindingInfo& binding) {
  return std::ranges::equal_range(list, key_of(binding), {}, key_of);
}

/// Adds one of a stage's bindings to `all`, as yet unused, unless there is room for it. One that is
/// only declared takes any that has its numbers.
void make_room(const EntryPoint& stage, const BindingInfo& binding, Bindings& all) {
  if (is_used(binding) ? alike(all, binding).size() >= alike(stage.bindings, binding).size()
                       : std::ranges::binary_search(all, numbers_of(binding), {}, numbers_of)) {
    return;
  }
  all.insert(std::ranges::lower_bound(all, key_of(binding), {}, key_of), binding)->access =
      Access::none;
}

const BindingInfo& place_of(const EntryPoint& stage, const BindingInfo& binding,
                            const Bindings& all) {
  const auto places = alike(all, binding);
  if (places.empty()) return *std::ranges::lower_bound(all, numbers_of(binding), {}, numbers_of);
  // Of two buffers the read-only one is first, and a stage that has one goes by what it does.
  const auto own = alike(stage.bindings, binding);
  const bool is_second = own.size() > 1 ? &binding != own.data() : writes(binding.access);
  return is_second ? places.back() : places.front();
}

void add_names(const BindingInfo& more, BindingInfo& into) {
  for (const std::string& name : more.names) {
    if (std::ranges::count(into.names, name) == 0) into.names.push_back(name);
  }
}

Result<> merge(const BindingInfo& more, BindingInfo& into) {
  if (!is_used(into)) {
    into = more;
    return {};
  }
  const auto type_of = [](const BindingInfo& it) {
    return std::tuple(it.array_size, it.dimension, it.numeric, it.multisampled, it.format,
                      it.compares && it.kind != BindingKind::sampled_texture);
  };
  if (type_of(more) != type_of(into)) {
    return fail(ErrorCode::binding_mismatch,
                {"its stages give set ", more.set, ", binding ", more.binding,
                 " different types: ", Name{noun_for(into.kind), first_name(into)}, " and ",
                 Name{noun_for(more.kind), first_name(more)}});
  }
  into.access =
      static_cast<Access>(std::to_underlying(into.access) | std::to_underlying(more.access));
  into.min_size = std::max(into.min_size, more.min_size);
  into.compares |= more.compares;
  bundle::add_view(into.block, more.block);
  add_names(more, into);
  return {};
}

}  // namespace

Result<> merge_bindings(std::span<const EntryPoint* const> stages, Linked& linked) {
  Bindings& all = linked.bindings;
  for (const bool used : {true, false}) {
    for (const EntryPoint* stage : stages) {
      for (const BindingInfo& binding : stage->bindings) {
        if (is_used(binding) == used) make_room(*stage, binding, all);
      }
    }
  }
  for (const EntryPoint* stage : stages) {
    std::vector<std::uint32_t>& own = linked.by_stage.emplace_back();
    for (const BindingInfo& binding : stage->bindings) {
      own.push_back(static_cast<std::uint32_t>(&place_of(*stage, binding, all) - all.data()));
      if (is_used(binding)) HALYARD_TRY(merge(binding, all[own.back()]));
    }
    for (const auto& [texture, sampler] : stage->sampler_pairs) {
      linked.sampler_pairs.push_back({own[texture], own[sampler]});
    }
  }
  // A stage that only declares a binding has no say in what it is, but may name it.
  for (std::size_t stage = 0; stage < stages.size(); ++stage) {
    auto index = linked.by_stage[stage].begin();
    for (const BindingInfo& binding : stages[stage]->bindings) {
      BindingInfo& into = all[*index++];
      if (!is_used(binding) && into.kind == binding.kind) add_names(binding, into);
    }
  }
  linked.has_images = !std::ranges::all_of(all, is_buffer, &BindingInfo::kind);
  return {};
}

}  // namespace detail

Result<std::vector<BindingInfo>> shared_bindings(std::span<const EntryPoint* const> stages) {
  return detail::guarded([&]() -> Result<std::vector<BindingInfo>> {
    for (const EntryPoint* stage : stages) {
      if (stage == nullptr) return detail::fail(ErrorCode::invalid_argument, {"a stage is null"});
      if (const auto problem = bundle::find_inconsistency({stage, 1})) {
        return detail::fail(ErrorCode::invalid_argument, {*problem});
      }
    }
    detail::Linked linked;
    HALYARD_TRY(detail::merge_bindings(stages, linked));
    return std::move(linked.bindings);
  });
}

}  // namespace halyard
