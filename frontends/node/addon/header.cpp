#include "header.hpp"

#include <array>
#include <cstddef>
#include <span>

#include "values.hpp"

namespace halyard::node {
namespace {

struct Fact {
  const char* name;
  std::size_t value;
};

#define HALYARD_FUNCTION(name) #name,
#define HALYARD_CONSTANT(name) {#name, WGPU##name},
#define HALYARD_STRUCT(name) {#name, sizeof(WGPU##name)},
#define HALYARD_MEMBER(name, member) {#name "." #member, offsetof(WGPU##name, member)},

constexpr auto kFunctions = std::to_array<const char*>({
#include "functions.inc"
});
constexpr auto kConstants = std::to_array<Fact>({
#include "constants.inc"
});
constexpr auto kLayout = std::to_array<Fact>({
#include "layout.inc"
});

#undef HALYARD_FUNCTION
#undef HALYARD_CONSTANT
#undef HALYARD_STRUCT
#undef HALYARD_MEMBER

void add_facts(napi_env env, napi_value exports, const char* name, std::span<const Fact> facts) {
  napi_value object = nullptr;
  check(napi_create_object(env, &object));
  for (const Fact& it : facts)
    check(napi_set_named_property(env, object, it.name, to_js(env, static_cast<double>(it.value))));
  check(napi_set_named_property(env, exports, name, object));
}

}  // namespace

void describe_header(napi_env env, napi_value exports) {
  std::array<Fact, kFunctions.size()> functions{};
  for (std::size_t index = 0; index < functions.size(); ++index)
    functions[index] = {kFunctions[index], index};
  add_facts(env, exports, "functions", functions);
  add_facts(env, exports, "constants", kConstants);
  add_facts(env, exports, "layout", kLayout);
}

}  // namespace halyard::node
