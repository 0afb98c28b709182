// The text so far and how to continue it. It lives on the device, so a step needs nothing from the
// host. Being in set 1, it comes last among a kernel's bindings.
layout(set = 1, binding = 0) buffer Sequence {
  uint position;  // Of the token that this step reads.
  uint prompt_length;
  float temperature;
  uint top_k;
  float top_p;
  uint seed;
  uint tokens[];
} sequence;
