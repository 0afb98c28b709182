#include <algorithm>
#include <array>
#include <cmath>

#include "failure.hpp"
#include "lanes.hpp"
#include "names.hpp"
#include "palette.hpp"
#include "zones.hpp"

namespace halyard::profile {
namespace {

// In pixels.
constexpr int kMargin = 20;
constexpr int kPlotLeft = 160;
constexpr int kPlotWidth = 1000;
constexpr int kWidth = kPlotLeft + kPlotWidth + 40;
constexpr int kPlotTop = 88;
constexpr int kLanePitch = 22;
constexpr int kBarHeight = 18;
constexpr int kTrackGap = 10;
constexpr int kLegendPitch = 20;
constexpr int kLegendColumns = 4;
constexpr double kCharacterWidth = 6.6;
constexpr double kNarrowestBar = 1.5;

constexpr std::uint32_t kMostLanes = 96;

/// The stretch of time that is drawn.
struct Window {
  std::int64_t start = 0;
  std::int64_t end = 0;

  bool shows(const Zone& zone) const { return zone.end >= start && zone.start <= end; }
  double x_of(std::int64_t time) const {
    return static_cast<double>(std::clamp(time, start, end) - start) /
           static_cast<double>(end - start) * kPlotWidth;
  }
};

/// Building pipelines can take a thousand times as long as the work, so the host counts only when
/// the device has no zones.
Window window_of(std::span<const Zone> zones) {
  const bool host_only = std::ranges::all_of(zones, is_on_host);
  Window window{std::numeric_limits<std::int64_t>::max(), std::numeric_limits<std::int64_t>::min()};
  for (const Zone& zone : zones) {
    if (is_on_host(zone) && !host_only) continue;
    window = {std::min(window.start, zone.start), std::max({window.end, zone.end, zone.start + 1})};
  }
  return zones.empty() ? Window{0, 1} : window;
}

/// One lane of the picture.
class Strip {
 public:
  Strip(std::string name, int top) : name_(std::move(name)), top_(top) {}

  int bottom() const { return top_ + kLanePitch; }

  void add(double left, double right, std::string_view colour, const Zone& zone) {
    if (right - left >= kNarrowestBar) return bars_.push_back({left, right, colour, &zone});
    const int first = std::min(static_cast<int>(left), kPlotWidth - 1);
    for (int column = first; column == first || column < right; ++column) {
      Column& it = columns_[column];
      it.covered += std::min(right, column + 1.0) - std::max(left, column + 0.0);
      it.colour = it.colour.empty() || it.colour == colour ? colour : Palette::kMixed;
    }
  }

  void draw_ground(Writer& write) const {
    write(R"(<text class="lane" x=")", kPlotLeft - 10, R"(" y=")", top_ + 13, R"(">)", name_,
          "</text>");
    open_rectangle(write, 0, kPlotWidth, "#f4f6f9");
    write("/>\n");
  }

  void draw_zones(Writer& write, const Profile& profile) const {
    for (int first = 0, last = 0; first < kPlotWidth; first = last) {
      const Column& column = columns_[first];
      const auto is_alike = [&](const Column& other) {
        return other.colour == column.colour && other.shade() == column.shade();
      };
      while (last < kPlotWidth && is_alike(columns_[last])) ++last;
      if (column.colour.empty()) continue;
      open_rectangle(write, first, last, column.colour);
      write(R"( opacity=")", column.shade(), "\"/>\n");
    }
    for (const Bar& bar : bars_) draw_bar(write, bar, profile.labels[bar.zone->label]);
  }

 private:
  struct Bar {
    double left = 0;
    double right = 0;
    std::string_view colour;
    const Zone* zone = nullptr;
  };
  /// What the narrow zones leave in one pixel's width.
  struct Column {
    double covered = 0;
    std::string_view colour;

    double shade() const { return std::clamp(std::round(covered * 3), 1.0, 3.0) * 0.3 + 0.1; }
  };

