#include <gmock/gmock.h>

#include "compiler/packing.hpp"

namespace halyard::compiler {
namespace {

using testing::ElementsAre;
using testing::Field;

Source kernel() { return glsl("void main() {}"); }

std::string text_of(Bytes bytes) {
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

TEST(Payloads, ComeBeforeTheSourcesVariantsInTheOrderGiven) {
  const Reflected packed(PackDesc{
      .sources = {kernel()},
      .payloads = {
          {.source = {"kernel.metal", "odd"}, .format = "msl", .capabilities = {"int8"}},
          {.source = {"x.bin", "x"}, .format = "dxil", .entry = "kernel", .symbol = "cs"}}});
  ASSERT_THAT(packed->variants,
              ElementsAre(Field(&Variant::format, "msl"), Field(&Variant::format, "dxil"),
                          Field(&Variant::format, "spirv")));
  EXPECT_EQ(text_of(packed.variant().code), "odd");
  EXPECT_EQ(packed.variant().name, "kernel.metal");
  EXPECT_EQ(packed.variant().symbol, "kernel");
  EXPECT_THAT(packed.variant().capabilities, ElementsAre("int8"));
  EXPECT_EQ(packed->variants[1].symbol, "cs");
}

TEST(Payloads, StandAloneWithAnInterfaceThatIsChecked) {
  EntryPoint interface{.name = "blur", .bindings = {{.access = Access::write, .binding = 3}}};
  PackDesc desc{
      .payloads = {{.source = {"a.bin", "a"}, .format = "acme", .entry_point = interface}}};
  const Reflected packed(desc);
  EXPECT_EQ(packed->name, "blur");
  EXPECT_EQ(packed->bindings, interface.bindings);

  interface.bindings[0].kind = BindingKind::uniform_buffer;
  desc.payloads[0].entry_point = interface;
  expect_refused(desc, ErrorCode::invalid_argument, {"a.bin: ", "uniform buffer that is written"});
}

TEST(Payloads, MistakesAreNamed) {
  const auto with = [](std::vector<Payload> payloads) {
    return PackDesc{.sources = {kernel()}, .payloads = std::move(payloads)};
  };
  const Source code{"kernel.bin", "code"};
  using enum ErrorCode;
  expect_refused(with({{code}}), invalid_argument, {"kernel.bin: ", "needs a format"});
  expect_refused(with({{code, "spirv"}}), invalid_argument, {"always validated"});
  expect_refused(with({{{"kernel.bin", ""}, "msl"}}), invalid_argument, {"empty"});
  expect_refused(with({{code, "msl", "other"}}), not_found, {"entry point called 'other'"});
  expect_refused(with({{code, "msl"}, {code, "dxil"}}), invalid_argument,
                 {"already has a variant"});
  expect_refused(with({{.source = code, .format = "msl", .entry_point = EntryPoint{}}}),
                 invalid_argument, {"already an entry point called 'kernel', from kernel.comp"});
}

TEST(Bundles, MergeToWhatPackingTheirSourcesTogetherGives) {
  const Source other{"other.comp", "#version 450\nlayout(local_size_x = 2) in; void main() {}"};
  const Payload payload{{"kernel.bin", "code"}, "acme"};
  const Reflected first(PackDesc{.sources = {kernel()}, .payloads = {payload}});
  const Source bundle{"first.hyb", text_of(first.packed().bytes)};

  const Reflected merged(PackDesc{.sources = {bundle, other}});
  const Reflected together(PackDesc{.sources = {kernel(), other}, .payloads = {payload}});
  EXPECT_EQ(merged.packed().bytes, together.packed().bytes);

  expect_refused({.sources = {bundle, kernel()}}, ErrorCode::invalid_argument, {"from first.hyb"});
  expect_refused(Source{"cut.hyb", text_of(Bytes(first.packed().bytes).first(40))},
                 ErrorCode::invalid_bundle, {"cut.hyb: ", "truncated"});
}

}  // namespace
}  // namespace halyard::compiler
