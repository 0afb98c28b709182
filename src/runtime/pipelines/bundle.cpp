#include "halyard/bundle.hpp"

#include <algorithm>
#include <system_error>

#include "bundle/limits.hpp"
#include "bundle/read.hpp"
#include "io/whole_file.hpp"
#include "runtime/handles/failure.hpp"
#include "runtime/handles/internals.hpp"

namespace halyard {
namespace detail {

struct BundleState {
  std::vector<std::byte> owned;
  std::vector<EntryPoint> entry_points;
};

namespace {

static_assert(bundle::kAlignment <= __STDCPP_DEFAULT_NEW_ALIGNMENT__);

/// `bytes` are either the caller's or those of `owned`.
Result<Bundle> open(Bytes bytes, std::vector<std::byte> owned) {
  auto entry_points = bundle::read(bytes);
  if (!entry_points) return std::unexpected(entry_points.error());
  return Internals::wrap<Bundle>(
      std::make_shared<BundleState>(BundleState{std::move(owned), std::move(*entry_points)}));
}

Result<std::vector<std::byte>> read_file(const std::filesystem::path& path) {
  auto bytes = io::read_whole_file<std::vector<std::byte>>(path, bundle::kMaxFileSize);
  if (bytes) return *std::move(bytes);
  if (bytes.error() == std::errc::file_too_large) return std::unexpected(bundle::file_too_large());
  const bool is_absent = bytes.error() == std::errc::no_such_file_or_directory;
  return fail(is_absent ? ErrorCode::not_found : ErrorCode::io, {bytes.error().message()});
}

}  // namespace
}  // namespace detail

using namespace detail;

Result<Bundle> Bundle::from_memory(Bytes bytes) {
  return guarded([&]() -> Result<Bundle> {
    const bool aligned = reinterpret_cast<std::uintptr_t>(bytes.data()) % bundle::kAlignment == 0;
    if (bytes.size() > bundle::kMaxFileSize) return std::unexpected(bundle::file_too_large());
    return aligned ? open(bytes, {}) : from_bytes({bytes.begin(), bytes.end()});
  });
}

Result<Bundle> Bundle::from_bytes(std::vector<std::byte> bytes) {
  const Bytes view = bytes;  // Moving a vector leaves its items where they are.
  return guarded([&] { return open(view, std::move(bytes)); });
}

Result<Bundle> Bundle::from_file(const std::filesystem::path& path) {
  return guarded([&]() -> Result<Bundle> {
    auto bytes = read_file(path);
    auto bundle = bytes ? from_bytes(std::move(*bytes)) : std::unexpected(bytes.error());
    if (!bundle) return fail({path.string()}, bundle.error());
    return bundle;
  });
}

std::span<const EntryPoint> Bundle::entry_points() const {
  if (!state_) return {};
  return state_->entry_points;
}

Result<const EntryPoint*> Bundle::find(std::string_view name) const {
  return guarded([&]() -> Result<const EntryPoint*> {
    if (!state_) return empty_handle("Bundle");
    const std::span<const EntryPoint> all = state_->entry_points;
    if (name.empty() && all.size() == 1) return all.data();
    if (const auto found = std::ranges::find(all, name, &EntryPoint::name); found != all.end()) {
      if (std::ranges::count(all, name, &EntryPoint::name) == 1) return &*found;
      return fail(ErrorCode::invalid_argument,
                  {"several stages have an ", Name{"entry point", name},
                   "; choose among entry_points() by stage"});
    }
    const std::string names = listed(all, [](const EntryPoint& entry) { return entry.name; });
    if (name.empty()) {
      return fail(ErrorCode::invalid_argument, {"name one of the bundle's entry points: ", names});
    }
    return fail(ErrorCode::not_found,
                {"the bundle has no ", Name{"entry point", name}, "; it has ", names});
  });
}

}  // namespace halyard
