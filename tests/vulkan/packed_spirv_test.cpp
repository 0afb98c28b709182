#include <algorithm>
#include <optional>
#include <string>
#include <vector>

#include <spirv/unified1/spirv.hpp11>

#include "support/wgsl.hpp"
#include "vulkan/through_shim.hpp"

namespace halyard::test {
namespace {

using enum spv::Op;

/// How many instructions have that opcode, and if it is given, that word at `index`.
int count(const Words& module, spv::Op op, std::size_t index = 0,
          std::optional<std::uint32_t> word = {}) {
  int found = 0;
  for (std::size_t at = 5; at < module.size(); at += module[at] >> spv::WordCountShift) {
    found += static_cast<spv::Op>(module[at] & spv::OpCodeMask) == op &&
             (!word || module[at + index] == *word);
  }
  return found;
}

bool declares(const Words& module, spv::Capability capability) {
  return count(module, OpCapability, 1, static_cast<std::uint32_t>(capability)) > 0;
}

class PackedSpirv : public ThroughShim {
 protected:
  /// The module that the driver is given for a kernel.
  Words module_for(std::string_view name, std::vector<std::string> disable = {}) {
    close();
    device_ = must(open({.name = "vulkan", .disable = std::move(disable)}));
    shim().modules.clear();
    kernel(name);
    EXPECT_EQ(shim().modules.size(), 1U);
    return shim().modules.at(0);
  }

  void expect_only_what_is_disabled_to_go(std::string_view name) {
    using Names = std::vector<std::string>;
    for (const Names& disable :
         {Names{}, Names{"int8"}, Names{"packed-dot"}, Names{"int8", "packed-dot"}}) {
      SCOPED_TRACE(testing::PrintToString(disable));
      const Words module = module_for(name, disable);
      const bool dots = std::ranges::count(disable, "packed-dot") == 0;
      const bool bytes = std::ranges::count(disable, "int8") == 0;
      EXPECT_EQ(count(module, OpSDot) > 0, dots);
      EXPECT_EQ(count(module, OpUDot) > 0, dots);
      EXPECT_EQ(declares(module, spv::Capability::DotProduct), dots);
      EXPECT_EQ(count(module, OpTypeInt, 2, 8) > 0, bytes);
      EXPECT_EQ(declares(module, spv::Capability::Int8), bytes);
    }
  }
};

TEST_F(PackedSpirv, DotProductsReachTheDriverUnlessDisabled) {
  const Words native = module_for("packed_dots");
  const Words portable = module_for("packed_dots", {"packed-dot"});
  for (const spv::Op op : {OpSDot, OpUDot, OpSUDot, OpSDotAccSat, OpUDotAccSat, OpSUDotAccSat}) {
    EXPECT_EQ(count(native, op), 1);
    EXPECT_EQ(count(portable, op), 0);
  }
  EXPECT_EQ(count(native, OpExtension), 1);
  EXPECT_EQ(count(portable, OpExtension), 0);
}

TEST_F(PackedSpirv, GlslLosesOnlyWhatIsDisabled) {
  expect_only_what_is_disabled_to_go("packed_bytes");
}

TEST_F(PackedSpirv, WgslLosesOnlyWhatIsDisabled) {
  SKIP_WITHOUT_NAGA();
  expect_only_what_is_disabled_to_go("packed_bytes_wgsl");
}

}  // namespace
}  // namespace halyard::test
