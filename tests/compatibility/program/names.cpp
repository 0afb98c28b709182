// The names of enumerators, limits and counters, push constants by name, and cache folders.
#include <halyard/cache_folders.hpp>
#include <halyard/names.hpp>
#include <halyard/push_constants.hpp>
#include <map>

#include "checks.hpp"

namespace compatibility {
namespace {

using namespace halyard;

static_assert(NamedEnum<Cull> && !NamedEnum<WriteMask> && !NamedEnum<int>);
static_assert(kNamesOf<Cull>[2] == "back" && kNamesOf<Dimension>[1] == "2d-array");
static_assert(to_string(Compare::less_equal) == "less-equal" && to_string(Cull{9}) == "unknown");
static_assert(from_string<Format>("rgba8unorm") == Format::rgba8unorm);
static_assert(!from_string<Cull>("Back") && !from_string<Cull>(""));

void use_fields() {
  std::map<std::string, std::uint64_t> found;
  const auto note = [&](const char* name, const auto& value) {
    if constexpr (requires { found[name] = value; }) found[name] = value;
  };
  for_each_limit(Limits{.max_push_size = 128}, note);
  for_each_counter(Counters{.barriers = 3}, note);
  check(found.at("max_push_size") == 128 && found.at("barriers") == 3 && found.at("draws") == 0);
}

void use_push_constants(const Setting& setting) {
  const Kernel kernel =
      must(setting.device.create_kernel({.bundle = setting.shaders, .entry = "scale"}));
  const PushValue factor{.name = "factor", .scalars = {3.0}};
  check(std::ranges::equal(must(push_constants(kernel, {factor})), bytes_of(3U)));
  check(fails(push_constants(kernel, {}), ErrorCode::binding_mismatch));
  check(fails(push_constants(kernel, {factor, factor}), ErrorCode::binding_mismatch));
  check(fails(push_constants(kernel, {{"factr", {3}}}), ErrorCode::binding_mismatch));
  check(fails(push_constants(kernel, {{"factor", {3, 4}}}), ErrorCode::binding_mismatch));
  check(fails(push_constants(kernel, {{"factor", {-3}}}), ErrorCode::invalid_argument));
  check(fails(push_constants(Kernel{}, {}), ErrorCode::invalid_argument));
  check(fails(push_constants(RenderPipeline{}, {}), ErrorCode::invalid_argument));

  std::array<std::int16_t, 4> block{7, 7, 7, 7};
  const PushMember apart{.type = ScalarType::int16, .offsets = {6, 2}};
  const std::array<Scalar, 2> scalars{-1, true};
  must(set_push_constant(writable_bytes_of(block), apart, scalars));
  check(block == std::array<std::int16_t, 4>{7, 1, 7, -1});
  check(fails(set_push_constant(writable_bytes_of(block).first(7), apart, scalars),
              ErrorCode::out_of_range));
}

}  // namespace

void use_names(const Setting& setting) {
  use_fields();
  use_push_constants(setting);
  const CacheFolders folders = cache_folders(setting.scratch);
  check(folders.pipelines == setting.scratch / "pipelines" &&
        folders.sources == setting.scratch / "sources");
}

}  // namespace compatibility
