#include "cli/session/device_report.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <utility>

#include "cli/session/with_device.hpp"
#include "halyard/names.hpp"

namespace halyard::cli {
namespace {

constexpr std::size_t kLineWidth = 100;

Json to_json(const Limits& limits) {
  Json json;
  for_each_limit(limits, [&](const char* name, const auto& value) { json[name] = value; });
  return json;
}

constexpr auto kFormatUses = std::to_array<std::pair<const char*, bool FormatSupport::*>>({
    {"sampled", &FormatSupport::sampled},
    {"filterable", &FormatSupport::filterable},
    {"storage", &FormatSupport::storage},
    {"target", &FormatSupport::target},
    {"blendable", &FormatSupport::blendable},
    {"mipmaps", &FormatSupport::mipmaps},
});

std::vector<unsigned> sample_counts(const FormatSupport& support) {
  std::vector<unsigned> counts;
  for (unsigned count = 1; count <= support.samples; count *= 2) {
    if ((support.samples & count) != 0) counts.push_back(count);
  }
  return counts;
}

std::vector<Format> formats_of(const DeviceInfo& info) {
  std::vector<Format> formats;
  for (std::size_t value = 0; value < kFormatCount; ++value) {
    const auto format = static_cast<Format>(value);
    if (info.support(format).available) formats.push_back(format);
  }
  return formats;
}

Json to_json(const FormatSupport& support) {
  Json json = Json::object();
  for (const auto& [name, use] : kFormatUses) json[name] = support.*use;
  json["samples"] = sample_counts(support);
  return json;
}

Json to_json(const MatrixShape& shape) {
  return {{"m", shape.m},
          {"n", shape.n},
          {"k", shape.k},
          {"a", to_string(shape.a)},
          {"b", to_string(shape.b)},
          {"c", to_string(shape.c)},
          {"result", to_string(shape.result)},
          {"saturates", shape.saturates}};
}

Json to_json(const Error& error) {
  return {{"code", to_string(error.code)}, {"message", error.message}};
}

Json to_json(const ProbedDevice& device) {
  const DeviceInfo& info = device.info;
  Json json = identity_json(info);
  json["memory_size"] = info.memory_size;
  json["unified_memory"] = info.unified_memory;
  json["robustness"] = to_string(info.robustness);
  json["shader_formats"] = info.shader_formats;
  json["capabilities"] = info.capabilities;
  json["limits"] = to_json(info.limits);
  json["matrix_shapes"] = Json::array();
  for (const MatrixShape& shape : info.matrix_shapes)
    json["matrix_shapes"].push_back(to_json(shape));
  json["formats"] = Json::object();
  for (const Format format : formats_of(info)) {
    json["formats"][std::string(info_of(format).name)] = to_json(info.support(format));
  }
  json["heaps"] = Json::array();
  if (!device.heaps) {
    json["error"] = to_json(device.heaps.error());
    return json;
  }
  for (const MemoryHeap& heap : *device.heaps) {
    json["heaps"].push_back({{"device_local", heap.device_local},
                             {"size", heap.size},
                             {"budget", heap.budget},
                             {"usage", heap.usage}});
  }
  return json;
}

std::string row(std::string_view name, std::string_view value) {
  return fmt::format("  {:<29} {}\n", name, value);
}

std::string wrapped_rows(std::string_view name, std::span<const std::string> words) {
  std::string text, line;
  for (const std::string& word : words) {
    if (!line.empty() && row(name, line).size() + word.size() > kLineWidth) {
      text += row(std::exchange(name, ""), std::exchange(line, ""));
    }
    line += line.empty() ? word : ' ' + word;
  }
  return text + row(name, line);
}

std::string mebibytes(std::uint64_t bytes) { return fmt::format("{} MiB", bytes >> 20); }

/// Formats that can do the same are listed together.
std::string formats_text(const DeviceInfo& info) {
  std::string text;
  for (std::vector<Format> left = formats_of(info); !left.empty();) {
    const FormatSupport support = info.support(left.front());
    const auto is_alike = [&](Format format) { return info.support(format) == support; };
    std::vector<std::string> names;
    for (const Format format : left) {
      if (is_alike(format)) names.emplace_back(info_of(format).name);
    }
    std::erase_if(left, is_alike);

    std::string uses = "copied";
    for (const auto& [name, use] : kFormatUses)
      uses += support.*use ? fmt::format(", {}", name) : "";
    if (support.samples > 1)
      uses += fmt::format(", samples {}", fmt::join(sample_counts(support), "/"));
    text += fmt::format("  formats: {}\n", uses) + wrapped_rows("", names);
  }
  return text;
}

std::string describe(const ProbedDevice& device) {
  const DeviceInfo& info = device.info;
  std::string text = fmt::format("{}  {}\n", selector_of(info), info.name);
  text += row("kind", to_string(info.kind));
  text += row("vendor", fmt::format("{} ({:#06x}), device {:#06x}", info.vendor, info.vendor_id,
                                    info.device_id));
  text += row("driver", info.driver);
  text += row("memory", mebibytes(info.memory_size) +
                            (info.unified_memory ? ", unified with the host's" : ", not unified"));
  if (device.heaps) {
    for (const MemoryHeap& heap : *device.heaps) {
      text += row(heap.device_local ? "device heap" : "host heap",
                  fmt::format("{}, budget {}, in use {}", mebibytes(heap.size),
                              mebibytes(heap.budget), mebibytes(heap.usage)));
    }
  } else {
    text += row("cannot be opened", device.heaps.error().message);
  }
  text += row("robustness", to_string(info.robustness));
  text += wrapped_rows("shader formats", info.shader_formats);
  text += wrapped_rows("capabilities", info.capabilities);
  for (const MatrixShape& shape : info.matrix_shapes)
    text += row("cooperative matrix", to_string(shape));
  const Json limits = to_json(info.limits);
  for (const auto& [name, value] : limits.items()) text += row(name, value.dump());
  return text + formats_text(info);
}

}  // namespace

Json identity_json(const DeviceInfo& info) {
  return {
      {"backend", info.backend},      {"index", info.index},   {"name", info.name},
      {"kind", to_string(info.kind)}, {"vendor", info.vendor}, {"vendor_id", info.vendor_id},
      {"device_id", info.device_id},  {"driver", info.driver},
  };
}

std::string devices_text(std::span<const ProbedDevice> devices,
                         std::span<const DeviceList::Unavailable> unavailable) {
  std::string text;
  for (const ProbedDevice& device : devices) text += (text.empty() ? "" : "\n") + describe(device);
  if (devices.empty()) text = "no devices\n";
  for (const auto& [backend, reason] : unavailable) {
    text += fmt::format("\n{} is unavailable: {}\n", backend, reason.message);
  }
  return text;
}

std::string devices_json(std::span<const ProbedDevice> devices,
                         std::span<const DeviceList::Unavailable> unavailable) {
  Json json{{"devices", Json::array()}, {"unavailable", Json::array()}};
  for (const ProbedDevice& device : devices) json["devices"].push_back(to_json(device));
  for (const auto& [backend, reason] : unavailable) {
    json["unavailable"].push_back({{"backend", backend}, {"error", to_json(reason)}});
  }
  return to_text(json);
}

}  // namespace halyard::cli
