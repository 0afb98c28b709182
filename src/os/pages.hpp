#pragma once

#include <cstddef>

namespace halyard::os {

/// Allocates aligned memory, in huge pages if it is large enough and the system grants them.
/// Returns null if there is none.
void* allocate_pages(std::size_t size, std::size_t alignment);
void free_pages(void* memory);

}  // namespace halyard::os
