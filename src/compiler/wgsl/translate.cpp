#include "compiler/wgsl/translate.hpp"

#include <array>
#include <deque>
#include <exception>
#include <optional>
#include <ranges>
#include <utility>

#include "compiler/failure.hpp"
#include "compiler/language.hpp"
#include "compiler/wgsl/naga.hpp"

namespace halyard::compiler::wgsl {
namespace {

auto lent(const auto& items) {
  return naga::Array<std::ranges::range_value_t<decltype(items)>>{items.data(), items.size()};
}

/// Keeps what naga gives.
struct Collector {
  const std::filesystem::path& path;
  std::vector<Translation> translations{};
  std::vector<WgslEntryPoint> outlines{};
  std::optional<std::pair<ErrorCode, Diagnostic>> error{};
  std::exception_ptr thrown{};  ///< It cannot pass through Rust.

  Diagnostic at(naga::Position position, std::string message) const {
    return {Diagnostic::Level::error, path, position.line, position.column, position.length,
            std::move(message)};
  }

  void add_module(naga::Array<std::uint32_t> words) {
    translations.push_back({.output = {.words = {words.begin(), words.end()}}});
  }

  void add_entry_point(naga::Text name, Stage stage, naga::Array<naga::Override> overrides) {
    EntryPoint entry{.name = {name.begin(), name.end()}, .stage = stage};
    for (const naga::Override& it : overrides) {
      entry.overrides.push_back({.name = {it.name.begin(), it.name.end()},
                                 .id = it.has_id ? std::optional(it.id) : std::nullopt,
                                 .type = it.type,
                                 .value = it.has_value ? std::optional(it.value) : std::nullopt,
                                 .missing = it.missing});
      if (!it.missing) continue;
      translations.back().lack = at(
          it.position,
          fmt::format(
              "entry point '{}' uses the override '{}', which has no default and is given no value",
              entry.name, entry.overrides.back().name));
    }
    translations.back().entry_points.push_back(std::move(entry));
  }

  void add_outline(const naga::Outline* outline) {
    WgslEntryPoint entry{.name = {outline->name.begin(), outline->name.end()},
                         .stage = outline->stage,
                         .varyings = {outline->varyings.begin(), outline->varyings.end()},
                         .built_in_varyings = outline->built_in_varyings,
                         .immediate_words = outline->immediate_words,
                         .writes_sample_mask = outline->writes_sample_mask};
    for (const naga::Resource& it : outline->resources) {
      entry.resources.push_back({{it.name.begin(), it.name.end()},
                                 it.set,
                                 it.binding,
                                 it.access,
                                 it.is_depth,
                                 it.is_external});
    }
    outlines.push_back(std::move(entry));
  }

  /// `value`, unless there was an error in `text`.
  template <class T>
  Result<T> outcome(T& value, std::string_view text, std::vector<Diagnostic>& diagnostics) const {
    if (thrown) std::rethrow_exception(thrown);
    if (!error) return std::move(value);
    diagnostics.push_back(error->second);
    return std::unexpected(error_of(error->first, diagnostics.back(), text));
  }

  void set_error(naga::Kind kind, naga::Position position, naga::Text message) {
    constexpr std::array kCodes{ErrorCode::invalid_shader, ErrorCode::not_found,
                                ErrorCode::invalid_argument, ErrorCode::unsupported};
    error.emplace(kCodes.at(std::to_underlying(kind)),
                  at(position, {message.begin(), message.end()}));
  }
};

template <auto Method, class... Arguments>
void receive(void* context, Arguments... arguments) noexcept {
  auto& collector = *static_cast<Collector*>(context);
  try {
    if (!collector.thrown) (collector.*Method)(arguments...);
  } catch (...) {
    collector.thrown = std::current_exception();
  }
}

}  // namespace

Result<std::vector<Translation>> translate(const Source& source, std::string_view text,
                                           const WgslOptions& options,
                                           std::vector<Diagnostic>& diagnostics) {
  std::deque<std::vector<naga::Value>> lists;
  const auto values_of = [&](const std::vector<Override>& overrides) {
    std::vector<naga::Value>& values = lists.emplace_back();
    for (const Override& each : overrides) values.push_back({lent(each.name), each.value});
    return lent(values);
  };
  std::vector<naga::Request> requests;
  requests.reserve(source.entry_points.size());
  for (const EntryRequest& each : source.entry_points) {
    requests.push_back(
        {lent(each.name), values_of(each.overrides), each.name == base_name(source.path)});
  }
  const naga::Desc desc{lent(text),
                        values_of(options.overrides),
                        lent(requests),
                        options.lenient_overrides,
                        options.bounds_checks,
                        options.zero_workgroup_memory,
                        options.driver_zeroes};
  Collector collector{source.path};
  const naga::Receiver receiver{&collector, receive<&Collector::add_module>,
                                receive<&Collector::add_entry_point>,
                                receive<&Collector::set_error>};
  naga::halyard_naga_compile(&desc, &receiver);
  return collector.outcome(collector.translations, text, diagnostics);
}

Result<std::vector<WgslEntryPoint>> check(const Source& source, std::string_view text,
                                          std::span<const std::string_view> barred,
                                          std::vector<Diagnostic>& diagnostics) {
  std::vector<naga::Text> names;
  names.reserve(barred.size());
  for (const std::string_view name : barred) names.push_back(lent(name));
  Collector collector{source.path};
  const naga::OutlineReceiver receiver{&collector, receive<&Collector::add_outline>,
                                       receive<&Collector::set_error>};
  naga::halyard_naga_check(lent(text), lent(names), &receiver);
  return collector.outcome(collector.outlines, text, diagnostics);
}

Error error_of(ErrorCode code, const Diagnostic& diagnostic, std::string_view text) {
  if (diagnostic.line == 0) return {code, to_string(diagnostic)};
  auto lines = text | std::views::split('\n') | std::views::drop(diagnostic.line - 1);
  const std::string_view line =
      lines.begin() != lines.end() ? std::string_view(*lines.begin()) : "";
  return {code, fmt::format("{}\n  {} | {}", to_string(diagnostic), diagnostic.line,
                            line.substr(0, line.find('\r')))};
}

}  // namespace halyard::compiler::wgsl
