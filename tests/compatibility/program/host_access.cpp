// Copies in place, interrupted waits, and what a Program writes.

#include "checks.hpp"

namespace compatibility {

using namespace halyard;

void use_host_access() {
  const Device device =
      must(open_device({.name = "cpu", .while_waiting = [] { return Result<>(); }}));
  const Buffer mapped = must(device.create_buffer({.size = 16, .intent = Intent::read_back}));
  must(mapped.write(bytes_of(kInput)));
  std::uint32_t last = 0;
  must(mapped.read(writable_bytes_of(last), 12));
  check(last == 4);

  Graph graph;
  graph.copy(holding(device, kInput).slice(8), mapped.slice(8));
  const WrittenMemory written = must(must(device.compile(graph)).writes());
  check(written.ranges.size() == 1 && written.textures.empty());
  const WrittenMemory::Part& part = written.ranges.front();
  check(part.range.offset() == 8 && part.range.size() == 8 && !part.is_read);
  const WrittenMemory nothing{.ranges_written_first = {}, .textures_written_first = {}};
  check(nothing.ranges.empty());

  Profile profile;
  profile.label_index = {};
}

}  // namespace compatibility
