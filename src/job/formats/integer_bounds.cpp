#include "job/formats/integer_bounds.hpp"

#include <fmt/format.h>

#include <cstring>
#include <utility>

#include "job/input/failure.hpp"

namespace halyard::jobs {

std::vector<std::byte> bounded_integers(const std::vector<std::byte>& elements, const Dtype& from,
                                        const Dtype& to, IntegerBounds bounds) {
  const auto check = [&](std::size_t index, auto value) {
    if (std::cmp_less(value, bounds.least) || std::cmp_greater(value, bounds.greatest)) {
      throw bad_input(fmt::format("element {} is {}, and the job takes only {} to {}", index, value,
                                  bounds.least, bounds.greatest));
    }
  };
  const std::size_t count = elements.size() / from.size;
  std::vector<std::byte> converted(count * to.size);
  for (std::size_t index = 0; index < count; ++index) {
    std::uint64_t bits = 0;
    std::memcpy(&bits, &elements[index * from.size], from.size);
    if (from.is_signed_integer()) {
      const std::uint32_t spare = 64 - (8 * from.size);
      const std::int64_t value = static_cast<std::int64_t>(bits << spare) >> spare;
      check(index, value);
      bits = static_cast<std::uint64_t>(value);
    } else {
      check(index, bits);
    }
    std::memcpy(&converted[index * to.size], &bits, to.size);
  }
  return converted;
}

}  // namespace halyard::jobs
