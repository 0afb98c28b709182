#pragma once

#include <array>
#include <cstdint>

namespace halyard::vulkan {

/// HalyardProfilingInfo::clock_probe. It is assembled by hand, as the runtime is built without a
/// shader compiler.
// clang-format off
inline constexpr auto kClockProbe = std::to_array<std::uint32_t>({
    0x7230203, 0x10300, 0, 17, 0,
    0x20011, 1,                              // OpCapability Shader
    0x20011, 11,                             // OpCapability Int64
    0x20011, 0x13bf,                         // OpCapability ShaderClockKHR
    0x20011, 0x14e3,                         // OpCapability PhysicalStorageBufferAddresses
    // OpExtension "SPV_KHR_shader_clock"
    0x7000a, 0x5f565053, 0x5f52484b, 0x64616873, 0x635f7265, 0x6b636f6c, 0,
    // OpExtension "SPV_KHR_physical_storage_buffer"
    0x9000a, 0x5f565053, 0x5f52484b, 0x73796870, 0x6c616369, 0x6f74735f, 0x65676172,
    0x6675625f, 0x726566,
    0x3000e, 0x14e4, 1,                      // OpMemoryModel PhysicalStorageBuffer64 GLSL450
    0x5000f, 5, 1, 0x6e69616d, 0,            // OpEntryPoint GLCompute %1 "main"
    0x60010, 1, 17, 1, 1, 1,                 // OpExecutionMode %1 LocalSize 1 1 1
    0x30047, 2, 2,                           // OpDecorate %2 Block
    0x50048, 2, 0, 35, 0,                    // OpMemberDecorate %2 0 Offset 0
    0x20013, 3,                              // %3 = OpTypeVoid
    0x30021, 4, 3,                           // %4 = OpTypeFunction %3
    0x40015, 5, 32, 0,                       // %5 = OpTypeInt 32 0
    0x40015, 6, 64, 0,                       // %6 = OpTypeInt 64 0
    0x3001e, 2, 6,                           // %2 = OpTypeStruct %6
    0x40020, 7, 9, 2,                        // %7 = OpTypePointer PushConstant %2
    0x40020, 8, 0x14e5, 6,                   // %8 = OpTypePointer PhysicalStorageBuffer %6
    0x4003b, 7, 9, 9,                        // %9 = OpVariable %7 PushConstant
    0x4002b, 5, 10, 1,                       // %10 = OpConstant %5 1
    0x50036, 3, 1, 0, 4,                     // %1 = OpFunction %3 None %4
    0x200f8, 11,                             // %11 = OpLabel
    0x4003d, 2, 12, 9,                       // %12 = OpLoad %2 %9
    0x50051, 6, 13, 12, 0,                   // %13 = OpCompositeExtract %6 %12 0
    0x40078, 8, 14, 13,                      // %14 = OpConvertUToPtr %8 %13
    0x413c0, 6, 15, 10,                      // %15 = OpReadClockKHR %6 %10
    0x400c8, 6, 16, 15,                      // %16 = OpNot %6 %15
    0x5003e, 14, 16, 2, 8,                   // OpStore %14 %16 Aligned 8
    0x100fd,                                 // OpReturn
    0x10038,                                 // OpFunctionEnd
});
// clang-format on

}  // namespace halyard::vulkan
