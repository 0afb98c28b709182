# What examples/scene needs, in .env/scene. Dear ImGui's package brings SDL and an OpenGL loader
# with it, which is why these are kept out of the main environment.
name: halyard-scene
channels:
  - conda-forge
dependencies:
  - glfw=3.5.1
  - glm=1.0.3
  - imgui=1.92.8
  # Dear ImGui links this loader, which looks for the layer beside itself.
  - libvulkan-loader=1.4.341.0
  - vulkan-validation-layers=1.4.341.0
