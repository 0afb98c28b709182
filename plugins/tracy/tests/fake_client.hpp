#pragma once

#include <atomic>
#include <cstdint>
#include <map>
#include <string>
#include <vector>

/// Stands in for Tracy's client, opens no socket, and keeps what a profiler would show. A call that
/// Tracy's server would assert on, or would misread, fails the test.
namespace halyard::fake_tracy {

struct Shown {
  std::string name;
  std::int64_t start = -1;
  std::int64_t end = -1;

  bool operator==(const Shown&) const = default;
};

struct Context {
  std::string name;
  std::int64_t synchronised_at = 0;
  std::vector<Shown> zones;
  bool is_in_zone = false;
  std::int64_t latest = 0;
  std::map<std::uint16_t, std::size_t> queries;  ///< Into `zones`.
};

struct Client {
  bool is_connected = false;
  std::map<std::uint8_t, Context> contexts;
  std::map<std::uint64_t, std::string> locations;  ///< Allocated, and not yet used.
  std::map<std::string, std::vector<double>> plots;
};

Client& client();
std::atomic<std::uint8_t>& context_counter();

}  // namespace halyard::fake_tracy