  void open_rectangle(Writer& write, double left, double right, std::string_view colour) const {
    write(R"(<rect x=")", Decimal{kPlotLeft + left, 2}, R"(" y=")", top_, R"(" width=")",
          Decimal{right - left, 2}, R"(" height=")", kBarHeight, R"(" fill=")", colour, '"');
  }

  void draw_bar(Writer& write, const Bar& bar, std::string_view label) const {
    const Zone& zone = *bar.zone;
    std::string name = printable(label.substr(0, 256));
    const std::string_view kind = to_string(zone.kind);
    if (name.empty()) name = kind;
    if (zone.kind >= ZoneKind::compile && name != kind) name = concat(kind, ' ', name);
    open_rectangle(write, bar.left, bar.right, bar.colour);
    write(R"( class="zone"><title>)", xml_text(shortened(name, 64)), ": ",
          time_text(zone.duration()), "</title></rect>");
    const auto room =
        static_cast<std::size_t>(std::max(bar.right - bar.left - 7, 0.0) / kCharacterWidth);
    if (room >= std::min<std::size_t>(length_of(name), 7)) {
      write(R"(<text class="label" x=")", Decimal{kPlotLeft + bar.left + 4, 1}, R"(" y=")",
            top_ + 13, R"(">)", xml_text(shortened(name, room)), "</text>");
    }
    write('\n');
  }

  std::string name_;
  int top_;
  std::vector<Bar> bars_;
  std::vector<Column> columns_ = std::vector<Column>(kPlotWidth);
};

struct Strips {
  std::vector<Strip> drawn;
  std::size_t left_out = 0;
};

Strips strips_of(const Profile& profile, const LaneLayout& layout, const Window& window,
                 const Palette& palette) {
  const std::vector<std::uint32_t> ranks = ranks_of(layout.lanes);
  std::vector<const Lane*> shown(ranks.size());
  for (const auto& [zone, lane] : layout.places) {
    if (window.shows(profile.zones[zone])) shown[ranks[lane]] = &layout.lanes[lane];
  }

  Strips strips;
  std::vector<std::size_t> strip_of(ranks.size(), kMostLanes);
  const Lane* above = nullptr;
  for (std::size_t rank = 0; rank < shown.size(); ++rank) {
    const Lane* lane = shown[rank];
    if (!lane) continue;
    if (strips.drawn.size() == kMostLanes) {
      ++strips.left_out;
      continue;
    }
    const int top =
        above ? strips.drawn.back().bottom() + (above->track == lane->track ? 0 : kTrackGap)
              : kPlotTop;
    strip_of[rank] = strips.drawn.size();
    strips.drawn.emplace_back(name_of(*lane), top);
    above = lane;
  }
  for (const auto& [index, lane] : layout.places) {
    const Zone& zone = profile.zones[index];
    const std::size_t strip = strip_of[ranks[lane]];
    if (strip == kMostLanes || !window.shows(zone)) continue;
    strips.drawn[strip].add(window.x_of(zone.start), window.x_of(zone.end), palette.colour_of(zone),
                            zone);
  }
  return strips;
}

void draw_axis(Writer& write, const Window& window, int bottom) {
  const std::int64_t span = window.end - window.start;
  std::int64_t step = 1;
  for (int turn = 0; span / step > 11; ++turn) step = turn % 3 == 1 ? step / 2 * 5 : step * 2;
  constexpr std::array kUnits{" ns", " us", " ms", " s"};
  std::size_t unit = 0;
  double scale = 1;
  for (; unit + 1 < kUnits.size() && static_cast<double>(span) >= 1000 * scale; ++unit) {
    scale *= 1000;
  }
  for (std::int64_t tick = 0; tick <= span / step; ++tick) {
    const Decimal x{kPlotLeft + window.x_of(window.start + tick * step), 1};
    write(R"(<path class="grid" d="M)", x, ' ', kPlotTop - 6, 'V', bottom,
          R"("/><text class="tick" x=")", x, R"(" y=")", kPlotTop - 11, R"(">)",
          static_cast<double>(tick * step) / scale, tick == 0 ? "" : kUnits[unit], "</text>\n");
  }
}

