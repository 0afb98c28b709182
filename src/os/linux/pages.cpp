#include "os/pages.hpp"

#include <sys/mman.h>
#include <cstdlib>

namespace halyard::os {

void* allocate_pages(std::size_t size, std::size_t alignment) {
  constexpr std::size_t kHugePage = 2 << 20;
  const bool huge = size >= kHugePage;
  void* memory = nullptr;
  if (posix_memalign(&memory, huge ? kHugePage : alignment, size) != 0) return nullptr;
  // Streaming through small pages is bound by the TLB. It is only advice, and may be refused.
  if (huge) (void)madvise(memory, size / kHugePage * kHugePage, MADV_HUGEPAGE);
  return memory;
}

void free_pages(void* memory) { std::free(memory); }

}  // namespace halyard::os
