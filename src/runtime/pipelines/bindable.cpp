#include "runtime/pipelines/bindable.hpp"

#include "runtime/handles/internals.hpp"
#include "runtime/pipelines/pipelines.hpp"

namespace halyard::detail {
namespace {

template <class T>
Result<T> ask(const Bindable* bindable, std::string_view type, Result<T> (Pipeline::*question)()) {
  return guarded([&]() -> Result<T> {
    if (bindable == nullptr) return empty_handle(type);
    HALYARD_TRY(bindable->device->queues.check_not_inherited());
    auto answer = ((*bindable->pipeline).*question)();
    if (!answer) return fail({bindable->name()}, answer.error());
    return answer;
  });
}

}  // namespace

bool is_empty(const Binding& binding) {
  const auto* image = Internals::image(binding);
  if (image != nullptr) return !image->view && !image->sampler && !Internals::overran(image->view);
  const Range& range = Internals::range(binding);
  return Internals::array(binding) == nullptr && !range && !Internals::overran(range);
}

Result<> check_sort(const Binding& binding, const BindingInfo& declared) {
  const auto* image = Internals::image(binding);
  const bool has_images =
      Internals::array(binding) != nullptr || (image != nullptr && (image->view || image->sampler));
  const bool has_memory = static_cast<bool>(Internals::range(binding));
  if (is_buffer(declared.kind) ? has_images : has_memory) {
    return fail(ErrorCode::binding_mismatch,
                {"it is a ", noun_for(declared.kind), ", and is given ",
                 has_memory ? "a buffer" : "a texture or a sampler"});
  }
  if (has_images || has_memory || declared.access == Access::none) return {};
  return fail(ErrorCode::binding_mismatch, {"the shader uses it, but it is empty"});
}

Result<> Bindable::request(Pipelines& pipelines, const plan::StateKey* state, Build build) {
  pipeline = pipelines.table.pipeline_for(shaders->recipe, state, label);
  if (pipeline->built() != nullptr) return {};
  if (build == Build::now || shaders->has_native_code()) {
    HALYARD_TRY(pipeline->build());
  } else if (build == Build::background) {
    pipelines.threads.start(pipeline);
  }
  return {};
}

Result<bool> Bindable::poll(const Bindable* bindable, std::string_view type) {
  return ask(bindable, type, &Pipeline::poll);
}

Result<> Bindable::wait(const Bindable* bindable, std::string_view type) {
  auto built = ask(bindable, type, &Pipeline::build);
  return built ? Result<>() : std::unexpected(std::move(built).error());
}

Result<std::vector<CodeStatistic>> Bindable::statistics(const Bindable* bindable,
                                                        std::string_view type) {
  return ask(bindable, type, &Pipeline::statistics);
}

Result<> Bindable::check_count(const List<Binding>& bind) const {
  if (shaders->has_table) return needs_its_layouts();
  const std::vector<BindingInfo>& declared = linked().bindings;
  if (bind.size() == declared.size()) return {};
  return fail(
      ErrorCode::binding_mismatch,
      {name(), " has ", declared.size(), " bindings (",
       listed(declared,
              [](const BindingInfo& b) { return b.names.empty() ? "unnamed" : first_name(b); }),
       "), and is given ", bind.size()});
}

Failure Bindable::needs_its_layouts() const {
  return fail(
      ErrorCode::binding_mismatch,
      {name(),
       " uses a table, so the table must come from a bind group, and each of its bind groups, with "
       "a table or not, must have the layout that it was created with for that set"});
}

Failure Bindable::at_binding(std::size_t index, const Error& error) const {
  return fail({"binding ", index, Name{"", first_name(linked().bindings[index])}, " of ", name()},
              error);
}

}  // namespace halyard::detail
