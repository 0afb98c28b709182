// A court by the sea, with shadows, reflections, particles and a UI. Start reading here, and go on
// to renderer.cpp. Any call that fails throws from `.value()`, and `main` prints why.

#include <algorithm>
#include <atomic>
#include <cstdio>
#include <halyard/halyard.hpp>
#include <stdexcept>

#include "imgui_renderer.hpp"
#include "options.hpp"
#include "panel.hpp"
#include "renderer.hpp"
#include "screenshot.hpp"
#include "shaders.hpp"  // from halyard_add_shaders, which packs shaders/
#include "window.hpp"

namespace scene {
namespace {

/// What a frame is made of, whether it goes to a window or only to a file.
class Show {
 public:
  Show(const halyard::Device& device, halyard::Format format, const Options& options, Panel& panel)
      : options_(options),
        panel_(panel),
        device_(device),
        shaders_(halyard::Bundle::from_memory(shaders()).value()),
        renderer_(device, shaders_, format),
        ui_(device, shaders_, format),
        controls_{.animate = !options.paused} {}

  bool finished() const { return options_.frames != 0 && frames_ == options_.frames; }
  halyard::Vsync vsync() const { return controls_.vsync; }

  void draw(const halyard::Texture& target) {
    Moment& moment = controls_.moment;
    moment.time_step = controls_.animate ? std::min(ImGui::GetIO().DeltaTime, 0.05F) : 0;
    moment.time += moment.time_step;
    renderer_.draw(target, moment);
    if (options_.ui) {
      panel_.lay_out(device_, renderer_, controls_, !options_.headless);
      ui_.draw(target, *ImGui::GetDrawData());
    }
    ++frames_;
    if (finished() && !options_.out.empty()) save_screenshot(device_, target, options_.out);
  }

  void report() const {
    const halyard::Counters frame = renderer_.counters();
    std::printf("%u frames of %llu draws; %u pipelines described, %llu compiled\n", frames_,
                static_cast<unsigned long long>(frame.draws),
                renderer_.pipeline_count() + ImGuiRenderer::kPipelines,
                static_cast<unsigned long long>(device_.counters().native_pipelines));
  }

 private:
  const Options& options_;
  Panel& panel_;
  halyard::Device device_;
  halyard::Bundle shaders_;
  Renderer renderer_;
  ImGuiRenderer ui_;
  Controls controls_;
  std::uint32_t frames_ = 0;
};

void run_in_window(const halyard::Device& device, const Options& options) {
  Panel panel;
  Window window("Halyard", options.size, options.fullscreen);
  const halyard::Surface surface =
      device.create_surface({.label = "window", .window = window.native()}).value();
  Show show(device, surface.format(), options, panel);

  while (!show.finished() && window.poll()) {
    surface.resize(window.size());
    surface.set_vsync(show.vsync());
    const halyard::Texture target = surface.acquire().value();
    if (!target) continue;  // The window is minimised.
    show.draw(target);
    surface.present().value();
  }
  show.report();
}

void run_headless(const halyard::Device& device, const Options& options) {
  constexpr halyard::Format kFormat = halyard::Format::rgba8unorm_srgb;
  const halyard::Texture target =
      device.create_texture({.label = "picture", .format = kFormat, .size = options.size}).value();
  Panel panel;
  ImGui::GetIO().DisplaySize = {static_cast<float>(options.size.width),
                                static_cast<float>(options.size.height)};
  Show show(device, kFormat, options, panel);

  while (!show.finished()) show.draw(target);
  device.wait_idle().value();
  show.report();
}

void run(const Options& options) {
  std::atomic<bool> faulted = false;
  const auto on_message = [&](halyard::Severity severity, std::string_view text) {
    std::fprintf(stderr, "%s\n", std::string(text).c_str());
    if (severity == halyard::Severity::error) faulted = true;
  };
  const halyard::DeviceDesc desc{.name = options.device,
                                 .disable = options.disable,
                                 .validate = options.validate,
                                 .on_message = on_message};
  (options.headless ? run_headless : run_in_window)(halyard::open_device(desc).value(), options);
  if (faulted) throw std::runtime_error("validation found errors");
}

}  // namespace
}  // namespace scene

int main(int count, char** arguments) try {
  const scene::Options options = scene::parse_options({arguments + 1, arguments + count});
  if (options.help) {
    std::fputs(scene::kUsage, stdout);
  } else {
    scene::run(options);
  }
} catch (const std::invalid_argument& mistake) {
  std::fprintf(stderr, "halyard-scene: %s\n\n%s", mistake.what(), scene::kUsage);
  return 2;
} catch (const std::bad_expected_access<halyard::Error>& failure) {
  std::fprintf(stderr, "halyard-scene: %s\n", failure.error().message.c_str());
  return 1;
} catch (const std::exception& failure) {
  std::fprintf(stderr, "halyard-scene: %s\n", failure.what());
  return 1;
}
