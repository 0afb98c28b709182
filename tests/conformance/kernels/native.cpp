// Native forms of the kernels that every device needs. The GLSL file of each one's name says what
// it does, and defines its interface. The other GLSL files here are for optional capabilities.
#include "dialect.hpp"

using Word = uint32_t;

KERNEL(add_terms, const Word* terms, Binding<Word> state) {
  FOR_EACH_INVOCATION(i) {
    if (i < state.size()) state[i] = state[i] * 5 + terms[i % 4];
  }
}

KERNEL(advance, Binding<Word> state, Push<Word> salt) {
  FOR_EACH_INVOCATION(i) {
    if (i < state.size()) state[i] = state[i] * 3 + salt.value;
  }
}

struct Addressed {
  Word* state;
  Word count, salt;
};

KERNEL(advance_at, Push<Addressed> push) {
  const Addressed& at = push.value;
  FOR_EACH_INVOCATION(i) {
    if (i < at.count) at.state[i] = at.state[i] * 3 + at.salt;
  }
}

struct Part {
  Word first, count, salt;
};

KERNEL(advance_part, Word* state, Push<Part> push) {
  const Part& part = push.value;
  FOR_EACH_INVOCATION(i) {
    if (i < part.count) state[part.first + i] = state[part.first + i] * 3 + part.salt;
  }
}

KERNEL(choose_groups, const Word* seed, Word* counts) {
  counts[0] = *seed % 4;
  counts[1] = 1;
  counts[2] = 1;
}

KERNEL(combine, Binding<const Word> left, Binding<const Word> right, Binding<Word> result,
       Push<Word> salt) {
  FOR_EACH_INVOCATION(i) {
    if (i >= result.size()) return;
    result[i] = left[i % left.size()] * 31 + right[i % right.size()] + salt.value;
  }
}

KERNEL(count_invocations, Word* report) {
  FOR_EACH_INVOCATION(i) {
    if (atomic_add(report, 1) != 0) continue;
    for (int axis = 0; axis < 3; ++axis) report[1 + axis] = groups(axis);
  }
}

// It reports the constants' bits, so it takes each as a word.
KERNEL(echo_constants, Word* report, Word count, Word shift, Word scale, Word enabled) {
  report[0] = count;
  report[1] = shift;
  report[2] = scale;
  report[3] = enabled;
}

struct ManyWords {
  Word words[32];
};

KERNEL(echo_push, Word* report, Push<ManyWords> push) {
  for (int i = 0; i < 32; ++i) report[i] = push.value.words[i];
}

#define SIX(X, n) X(n##0) X(n##1) X(n##2) X(n##3) X(n##4) X(n##5)
#define ALL(X) SIX(X, a) SIX(X, b) SIX(X, c) SIX(X, d)
#define DECLARE(name) const Word *name,
#define TAKE(name) *gathered++ = *(name);

KERNEL(gather, ALL(DECLARE) Word* gathered) { ALL(TAKE); }

KERNEL(idle) {}

KERNEL(measure, Binding<const Word> subject, Word* words) {
  *words = static_cast<Word>(subject.size());
}

KERNEL(reverse, Word* state, Word words) {
  Word* held = workgroup_memory<Word>();
  FOR_EACH_INVOCATION(lane) {
    for (Word i = lane; i < words; i += 32) held[i] = state[i];
  }
  barrier();
  FOR_EACH_INVOCATION(lane) {
    for (Word i = lane; i < words; i += 32) state[i] = held[words - 1 - i];
  }
}

KERNEL(sized_arrays, Word* word, int rows, int columns, int width, int height, int own, int parts) {
  volatile Word* held = workgroup_memory<Word>();
  const int nested_end = rows * columns;
  const int flattened_end = nested_end + width * height;
  held[nested_end - 1] = *word;
  held[flattened_end - 1] = held[nested_end - 1];
  *word = held[flattened_end - 1] + own / parts;
}

KERNEL(skip_first, const Word* /*spare*/, Word* target) { *target = 42; }

KERNEL(skip_middle, const Word* source, Word* /*spare*/, Word* target) { *target = *source; }

KERNEL(stray, Word* subject, Word* seen, Push<Word> index) {
  *seen = subject[index.value];
  subject[index.value] = 0xBAD;
}

KERNEL(unqualified, const Word* source, Binding<Word> result) {
  FOR_EACH_INVOCATION(i) {
    if (i < result.size()) result[i] = 2 * source[i];
  }
}
