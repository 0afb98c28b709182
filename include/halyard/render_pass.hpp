#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "halyard/draw.hpp"
#include "halyard/list.hpp"
#include "halyard/texture.hpp"

/// Render passes and their attachments.
namespace halyard {

/// A clear colour. Doubles represent every value of a 32-bit integer format exactly.
struct Color {
  double r = 0;
  double g = 0;
  double b = 0;
  double a = 0;
};

/// The load operation for an attachment that is not cleared.
enum class Load : std::uint8_t { keep, undefined };

/// The store operation for an attachment. Discarding saves a tiled GPU from writing it to memory.
enum class Store : std::uint8_t { keep, discard };

/// How a pixel's depth samples become one. `min` and `max` need capability::depth_resolve_min_max.
enum class DepthResolve : std::uint8_t { sample_zero, min, max };

/// A colour attachment: the first mip level of a view. `{}` leaves a gap among the
/// attachments, which needs capability::target_gaps unless only gaps follow it.
struct ColorAttachment {
  TextureView view{};
  std::optional<Color> clear{};
  /// Receives the average of `view`'s samples when the pass ends. It must have one sample, and the
  /// same size and format as `view`. Integer formats cannot be resolved.
  TextureView resolve{};
  Load load = Load::keep;
  Store store = Store::keep;
  std::uint32_t slice = 0;  ///< The slice to render to, in a 3D texture.
};

/// A depth-stencil attachment: the first mip level of a view.
struct DepthStencilAttachment {
  TextureView view{};
  std::optional<float> clear_depth{};  ///< From 0 to 1.
  std::optional<std::uint8_t> clear_stencil{};
  Load load = Load::keep;
  Store store = Store::keep;
  /// Draws only test against the attachment, so they may also sample it.
  bool read_only = false;
  /// If set, these replace `load` and `store` for stencil.
  std::optional<Load> stencil_load{};
  std::optional<Store> stencil_store{};
  /// Receives one depth, and the stencil of sample 0, for each pixel when the pass ends. It must
  /// have one sample, and the same size and format as `view`, which cannot be read-only. Needs
  /// capability::depth_resolve.
  TextureView resolve{};
  DepthResolve depth_resolve = DepthResolve::sample_zero;
  /// If set, this replaces `read_only` for stencil. Sampling one aspect while the pass writes the
  /// other needs capability::read_only_aspect.
  std::optional<bool> stencil_read_only{};
};

/// Options for Graph::begin_pass. A pass needs at least one attachment, and all attachments must
/// have the same size and sample count. Each has one layer, unless `layers` or `views` is set.
struct PassDesc {
  std::string_view label{};
  List<ColorAttachment> color{};
  DepthStencilAttachment depth_stencil{};
  /// The layers of each attachment, among which a vertex or mesh shader chooses with `gl_Layer`.
  /// More than one needs capability::layered_rendering.
  std::uint32_t layers = 1;
  /// If not zero, each attachment has this many layers, and each draw runs once for each, with the
  /// layer in `gl_ViewIndex`. Needs capability::multiview, and rules out `layers` and occlusion
  /// queries.
  std::uint32_t views = 0;
};

}  // namespace halyard
