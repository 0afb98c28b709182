#version 450
// Copies one matrix of halves, which the first subgroup holds.
#extension GL_KHR_cooperative_matrix : require
#extension GL_KHR_memory_scope_semantics : require
#extension GL_KHR_shader_subgroup_basic : require
#extension GL_EXT_shader_explicit_arithmetic_types_float16 : require
layout(local_size_x_id = 0) in;
layout(constant_id = 1) const uint rows = 16;
layout(constant_id = 2) const uint columns = 16;
layout(binding = 0) readonly buffer Source { float16_t source[]; };
layout(binding = 1) writeonly buffer Target { float16_t target[]; };

void main() {
  if (gl_SubgroupID != 0) return;
  coopmat<float16_t, gl_ScopeSubgroup, rows, columns, gl_MatrixUseA> matrix;
  coopMatLoad(matrix, source, 0, columns, gl_CooperativeMatrixLayoutRowMajor);
  coopMatStore(matrix, target, 0, columns, gl_CooperativeMatrixLayoutRowMajor);
}
