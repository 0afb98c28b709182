#pragma once

/// A driver takes itself apart in exit handlers, which run before a Device in a static variable is
/// destroyed. So from a handler of our own on, no call reaches the driver, and devices are lost.
namespace halyard::gles {

/// Call it once the drivers have started, as handlers run in the reverse order of registering.
void watch_for_exit();
bool is_exiting();

/// While one is true, the handler waits and the driver may be called.
class DriverUse {
 public:
  DriverUse();
  DriverUse(const DriverUse&) = delete;
  DriverUse& operator=(const DriverUse&) = delete;
  ~DriverUse();

  explicit operator bool() const { return allowed_; }

 private:
  bool allowed_;
};

}  // namespace halyard::gles
