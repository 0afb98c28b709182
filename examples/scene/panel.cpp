#include "panel.hpp"

#include <imgui.h>

#include <array>
#include <string>
#include <utility>

#include "imgui_renderer.hpp"

namespace scene {
namespace {

constexpr ImVec4 kAmber{1.0F, 0.72F, 0.36F, 1};
constexpr float kPanelWidth = 232;

void show_headline(const char* text, std::uint64_t number) {
  ImGui::BeginGroup();
  ImGui::PushFont(nullptr, 34);
  ImGui::TextColored(kAmber, "%s", std::to_string(number).c_str());
  ImGui::PopFont();
  ImGui::TextDisabled("%s", text);
  ImGui::EndGroup();
}

void show_row(const char* name, const std::string& value) {
  ImGui::TextDisabled("%s", name);
  ImGui::SameLine();
  ImGui::SetCursorPosX(ImGui::GetCursorPosX() + ImGui::GetContentRegionAvail().x -
                       ImGui::CalcTextSize(value.c_str()).x);
  ImGui::TextUnformatted(value.c_str());
}

void show_counters(const halyard::Counters& frame) {
  using halyard::Counters;
  constexpr auto kRows = std::to_array<std::pair<const char*, std::uint64_t Counters::*>>({
      {"draws", &Counters::draws},
      {"dispatches", &Counters::dispatches},
      {"passes", &Counters::passes},
      {"barriers", &Counters::barriers},
      {"pipeline binds", &Counters::pipeline_binds},
      {"state updates", &Counters::state_updates},
      {"set binds", &Counters::set_binds},
  });
  ImGui::SeparatorText("In each frame");
  for (const auto& [name, counter] : kRows) show_row(name, std::to_string(frame.*counter));
  ImGui::SeparatorText("So far");
  show_row("times recorded", std::to_string(frame.recordings));
  show_row("times submitted", std::to_string(frame.submissions));
}

void show_controls(Controls& controls, bool live) {
  ImGui::SeparatorText("Scene");
  ImGui::PushItemWidth(-70);
  ImGui::SliderFloat("orbit", &controls.moment.orbit, -180, 180, "%.0f");
  ImGui::SliderFloat("sun", &controls.moment.sun_height, 3, 60, "%.0f");
  ImGui::SliderFloat("exposure", &controls.moment.exposure, 0.2F, 2, "%.2f");
  if (live) {
    int vsync = std::to_underlying(controls.vsync);
    ImGui::Combo("vsync", &vsync, "on\0mailbox\0off\0");
    controls.vsync = static_cast<halyard::Vsync>(vsync);
    ImGui::Checkbox("animate", &controls.animate);
    ImGui::SameLine();
    ImGui::TextDisabled("%6.1f fps", ImGui::GetIO().Framerate);
  }
  ImGui::PopItemWidth();
}

}  // namespace

Panel::Panel() {
  ImGui::CreateContext();
  ImGui::GetIO().IniFilename = nullptr;
  ImGui::GetIO().Fonts->AddFontDefaultVector();

  ImGuiStyle& style = ImGui::GetStyle();
  style.FontSizeBase = 14;
  style.WindowPadding = {16, 14};
  style.WindowRounding = 10;
  style.WindowBorderSize = 0;
  style.FrameRounding = style.GrabRounding = 4;
  style.SeparatorTextBorderSize = 1;
  style.SeparatorTextPadding = {0, 5};
  style.Colors[ImGuiCol_WindowBg] = {0.05F, 0.06F, 0.11F, 0.98F};
  style.Colors[ImGuiCol_TextDisabled] = {0.66F, 0.68F, 0.78F, 1};
  style.Colors[ImGuiCol_FrameBg] = {0.2F, 0.22F, 0.32F, 1};
  style.Colors[ImGuiCol_SliderGrab] = {0.62F, 0.4F, 0.2F, 1};
  style.Colors[ImGuiCol_CheckMark] = kAmber;
}

Panel::~Panel() { ImGui::DestroyContext(); }

void Panel::lay_out(const halyard::Device& device, const Renderer& renderer, Controls& controls,
                    bool live) {
  ImGui::NewFrame();
  ImGui::SetNextWindowPos({20, 20}, ImGuiCond_Once);
  ImGui::SetNextWindowSize({kPanelWidth, 0});
  ImGui::Begin("Halyard", nullptr, ImGuiWindowFlags_NoDecoration);
  ImGui::PushFont(nullptr, 24);
  ImGui::TextUnformatted("Halyard");
  ImGui::PopFont();
  const std::string& name = device.info().name;
  ImGui::TextDisabled("%s, %s", device.info().backend.c_str(),
                      name.substr(0, name.find(" (")).c_str());

  ImGui::SeparatorText("Pipelines");
  show_headline("described", renderer.pipeline_count() + ImGuiRenderer::kPipelines);
  ImGui::SameLine(kPanelWidth / 2);
  show_headline("compiled", device.counters().native_pipelines);
  show_counters(renderer.counters());
  show_controls(controls, live);
  ImGui::End();
  ImGui::Render();
}

}  // namespace scene
