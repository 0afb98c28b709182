#include "runtime/api/handover.hpp"

#include <algorithm>
#include <mutex>
#include <vector>

#include "runtime/api/device_impl.hpp"

namespace halyard::detail {
namespace {

/// While it lives, work that uses the texture is refused.
class Absence {
 public:
  explicit Absence(const TextureState& texture)
      : queues_(texture.device->queues),
        claim_{{texture.id, 0, UINT64_MAX}, Access::read_write, texture.label} {
    queues_.reserve(claim_);
  }
  Absence(const Absence&) = delete;
  Absence& operator=(const Absence&) = delete;
  ~Absence() { queues_.release(claim_); }

 private:
  Queues& queues_;
  Claim claim_;
};

/// Why a texture cannot change hands, or null.
const char* obstacle_to(const TextureState& texture, bool enters,
                        std::span<const SharedTexture> all) {
  if (texture.is_destroyed()) return " has been destroyed";
  if (texture.of_surface) return " is a Surface's";
  if (std::ranges::count(all, &texture, &SharedTexture::texture) > 1) return " is named twice";
  if (enters == (texture.absence != nullptr)) return nullptr;
  return enters ? " is Halyard's already" : " is the application's already";
}

}  // namespace

std::shared_ptr<void> absence_of(const TextureState& texture) {
  return std::make_shared<Absence>(texture);
}

Result<HalyardPoint> hand_over(DeviceImpl& device, std::uint32_t direction,
                               std::span<const HalyardSemaphore> semaphores,
                               std::span<const SharedTexture> textures) {
  const bool enters = direction == HALYARD_HANDOVER_ENTER;
  std::vector<HalyardSharedTexture> shared(textures.size());
  const std::scoped_lock lock(device.handing_over);
  // They are made first, so that nothing can fail once the submission has gone.
  std::vector<std::shared_ptr<void>> absences(textures.size());
  for (std::size_t index = 0; index < textures.size(); ++index) {
    const TextureState& texture = *textures[index].texture;
    if (const char* obstacle = obstacle_to(texture, enters, textures)) {
      return fail(ErrorCode::invalid_argument, {texture.name(), obstacle});
    }
    shared[index] = {texture.native->handle, textures[index].native_state};
    if (!enters) absences[index] = absence_of(texture);
  }

  const auto workspace = device.workspaces.take(Queue::main);
  HALYARD_TRY(workspace);
  const auto footprint = (*workspace)->begin(0);
  HALYARD_TRY(footprint);
  (*footprint)->add_border();
  const HalyardHandover handover{sizeof(HalyardHandover), direction, abi::array_of(semaphores),
                                 abi::array_of(shared)};
  auto point = (*workspace)->run({.struct_size = sizeof(HalyardPlan), .handover = &handover}, {});
  HALYARD_TRY(point);
  for (std::size_t index = 0; index < textures.size(); ++index) {
    textures[index].texture->absence.swap(absences[index]);
  }
  return point;
}

}  // namespace halyard::detail
