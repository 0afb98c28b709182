#include "runtime/kernel.hpp"

#include "bundle/check.hpp"
#include "runtime/device.hpp"
#include "runtime/internals.hpp"
#include "runtime/variant_choice.hpp"

namespace halyard {
namespace detail {
namespace {

std::string_view name_of(const BindingInfo& binding) {
  return binding.names.empty() ? std::string_view() : binding.names.front();
}

Result<> adopt_raw(KernelState& kernel, const KernelDesc& desc, const EntryPoint& stated) {
  if (desc.bundle || !desc.entry.empty()) {
    return fail(ErrorCode::invalid_argument,
                {"it has both a raw entry point and a bundle or entry"});
  }
  EntryPoint& entry = kernel.raw.emplace(stated);
  if (entry.name.empty()) entry.name = desc.label.empty() ? "raw" : desc.label;
  if (const auto problem = bundle::find_inconsistency({&entry, 1})) {
    return fail(ErrorCode::invalid_argument, {*problem});
  }
  for (Variant& variant : entry.variants) {
    if (variant.code.empty() == (variant.native == nullptr)) {
      return fail(ErrorCode::invalid_argument,
                  {Name{"variant", variant.name}, " must have either code or a native object"});
    }
    variant.code = kernel.raw_code.emplace_back(variant.code.begin(), variant.code.end());
    if (variant.symbol.empty()) variant.symbol = "main";
  }
  kernel.entry = &entry;
  return {};
}

Result<> find_entry_point(KernelState& kernel, const KernelDesc& desc) {
  if (desc.raw) {
    HALYARD_TRY(adopt_raw(kernel, desc, *desc.raw));
  } else {
    const auto entry = desc.bundle.find(desc.entry);
    HALYARD_TRY(entry);
    kernel.bundle = desc.bundle;
    kernel.entry = *entry;
  }
  if (kernel.label.empty()) kernel.label = kernel.entry->name;
  if (kernel.entry->stage == Stage::compute) return {};
  return fail(ErrorCode::invalid_argument,
              {Name{"entry point", kernel.entry->name}, " is not of the compute stage"});
}

/// For code that has no binding sites, and so cannot be renumbered.
Result<> check_declared_numbers(const EntryPoint& entry, const Limits& limits) {
  // Vulkan has no limit, but drivers size their tables by the largest number.
  constexpr std::uint32_t kMaxBinding = 65535;
  for (const BindingInfo& binding : entry.bindings) {
    if (binding.access == Access::none) continue;
    if (binding.set >= limits.max_sets || binding.binding > kMaxBinding) {
      return fail(ErrorCode::limit_exceeded,
                  {"it uses set ", binding.set, ", binding ", binding.binding,
                   " and has no binding sites to renumber that by; the device's max_sets is ",
                   limits.max_sets, ", and the largest binding number is ", kMaxBinding});
    }
  }
  return {};
}

Result<> set_up(KernelState& kernel, const KernelDesc& desc) {
  DeviceState& device = *kernel.device;
  HALYARD_TRY(find_entry_point(kernel, desc));
  const auto variant = choose_variant(*kernel.entry, device.info, kernel.choice);
  HALYARD_TRY(variant);
  kernel.variant = *variant;
  auto specialisation = specialise(*kernel.entry, **variant, desc, device.info);
  HALYARD_TRY(specialisation);

  auto [layout, seating] = plan::layout_for(*kernel.entry, **variant, device.planning.limits.shape,
                                            (device.planning.rebinds & HALYARD_USAGE_STORAGE) != 0);
  if (device.planning.sets && (*variant)->binding_sites.empty()) {
    HALYARD_TRY(check_declared_numbers(*kernel.entry, device.info.limits));
  }
  const auto layout_handle = device.layout(layout);
  HALYARD_TRY(layout_handle);
  std::vector<std::string> names;
  names.reserve(kernel.entry->bindings.size());
  for (const BindingInfo& binding : kernel.entry->bindings) names.emplace_back(name_of(binding));
  kernel.pipeline = device.pipelines.find_or_add(Code::of(**variant),
                                                 {.label = kernel.label,
                                                  .binding_names = std::move(names),
                                                  .symbol = (*variant)->symbol,
                                                  .specialisation = std::move(*specialisation),
                                                  .seating = std::move(seating),
                                                  .layout = *layout_handle});
  if (desc.build == Build::now || (*variant)->native != nullptr) {
    HALYARD_TRY(kernel.pipeline->build());
  } else if (desc.build == Build::background) {
    device.builder.start(kernel.pipeline);
  }
  return {};
}

}  // namespace

Result<> KernelState::check_complete(const List<Binding>& bind) const {
  const std::vector<BindingInfo>& declared = entry->bindings;
  if (bind.size() != declared.size()) {
    return fail(
        ErrorCode::binding_mismatch,
        {name(), " has ", declared.size(), " bindings (",
         listed(declared,
                [](const BindingInfo& b) { return b.names.empty() ? "unnamed" : name_of(b); }),
         "), and is given ", bind.size()});
  }
  for (std::size_t index = 0; index < declared.size(); ++index) {
    if (declared[index].access != Access::none && !Internals::range(bind[index])) {
      return at_binding(index,
                        {ErrorCode::binding_mismatch, "the shader uses it, but it is empty"});
    }
  }
  return {};
}

std::unexpected<Error> KernelState::at_binding(std::size_t index, const Error& error) const {
  return fail({"binding ", index, Name{"", name_of(entry->bindings[index])}, " of ", name()},
              error);
}

}  // namespace detail

using namespace detail;

Result<Kernel> Device::create_kernel(const KernelDesc& desc) const {
  return with_device(state_, [&]() -> Result<Kernel> {
    auto kernel = std::make_shared<KernelState>();
    kernel->device = state_;
    kernel->label = desc.label;
    if (auto done = set_up(*kernel, desc); !done) return fail({kernel->name()}, done.error());
    return Internals::wrap<Kernel>(std::move(kernel));
  });
}

std::string_view Kernel::label() const { return state_ ? state_->label : std::string_view(); }

const EntryPoint& Kernel::entry_point() const {
  static const EntryPoint kNothing;
  return state_ ? *state_->entry : kNothing;
}

const Variant& Kernel::variant() const {
  static const Variant kNothing;
  return state_ ? *state_->variant : kNothing;
}

const VariantChoice& Kernel::choice() const {
  static const VariantChoice kNothing;
  return state_ ? state_->choice : kNothing;
}

Result<bool> Kernel::poll() const {
  return guarded([&]() -> Result<bool> {
    if (!state_) return empty_handle("Kernel");
    auto built = state_->pipeline->poll();
    if (!built) return fail({state_->name()}, built.error());
    return built;
  });
}

Result<> Kernel::wait() const {
  return guarded([&]() -> Result<> {
    if (!state_) return empty_handle("Kernel");
    if (auto built = state_->pipeline->build(); !built)
      return fail({state_->name()}, built.error());
    return {};
  });
}

std::array<std::uint32_t, 3> Kernel::group_size() const {
  return state_ ? state_->pipeline->recipe.specialisation.group_size
                : std::array<std::uint32_t, 3>{};
}

}  // namespace halyard
