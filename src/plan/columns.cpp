#include "plan/columns.hpp"

#include <algorithm>
#include <functional>
#include <map>
#include <tuple>
#include <utility>

namespace halyard::plan {
namespace {

constexpr std::uint32_t kMostColumns = 4096;
/// Every set of changing places takes memory for all of them, and there may be one a dispatch.
constexpr std::uint32_t kMostChanging = 64;

/// Bindings that can be in one column without ever displacing each other.
struct Request {
  std::vector<std::uint32_t> bindings;
  bool changing = false;
  std::uint32_t binds_saved = 0;  ///< Sites that would find their range already there.
};

/// In the order that they are first used.
std::vector<Request> requests_of(const Work& work, const Sites& sites, std::uint32_t sort) {
  std::vector<Request> requests;
  // A kernel that is given one range twice takes a column for each time.
  std::map<std::tuple<std::uint32_t, std::uint64_t, std::uint64_t>, std::vector<std::uint32_t>>
      by_range;
  for (std::uint32_t index = 0; index < sites.bindings.size(); ++index) {
    const Sites::Binding& binding = sites.bindings[index];
    if (binding.sort != sort || !work.kernels[binding.kernel].renumberable) continue;
    const History& history = binding.history;
    std::uint32_t request = count(requests);
    if (history.changes == 0) {
      auto& known = by_range[{history.first.resource, history.first.offset, history.first.size}];
      const auto other = std::ranges::find_if(known, [&](std::uint32_t each) {
        return sites.bindings[requests[each].bindings.back()].kernel != binding.kernel;
      });
      request = other != known.end() ? *other : known.emplace_back(request);
    }
    if (request == requests.size()) requests.push_back({.changing = history.changes > 0});
    requests[request].bindings.push_back(index);
    requests[request].binds_saved += history.sites - history.changes;
  }
  return requests;
}

/// How many bindings each kernel has that are in no column yet.
class Homeless {
 public:
  Homeless(const Sites& sites, std::span<const Request> requests)
      : sites_(sites), by_kernel_(sites.by_kernel.size()) {
    kernels_with_[0] = count(by_kernel_);
    for (const Request& request : requests) change(request, 1);
  }

  std::uint32_t most() const { return kernels_with_.rbegin()->first; }

  void change(const Request& request, int by) {
    for (const std::uint32_t binding : request.bindings) {
      std::uint32_t& homeless = by_kernel_[sites_.bindings[binding].kernel];
      if (--kernels_with_[homeless] == 0) kernels_with_.erase(homeless);
      ++kernels_with_[homeless += by];
    }
  }

 private:
  const Sites& sites_;
  std::vector<std::uint32_t> by_kernel_;
  std::map<std::uint32_t, std::uint32_t> kernels_with_;
};

/// Grants what fits beside the pool, and returns how many columns that leaves for the pool.
std::uint32_t grant(const Sites& sites, std::span<const Request> requests, std::uint32_t limit,
                    Pool pool, std::vector<bool>& granted) {
  Homeless homeless(sites, requests);
  std::uint32_t room = std::max(std::min(limit, kMostColumns), homeless.most());
  std::uint32_t changing_room = std::max(std::min(limit, kMostChanging), homeless.most());
  const auto changing = std::ranges::count(requests, true, &Request::changing);
  granted.assign(requests.size(), requests.size() <= room && changing <= changing_room);
  if (requests.empty() || granted.front()) return 0;

  const std::uint32_t reserved = changing_room * std::to_underlying(pool) / 2;
  std::vector<std::uint32_t> ranked(requests.size());
  std::ranges::generate(ranked, [next = 0U]() mutable { return next++; });
  std::ranges::sort(ranked, std::greater(), [&](std::uint32_t index) {
    return std::pair(requests[index].binds_saved, ~index);
  });
  for (const std::uint32_t index : ranked) {
    const Request& request = requests[index];
    homeless.change(request, -1);
    const std::uint32_t kept = std::max(homeless.most(), reserved);
    granted[index] = kept < room && (!request.changing || kept < changing_room);
    if (!granted[index]) {
      homeless.change(request, 1);
      continue;
    }
    --room;
    if (request.changing) --changing_room;
  }
  return std::min(room, changing_room);
}

/// Deals out the pool's columns in turn, so that kernels that follow each other can be bound at
/// once. Bindings of one request stay together unless their kernel has that column already.
void share_pool(const Sites& sites, std::span<const std::uint32_t> request_of, std::uint32_t size,
                std::uint32_t sort, Columns& out) {
  const std::uint32_t first = count(out.sorts);
  std::vector<std::uint32_t> last_kernel(size, kNone);
  std::vector<std::uint32_t> last_seat(sites.bindings.size(), kNone);  // By request.
  std::uint32_t turn = 0;
  for (std::uint32_t binding = 0; binding < sites.bindings.size(); ++binding) {
    if (request_of[binding] == kNone) continue;
    const std::uint32_t kernel = sites.bindings[binding].kernel;
    std::uint32_t& seat = last_seat[request_of[binding]];
    while (seat == kNone || last_kernel[seat] == kernel) seat = turn++ % size;
    last_kernel[seat] = kernel;
    out.of_binding[binding] = first + seat;
  }
  out.sorts.resize(first + std::min(turn, size), sort);
  out.crowded |= turn > 0;
}

}  // namespace

std::optional<std::vector<std::uint32_t>> room_for_sorts(const Work& work, const Sites& sites,
                                                         LayoutShape limits) {
  std::vector<std::uint32_t> room{limits.storage_bindings, limits.uniform_bindings};
  LayoutShape taken;
  const auto take = [&](const Sort& sort, std::uint32_t columns) {
    LayoutShape more = taken;
    add_images(sort.kind, std::uint64_t{columns} * std::max(sort.array_size, 1U), more);
    if (!images_fit(more, limits)) return false;
    taken = more;
    return true;
  };
  for (std::uint32_t sort = kBufferSorts; sort < sites.sorts.size(); ++sort) {
    room.push_back(Homeless(sites, requests_of(work, sites, sort)).most());
    if (!take(sites.sorts[sort], room.back())) return std::nullopt;
  }
  // What is left is dealt out in turn. An array takes too much of it to be worth a second column.
  for (std::uint32_t round = 0; round < kMostChanging; ++round) {
    for (std::uint32_t sort = kBufferSorts; sort < sites.sorts.size(); ++sort) {
      if (sites.sorts[sort].array_size == 0 && take(sites.sorts[sort], 1)) ++room[sort];
    }
  }
  return room;
}

Columns assign_columns(const Work& work, const Sites& sites, std::span<const std::uint32_t> room,
                       Pool pool) {
  Columns out{.of_binding = std::vector(sites.bindings.size(), kNone)};
  for (std::uint32_t sort = 0; sort < room.size(); ++sort) {
    const std::vector<Request> requests = requests_of(work, sites, sort);
    std::vector<bool> granted;
    const std::uint32_t pool_size = grant(sites, requests, room[sort], pool, granted);

    std::vector<std::uint32_t> refused(sites.bindings.size(), kNone);
    for (std::uint32_t index = 0; index < requests.size(); ++index) {
      for (const std::uint32_t binding : requests[index].bindings) {
        if (granted[index]) {
          out.of_binding[binding] = count(out.sorts);
        } else {
          refused[binding] = index;
        }
      }
      if (granted[index]) out.sorts.push_back(sort);
    }
    share_pool(sites, refused, pool_size, sort, out);
  }
  return out;
}

}  // namespace halyard::plan
