#include "prints.hpp"

#include <atomic>
#include <mutex>
#include <string>
#include <utility>

#include "values.hpp"

namespace halyard::python {
namespace {

struct KeptPrints {
  std::mutex mutex;
  std::string text;
  std::atomic<bool> any = false;
};

/// Never destroyed, as a device may close after the module's statics have gone.
KeptPrints& kept_prints() {
  static auto* const kept = new KeptPrints;
  return *kept;
}

}  // namespace

void keep_print(std::string_view text) {
  KeptPrints& kept = kept_prints();
  const std::scoped_lock lock(kept.mutex);
  kept.text += text;
  if (!text.ends_with('\n')) kept.text += '\n';
  kept.any = true;
}

void write_prints() {
  KeptPrints& kept = kept_prints();
  if (!kept.any || PyErr_Occurred() != nullptr) return;
  std::unique_lock lock(kept.mutex);
  const std::string text = std::exchange(kept.text, {});
  kept.any = false;
  lock.unlock();
  nb::print(str_of(text), nb::str(""));
}

}  // namespace halyard::python
