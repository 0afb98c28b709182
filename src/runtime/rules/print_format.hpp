#pragma once

#include <cstdint>
#include <span>
#include <string>

namespace halyard::detail {

/// The text of one record of bundle/print_log.hpp, given without its first word. A conversion that
/// has no argument stays as it is written, and one that does not suit its argument is replaced.
std::string format_print(std::span<const std::uint32_t> record);

}  // namespace halyard::detail
