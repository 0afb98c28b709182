#include "runtime/loader/backend_list.hpp"

#include <algorithm>

#include "backends/cpu/backend.hpp"
#include "backends/vulkan/backend.hpp"
#include "runtime/loader/forks.hpp"
#include "runtime/loader/plugins.hpp"

namespace halyard::detail {

Result<std::unique_ptr<Instance>> Backends::Candidate::start(const DeviceDesc& desc,
                                                             const void* native) const {
  HALYARD_TRY(check_driver_not_inherited(name));
  if (table != nullptr) return Instance::create(*table, desc, native);
  const auto loaded = load_plugin(file, name);
  HALYARD_TRY(loaded);
  auto instance = Instance::create(**loaded, desc, native);
  if (!instance) return fail({file.string()}, instance.error());
  return instance;
}

const Backends::Candidate* Backends::find(std::string_view name) const {
  const auto found = std::ranges::find(candidates, name, &Candidate::name);
  return found != candidates.end() ? &*found : nullptr;
}

void Backends::add(const HalyardBackend& table) {
  if (find(table.name) == nullptr) candidates.push_back({table.name, &table});
}

void Backends::add(const std::filesystem::path& plugin) {
  const std::string name = plugin_name(plugin).value_or("");
  const Candidate* first = find(name);
  if (first == nullptr) return candidates.push_back({name, nullptr, plugin});
  if (std::error_code unreadable; equivalent(first->file, plugin, unreadable)) return;
  const std::string holder = first->file.empty() ? "the program" : first->file.string();
  ignored.push_back(
      {plugin.string(),
       fail(ErrorCode::unavailable, {Name{"the backend", name}, " comes from ", holder, " instead"})
           .error()});
}

Result<Backends> backends_of(const BackendsDesc& desc) {
  Backends backends;
  for (const HalyardBackend* extra : desc.extra) {
    if (extra == nullptr || extra->name == nullptr) {
      return fail(ErrorCode::invalid_argument, {"an extra backend is null or has no name"});
    }
    backends.add(*extra);
  }
  for (const std::filesystem::path& plugin : desc.plugins) {
    if (!plugin.is_absolute() || !plugin_name(plugin)) {
      return fail(
          ErrorCode::invalid_argument,
          {"the plugin \"", plugin.string(), "\" is not the absolute path of a ", kPluginPattern});
    }
    backends.add(plugin);
  }
#ifdef HALYARD_BACKEND_VULKAN
  backends.add(vulkan::backend());
#endif
#ifdef HALYARD_BACKEND_CPU
  backends.add(cpu::backend());
#endif
  for (const std::filesystem::path& plugin : find_plugins(backends.ignored)) backends.add(plugin);

  for (const auto& [key, value] : desc.options) {
    const std::size_t dot = key.find('.');
    if (dot == std::string::npos || backends.find(key.substr(0, dot)) == nullptr) {
      return fail(ErrorCode::invalid_argument,
                  {Name{"option", key}, " does not start with a backend's name and a dot"});
    }
  }
  return backends;
}

}  // namespace halyard::detail
