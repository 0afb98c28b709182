// What needs no device.
#include <algorithm>
#include <vector>

#include "checks.hpp"

namespace compatibility {

void use_values() {
  using namespace halyard;
  check(to_string(ErrorCode::misaligned) == "misaligned" && to_string(DeviceKind::cpu) == "cpu");
  check(to_string(Robustness::range) == "range" && to_string(Dimension::d2_array) == "2d-array");
  check(reads(Access::read_write) && !writes(Access::read) &&
        is_buffer(BindingKind::uniform_buffer));
  check(includes(TextureUsage::sampled | TextureUsage::target, TextureUsage::target));

  const FormatInfo& color = info_of(Format::bc7_rgba_unorm);
  check(color.name == "bc7-rgba-unorm" && color.block_size == 16 && color.block_width == 4);
  check(color.channels == 4 && color.numeric == Numeric::floating && !color.depth &&
        !color.stencil);
  const VertexFormatInfo& vertex = info_of(VertexFormat::sint16x2);
  check(vertex.name == "sint16x2" && vertex.size == 4 && vertex.components == 2);
  static_assert(kFormatCount >= 64 && kVertexFormatCount >= 42);
  static_assert(kMaxColorTargets >= 8 && kMaxVertexBuffers >= 16 && kMaxVertexAttributes >= 32);
  check(std::ranges::count(capability::all, capability::graphics) == 1);
  check(std::ranges::count(capability::dynamic_state, capability::dynamic_cull_mode) == 1);

  check(must(Scalar(1.0).to_bits(ScalarType::float16)) == 0x3C00);
  check(must(Scalar(-1).to_bits(ScalarType::int8)) == 0xFF && size_of(ScalarType::boolean) == 4);
  check(must(Scalar(true).to_bits(ScalarType::boolean)) == 1);
  check(fails(Scalar(300U).to_bits(ScalarType::uint8), ErrorCode::invalid_argument));

  const std::vector<int> many(List<int>::kInline + 1, 7);
  const List<int> borrowed = many;
  const List<int> kept{1, 2};
  check(borrowed.begin() == many.data() && borrowed.end() == many.data() + many.size());
  check(kept.size() == 2 && kept[1] == 2 && List<int>().empty());

  const Bytes bytes = bytes_of(kInput);
  check(bytes.size() == 16 && bytes[4] == std::byte{2});
  const Result<> failed = std::unexpected(Error{.code = ErrorCode::io, .message = "full"});
  check(fails(failed, ErrorCode::io));
  check(!Buffer() && !Range() && !TextureView() && Buffer() == Buffer() && must(Fence().poll()));
}

}  // namespace compatibility