void draw_legend(Writer& write, std::span<const Palette::Entry> legend, int top) {
  for (int index = 0; index < std::ssize(legend); ++index) {
    const auto& [name, share, colour] = legend[index];
    const int x = kPlotLeft + index % kLegendColumns * (kPlotWidth / kLegendColumns);
    const int y = top + index / kLegendColumns * kLegendPitch;
    write(R"(<rect x=")", x, R"(" y=")", y, R"(" width="12" height="12" rx="2" fill=")", colour,
          R"("/><text x=")", x + 18, R"(" y=")", y + 10, R"(">)",
          xml_text(shortened(printable(name), 26)), R"( <tspan class="aside">)",
          Decimal{100 * share, 1}, "%</tspan></text>\n");
  }
}

constexpr std::string_view kStyle =
    "<style>text{font-family:Helvetica,Arial,'DejaVu Sans',sans-serif;font-size:12px;fill:#1e293b}"
    ".title{font-size:16px;font-weight:bold}.aside,.tick,.lane{fill:#5b6779}"
    ".lane{text-anchor:end}.tick{text-anchor:middle;font-size:11px}.label{font-size:11px}"
    ".grid{stroke:#dde2ea}.zone{stroke:#fff;stroke-width:.5}</style>\n";

Result<> draw(std::ostream& out, const Profile& profile, const ProfileSummary& summary,
              const LaneLayout& layout, const TimelineDesc& desc) {
  const Window window = window_of(profile.zones);
  const Palette palette(profile, summary);
  const Strips strips = strips_of(profile, layout, window, palette);
  const int bottom = strips.drawn.empty() ? kPlotTop : strips.drawn.back().bottom();
  const int legend_rows =
      (static_cast<int>(palette.legend().size()) + kLegendColumns - 1) / kLegendColumns;
  const int height = bottom + 14 + legend_rows * kLegendPitch + 10;

  Writer write(out);
  write(R"(<svg xmlns="http://www.w3.org/2000/svg" width=")", kWidth, R"(" height=")", height,
        R"(" viewBox="0 0 )", kWidth, ' ', height, "\">\n", kStyle,
        R"(<rect width="100%" height="100%" rx="6" fill="#fff"/>)", '\n');
  write(R"(<text class="title" x=")", kMargin, R"(" y="30">)",
        xml_text(shortened(printable(desc.title.empty() ? "Timeline" : desc.title), 120)),
        "</text>\n");
  write(R"(<text class="aside" x=")", kMargin, R"(" y="50">)", headline_of(profile, summary));
  if (profile.dropped > 0) write("; ", counted(profile.dropped, "zone"), " dropped");
  if (strips.left_out > 0) write("; ", counted(strips.left_out, "more lane"), " not drawn");
  write("</text>\n");
  for (const Strip& strip : strips.drawn) strip.draw_ground(write);
  draw_axis(write, window, bottom);
  for (const Strip& strip : strips.drawn) strip.draw_zones(write, profile);
  draw_legend(write, palette.legend(), bottom + 14);
  write("</svg>\n");
  return write.finish();
}

}  // namespace
}  // namespace halyard::profile

halyard::Result<> halyard::write_timeline(std::ostream& out, const Profile& profile,
                                          const TimelineDesc& desc) {
  return profile::guarded([&]() -> Result<> {
    const auto summary = summarize(profile);
    if (!summary) return std::unexpected(summary.error());
    const auto layout = assign_lanes(profile);
    if (!layout) return std::unexpected(layout.error());
    return profile::draw(out, profile, *summary, *layout, desc);
  });
}
