#pragma once

#include <xcb/xcb.h>

#include <array>
#include <chrono>
#include <cstdlib>
#include <memory>
#include <thread>

#include "support/device_test.hpp"

namespace halyard::test {

inline constexpr Extent kSize{61, 47};

template <class Reply>
auto owned_reply(Reply* reply) {
  return std::unique_ptr<Reply, void (*)(void*)>(reply, std::free);
}

/// A window on the X server, and what it shows.
class X11Window {
 protected:
  ~X11Window() { xcb_disconnect(connection_); }

  void open_window() {
    connection_ = xcb_connect(nullptr, nullptr);
    ASSERT_EQ(xcb_connection_has_error(connection_), 0) << "DISPLAY names no X server";
    const xcb_screen_t& screen = *xcb_setup_roots_iterator(xcb_get_setup(connection_)).data;
    window_ = xcb_generate_id(connection_);
    xcb_create_window(connection_, XCB_COPY_FROM_PARENT, window_, screen.root, 0, 0, kSize.width,
                      kSize.height, 0, XCB_WINDOW_CLASS_INPUT_OUTPUT, screen.root_visual, 0,
                      nullptr);
    finish(xcb_map_window_checked(connection_, window_));
  }

  void finish(xcb_void_cookie_t request) const {
    EXPECT_FALSE(owned_reply(xcb_request_check(connection_, request)));
  }
  void resize_window(Extent size) const {
    const std::array values{size.width, size.height};
    finish(xcb_configure_window_checked(
        connection_, window_, XCB_CONFIG_WINDOW_WIDTH | XCB_CONFIG_WINDOW_HEIGHT, values.data()));
  }

  Words on_screen(Extent size) const {
    const auto image = owned_reply(
        xcb_get_image_reply(connection_,
                            xcb_get_image(connection_, XCB_IMAGE_FORMAT_Z_PIXMAP, window_, 0, 0,
                                          static_cast<std::uint16_t>(size.width),
                                          static_cast<std::uint16_t>(size.height), 0xFFFFFF),
                            nullptr));
    if (!image) return {};
    const auto* pixels = reinterpret_cast<const std::uint32_t*>(xcb_get_image_data(image.get()));
    return {pixels, pixels + (std::size_t{size.width} * size.height)};
  }
  /// A frame reaches the screen some time after it is presented.
  void expect_shown(const Words& pixels, Extent size = kSize) const {
    for (int tries = 0; tries < 6000 && on_screen(size) != pixels; ++tries) {
      std::this_thread::sleep_for(std::chrono::milliseconds(5));
    }
    EXPECT_SAME(on_screen(size), pixels);
  }
  void expect_filled(std::uint32_t rgb, Extent size = kSize) const {
    expect_shown(Words(std::size_t{size.width} * size.height, rgb), size);
  }

  xcb_connection_t* connection_ = nullptr;
  xcb_window_t window_ = 0;
};

}  // namespace halyard::test
