#version 460
// Ends a step: chooses the next token, unless the prompt gives it. Dispatch one group.
//
// The highest of the logits plus Gumbel noise is a sample of their softmax. Top-k and top-p need no
// sort: a sample that falls outside them is drawn again from the tokens that are likelier than it.
#extension GL_EXT_control_flow_attributes : require
#extension GL_KHR_shader_subgroup_arithmetic : require
#include "sequence.glsl"

layout(constant_id = 0) const uint quads = 1;  // Of logits.
layout(constant_id = 1) const uint group_size = 128;
layout(constant_id = 2) const uint max_subgroups = 128;
layout(local_size_x = 128, local_size_x_id = 1) in;

layout(binding = 0) readonly buffer Logits { vec4 logits[]; };
layout(binding = 1) writeonly buffer Chosen { uint chosen; };

const float lowest = -1e30;
const uint batch = 8;  // Loads that a thread has in flight.

shared float subgroup_scores[max_subgroups];
shared uint subgroup_tokens[max_subgroups];
shared vec3 subgroup_sums[max_subgroups];

// The PCG hash of Jarzynski and Olano, "Hash Functions for GPU Rendering".
uvec4 hash(uvec4 value) {
  value = value * 747796405u + 2891336453u;
  value = ((value >> ((value >> 28) + 4)) ^ value) * 277803737u;
  return (value >> 22) ^ value;
}

vec4 gumbel_noise(uint key, uint quad) {
  const vec4 u = (vec4(hash(key ^ hash(quad * 4 + uvec4(0, 1, 2, 3)))) + 0.5) / 4294967296.0;
  // The smallest u are those that win, and a GPU's log(1 - u) is too coarse for them.
  const vec4 series = u * (1 + u * (0.5 + u / 3));
  return -log(mix(-log(max(1 - u, 1e-9)), series, lessThan(u, vec4(0.02))));
}

// Samples among the tokens whose logits are above `bound`. Of equal scores, the first wins.
uint draw(float bound, float temperature, uint key) {
  float best = lowest;
  uint token = 0;
  for (uint first = gl_LocalInvocationIndex; first < quads; first += batch * group_size) {
    vec4 loaded[batch];
    [[unroll]] for (uint i = 0; i < batch; ++i) {
      loaded[i] = logits[min(first + i * group_size, quads - 1)];
    }
    [[unroll]] for (uint i = 0; i < batch; ++i) {
      const uint quad = min(first + i * group_size, quads - 1);
      vec4 scores = loaded[i];
      if (temperature > 0) scores += temperature * gumbel_noise(key, quad);
      [[unroll]] for (uint j = 0; j < 4; ++j) {
        if (loaded[i][j] > bound && scores[j] > best) {
          best = scores[j];
          token = quad * 4 + j;
        }
      }
    }
  }

  const float own = best;
  best = subgroupMax(own);
  token = subgroupMin(own == best ? token : ~0u);
  barrier();
  if (subgroupElect()) {
    subgroup_scores[gl_SubgroupID] = best;
    subgroup_tokens[gl_SubgroupID] = token;
  }
  barrier();
  for (uint i = 0; i < gl_NumSubgroups; ++i) {
    const bool wins_tie = subgroup_scores[i] == best && subgroup_tokens[i] < token;
    if (subgroup_scores[i] > best || wins_tie) {
      best = subgroup_scores[i];
      token = subgroup_tokens[i];
    }
  }
  return token;
}

// Whether the tokens that are likelier than this logit's already fill the top k or the top p.
bool is_cut_off(float logit, float temperature) {
  vec3 sums = vec3(0);  // Their number, their weight, and the weight of all.
  for (uint quad = gl_LocalInvocationIndex; quad < quads; quad += group_size) {
    const vec4 likelier = vec4(greaterThan(logits[quad], vec4(logit)));
    const vec4 weights = exp((logits[quad] - logit) / temperature);
    sums += vec3(dot(likelier, vec4(1)), dot(likelier, weights), dot(weights, vec4(1)));
  }
  sums = subgroupAdd(sums);
  if (subgroupElect()) subgroup_sums[gl_SubgroupID] = sums;
  barrier();
  sums = vec3(0);
  for (uint i = 0; i < gl_NumSubgroups; ++i) sums += subgroup_sums[i];
  return sums.x > 0 && (sums.x >= sequence.top_k || sums.y >= sequence.top_p * sums.z);
}

void main() {
  const uint next = sequence.position + 1;
  const float temperature = sequence.temperature;
  const uint key = hash(hash(uvec4(sequence.seed)) + next).x;
  const bool filtered = temperature > 0 && (sequence.top_k < quads * 4 || sequence.top_p < 1);

  uint token;
  float bound = lowest;
  do {
    token = draw(bound, temperature, key);
    if (!filtered) break;
    bound = logits[token / 4][token % 4];
  } while (is_cut_off(bound, temperature));

  // Every thread read the position before the barriers in draw().
  if (gl_LocalInvocationIndex == 0) {
    if (next >= sequence.prompt_length) sequence.tokens[next] = token;
    sequence.position = next;
    chosen = token;
  }
}
