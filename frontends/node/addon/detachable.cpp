#include "detachable.hpp"

#include <cstdlib>
#include <memory>

#include "values.hpp"

namespace halyard::node {
namespace {

struct Header;
using Block = std::unique_ptr<Header, decltype(&std::free)>;

/// It comes before the bytes, and leads from them to their owner, which the finalizer deletes.
struct alignas(std::max_align_t) Header {
  Block* owner;
};

}  // namespace

napi_value allocate(napi_env env, std::size_t size) {
  auto block = std::make_unique<Block>(static_cast<Header*>(std::calloc(sizeof(Header) + size, 1)),
                                       &std::free);
  if (!*block) throw std::bad_alloc();
  Header* const header = block->get();
  header->owner = block.release();
  const auto finalize = [](napi_env, void*, void* owner) { delete static_cast<Block*>(owner); };
  napi_value buffer = nullptr;
  check(napi_create_external_arraybuffer(env, header + 1, size, finalize, header->owner, &buffer));
  return buffer;
}

void detach(napi_env env, napi_value buffer) {
  void* bytes = nullptr;
  std::size_t size = 0;  // Zero if ArrayBuffer.prototype.transfer has moved them.
  check(napi_get_arraybuffer_info(env, buffer, &bytes, &size));
  check(napi_detach_arraybuffer(env, buffer));
  if (size != 0) (static_cast<Header*>(bytes) - 1)->owner->reset();
}

}  // namespace halyard::node
