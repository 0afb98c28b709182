// Shaders that come without binding sites, and so keep the set and binding numbers they declare.
#include "halyard/vulkan.hpp"
#include "vulkan/through_shim.hpp"

namespace halyard::test {
namespace {

class Payloads : public ThroughShim {
 protected:
  void SetUp() override {
    device_ = must(open());
    entry_.variants.front().binding_sites.clear();
  }

  /// By a list and by a group, around a kernel with the canonical layout.
  void expect_it_adds_terms(const Kernel& raw) {
    const Words terms = random_words(4, 1);
    const Words start = random_words(64, 2);
    const Buffer uniforms = holding("terms", terms);
    const Buffer state = holding("state", start);
    Graph graph;
    graph.dispatch(raw, {.bind = {graph.data(bytes_of(terms)), state}});
    advance(graph, state, 9);
    graph.dispatch(
        raw, {.bind_group =
                  must(device_.create_bind_group({.kernel = raw, .bind = {uniforms, state}}))});
    run(graph);
    run(must(device_.compile(graph)));

    const auto once = [&](const Words& words) {
      return with_terms(advanced(with_terms(words, terms), 9), terms);
    };
    EXPECT_EQ(words_in(state), once(once(start)));
  }

  EntryPoint entry_ = bundle_named("scattered_sets").entry_points().front();
};

TEST_F(Payloads, RawSpirvKeepsItsOwnSets) {
  expect_it_adds_terms(must(device_.create_kernel({.raw = entry_})));
}

TEST_F(Payloads, ANativeModuleStaysTheCallersAndMayGoOnceTheKernelIsBuilt) {
  const vulkan::Handles vk = must(vulkan::handles(device_));
  const auto create = reinterpret_cast<PFN_vkCreateShaderModule>(
      vk.get_instance_proc_addr(vk.instance, "vkCreateShaderModule"));
  const auto destroy = reinterpret_cast<PFN_vkDestroyShaderModule>(
      vk.get_instance_proc_addr(vk.instance, "vkDestroyShaderModule"));
  const Bytes code = entry_.variants.front().code;
  const VkShaderModuleCreateInfo info{.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                      .codeSize = code.size(),
                                      .pCode = reinterpret_cast<const std::uint32_t*>(code.data())};
  VkShaderModule module = VK_NULL_HANDLE;
  ASSERT_EQ(create(vk.device, &info, nullptr, &module), VK_SUCCESS);

  entry_.variants = {vulkan::variant_of(module)};
  const Kernel native = must(device_.create_kernel({.build = Build::deferred, .raw = entry_}));
  destroy(vk.device, module, nullptr);
  EXPECT_EQ(device_.counters().shader_modules, 0);
  expect_it_adds_terms(native);
}

TEST_F(Payloads, ASetPastTheLimitIsRefused) {
  entry_.bindings.back().set = limits().max_sets;
  EXPECT_ERROR(device_.create_kernel({.raw = entry_}), limit_exceeded, "max_sets",
               limits().max_sets);
}

TEST_F(Payloads, TwoBindingsOnOneNumberAreRefused) {
  entry_.bindings = {{{"stored"}, BindingKind::storage_buffer, Access::read},
                     {{"settings"}, BindingKind::uniform_buffer, Access::read}};
  entry_.timed_variants.clear();
  EXPECT_ERROR(device_.create_kernel({.raw = entry_}), binding_mismatch, "stored", "settings",
               "binding sites");
}

TEST_F(Payloads, AnAbsurdBindingNumberIsRefused) {
  entry_.bindings.back().binding = UINT32_MAX;
  EXPECT_ERROR(device_.create_kernel({.raw = entry_}), limit_exceeded, UINT32_MAX, 65535);
}

TEST_F(Payloads, BytesThatAreNotSpirvAtAllNeverReachTheDriver) {
  const std::string text = "#version 450\nvoid main() {}\n";
  entry_.variants.front().code = bytes_of(text);
  EXPECT_ERROR(device_.create_kernel({.label = "source", .raw = entry_}), invalid_shader, "source",
               "SPIR-V");
  EXPECT_TRUE(shim().modules.empty());
}

TEST_F(Payloads, AnUnknownNativeObjectIsNamed) {
  EXPECT_ERROR(device_.native("MTLDevice"), not_found, "MTLDevice");
}

}  // namespace
}  // namespace halyard::test
