/* The profiling part of the backend ABI, for devices with the capability "profiling". All of
 * backend.h's rules hold here too.
 *
 * A plan says what to time. Its recording keeps the results of its last run: the runtime never has
 * a timed recording in flight twice, and reads it before it next submits or changes it.
 */
#ifndef HALYARD_BACKEND_PROFILING_H
#define HALYARD_BACKEND_PROFILING_H

/* NOLINTBEGIN(modernize-*, performance-enum-size): this header is C. */
#include "halyard/backend.h"

#ifdef __cplusplus
extern "C" {
#endif

/* How a device times work. */
enum {
  HALYARD_TIMING_STAMPS, /* It reads a clock between commands. It runs plans by their levels. */
  HALYARD_TIMING_SPANS   /* It knows when each command ran, without keeping any apart. */
};

struct HalyardProfilingInfo {
  uint32_t struct_size;
  uint32_t timing; /* HALYARD_TIMING_* */
  double tick_ns;  /* One tick of its clock. */
  /* For each queue, the low bits of a tick count that are valid. Zero if it cannot be timed, and
   * then its recordings ignore what a plan asks. */
  uint32_t tick_bits[HALYARD_MAX_QUEUES];
  /* A kernel `main` in the device's first shader format, with which the runtime compares the shader
   * clock with timestamps. It runs as one invocation, and stores the bitwise inverse of the clock
   * at the 64-bit address in its push constants. If it is null, a device with HALYARD_TIMING_STAMPS
   * cannot profile overlap. */
  const void* clock_probe;
  uint64_t clock_probe_size; /* In bytes. */
};

/* HalyardCommand::measures. None is ever set on a draw, and a pass takes those for its start at
 * its beginning, and those for its end at its end. */
enum {
  /* Only on a level's first command: once all earlier levels have finished, and its barrier. */
  HALYARD_MEASURE_STAMP_BEFORE = 1,
  /* Once it and all commands before it have finished. */
  HALYARD_MEASURE_STAMP_AFTER = 2,
  /* With HALYARD_TIMING_SPANS, on every command but a join. */
  HALYARD_MEASURE_SPANS = 4,
  /* With "pipeline-statistics", on a dispatch, or on both ends of a pass. */
  HALYARD_MEASURE_STATISTICS = 8
};

/* A stretch of ticks in which a command ran. One that does nothing may have none. */
typedef struct HalyardTimeSpan {
  uint32_t command;
  uint32_t worker; /* Or HALYARD_NO_INDEX. One worker's spans do not overlap. */
  uint64_t start;
  uint64_t end;
} HalyardTimeSpan;

typedef struct HalyardPipelineStatistics {
  uint64_t vertices;
  uint64_t primitives;
  uint64_t vertex_invocations;
  uint64_t fragment_invocations;
  uint64_t compute_invocations;
} HalyardPipelineStatistics;

/* The arrays belong to the recording, until it is next passed to any call. One that is too short
 * means that the results were lost. */
typedef struct HalyardTimes {
  uint32_t struct_size;
  HalyardArray stamps;     /* uint64_t: ticks, in the plan's order */
  HalyardArray spans;      /* HalyardTimeSpan, in any order */
  HalyardArray statistics; /* HalyardPipelineStatistics: one for each dispatch or pass, in order */
} HalyardTimes;

/* The two clocks at one moment. */
typedef struct HalyardClocks {
  uint32_t struct_size;
  uint64_t ticks;
  int64_t host_ns; /* As C++'s steady_clock has it: CLOCK_MONOTONIC on Linux. */
} HalyardClocks;

typedef struct HalyardCodeStatistic {
  uint32_t struct_size;
  const char* part;
  const char* name;
  const char* description;
  double value;
} HalyardCodeStatistic;

struct HalyardProfiling {
  uint32_t struct_size;
  /* Called once after each run of a timed recording, when it has finished. */
  HalyardStatus (*read_times)(HalyardDevice*, HalyardRecording*, HalyardTimes*, HalyardError*);
  /* Never waits for the device's work. If it is null or gives HALYARD_UNSUPPORTED, the runtime
   * places the device's times by when they were submitted. */
  HalyardStatus (*read_clocks)(HalyardDevice*, HalyardClocks*, HalyardError*);
  /* Required with "code-statistics". The kernel was made with `keep_statistics`. */
  HalyardStatus (*list_statistics)(HalyardDevice*, HalyardKernel*,
                                   void (*receive)(void* context, const HalyardCodeStatistic*),
                                   void* context, HalyardError*);
};

#ifdef __cplusplus
}
#endif
/* NOLINTEND(modernize-*, performance-enum-size) */

#endif
