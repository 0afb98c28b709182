#include "runtime/resources/shader_views.hpp"

#include "halyard/capability.hpp"
#include "runtime/device/device.hpp"
#include "runtime/rules/limit_rules.hpp"
#include "runtime/rules/linking.hpp"

namespace halyard::detail {
namespace {

bool can_be_seen_as(const Viewed& view, Dimension seen) {
  using enum Dimension;
  const Dimension own = view.shape.dimension;
  if (own == d1 || own == d3 || seen == d1 || seen == d3) return own == seen;
  if (seen == d2) return view.part.layers == 1;
  if (seen == d2_array) return true;
  return view.shape.size.width == view.shape.size.height &&
         (seen == cube ? view.part.layers == 6 : view.part.layers % 6 == 0);
}

Result<> check_type(const Viewed& view, const BindingInfo& declared) {
  const FormatInfo& format = view.format();
  const auto mismatch = [&](std::string_view wanted) {
    return fail(ErrorCode::binding_mismatch,
                {"the binding takes ", wanted, ", and is given ", view.part.layers,
                 view.part.layers == 1 ? " layer of " : " layers of ", view.name, ", which is ",
                 describe(view.shape)});
  };
  if (!can_be_seen_as(view, declared.dimension)) {
    return mismatch(join({"a ", to_string(declared.dimension), " texture"}));
  }
  if (declared.multisampled != (view.shape.samples > 1)) {
    return mismatch(declared.multisampled ? "several samples" : "one sample");
  }
  if (declared.format != Format::none && declared.format != view.seen_format()) {
    return mismatch(
        join({info_of(declared.format).name, ", not ", info_of(view.seen_format()).name}));
  }
  const Aspect aspect = view.single_aspect();
  if (declared.compares && aspect != Aspect::depth) return mismatch("depth, to compare with");
  const Numeric numeric = aspect == Aspect::stencil ? Numeric::unsigned_integer : format.numeric;
  if (declared.numeric != numeric) return mismatch(noun_for(declared.numeric));
  return {};
}

}  // namespace

Result<> add_view(const Viewed& view, const BindingInfo& declared, const DeviceState& device,
                  Image& image) {
  const bool storage = declared.kind == BindingKind::storage_texture;
  const TextureUsage usage = storage ? TextureUsage::storage : TextureUsage::sampled;
  HALYARD_TRY(view.check_usage(usage));
  HALYARD_TRY(check_type(view, declared));
  if (!device.has_texture_views && (declared.dimension != view.shape.dimension ||
                                    view.part.layers != plan::layers_of(view.shape))) {
    return check_has(device.info, capability::texture_views,
                     join({"seeing some layers of ", view.name, ", or as of another dimension,"}));
  }
  if (view.shape.dimension == Dimension::d2_array &&
      (declared.dimension == Dimension::cube || declared.dimension == Dimension::cube_array)) {
    HALYARD_TRY(check_has(device.info, capability::cube_views, "seeing a 2D array as cubes"));
  }
  const ViewDesc& part = view.part;
  if (storage && part.format != Format::none) {
    HALYARD_TRY(check_support(part.format, usage, 1, device.info));
  }
  const Aspect aspect = view.single_aspect();
  image.texture = view.texture;
  image.has_integers = declared.numeric != Numeric::floating;
  image.view = {part.first_mip, storage ? 1 : part.mips, part.first_layer, part.layers,
                usage,          declared.dimension,      aspect,           part.format};
  if (!storage && part.swizzle != Swizzle{}) {
    HALYARD_TRY(check_has(device.info, capability::view_swizzle, "a view's swizzle"));
    for (const Channel channel : part.swizzle)
      HALYARD_TRY(check_known("a swizzle's channel", channel, Channel::a));
    image.view.swizzle = part.swizzle;
  }
  if (aspect == Aspect::stencil || !device.info.support(view.seen_format()).filterable) {
    image.unfilterable = view.seen_format();
  }
  return {};
}

}  // namespace halyard::detail
