#pragma once

#include <string>
#include <string_view>

#include "halyard/bytes.hpp"

namespace halyard::cli {

/// Whether `name` is a C++ identifier, or several joined by `::`.
bool is_qualified_name(std::string_view name);

/// C++ that defines `std::span<const std::byte> function()` to return the bundle.
std::string embedding_source(std::string_view function, Bytes bundle);

}  // namespace halyard::cli
