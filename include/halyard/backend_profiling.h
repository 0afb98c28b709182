/* The profiling part of the backend ABI, for devices with the capability "profiling". The rules in
 * backend.h apply.
 *
 * A plan says what to time, and its recording holds the results of the last run. The runtime never
 * has a timed recording in flight twice, and reads the results before resubmitting or changing
 * it. */
#ifndef HALYARD_BACKEND_PROFILING_H
#define HALYARD_BACKEND_PROFILING_H

/* NOLINTBEGIN(modernize-*, performance-enum-size): this header is C. */
#include "halyard/backend.h"

#ifdef __cplusplus
extern "C" {
#endif

/* How a device times work. */
enum {
  HALYARD_TIMING_STAMPS, /* By timestamp queries between commands. Plans run level by level. */
  HALYARD_TIMING_SPANS   /* By the start and end of each command, without serialising them. */
};

/* A device's timing method and clock. */
struct HalyardProfilingInfo {
  uint32_t struct_size;
  uint32_t timing; /* HALYARD_TIMING_* */
  double tick_ns;  /* Nanoseconds per clock tick. */
  /* For each queue, the number of valid low bits in a timestamp. Zero if the queue cannot be timed,
   * in which case its recordings ignore HalyardCommand::measures. */
  uint32_t tick_bits[HALYARD_MAX_QUEUES];
  /* A kernel `main` in the device's first shader format, with which the runtime compares the shader
   * clock with timestamps. It runs as one invocation, and stores the bitwise inverse of the clock
   * at the 64-bit address in its push constants. If it is null, a device with HALYARD_TIMING_STAMPS
   * cannot profile overlap. */
  const void* clock_probe;
  uint64_t clock_probe_size; /* In bytes. */
};

/* Flags for HalyardCommand::measures. They are never set on a draw. For a render pass, the begin
 * command has the flags for its start, and the end command has those for its end. */
enum {
  /* A timestamp after all earlier levels and this level's barrier. Only on its first command. */
  HALYARD_MEASURE_STAMP_BEFORE = 1,
  /* A timestamp after this command and all earlier commands have finished. */
  HALYARD_MEASURE_STAMP_AFTER = 2,
  /* With HALYARD_TIMING_SPANS, on every command but a join. */
  HALYARD_MEASURE_SPANS = 4,
  /* With "pipeline-statistics", on a dispatch, or on both ends of a pass. */
  HALYARD_MEASURE_STATISTICS = 8
};

/* An interval, in ticks, during which a command ran. A command that does nothing may have none. */
typedef struct HalyardTimeSpan {
  uint32_t command;
  uint32_t worker; /* Or HALYARD_NO_INDEX. One worker's spans do not overlap. */
  uint64_t start;
  uint64_t end;
} HalyardTimeSpan;

/* The pipeline statistics of one dispatch or render pass. */
typedef struct HalyardPipelineStatistics {
  uint64_t vertices;
  uint64_t primitives;
  uint64_t vertex_invocations;
  uint64_t fragment_invocations;
  uint64_t compute_invocations;
} HalyardPipelineStatistics;

/* The results of a timed run. The recording owns the arrays, which are valid until it is next
 * passed to any call. An array that is too short means that the results were lost. */
typedef struct HalyardTimes {
  uint32_t struct_size;
  HalyardArray stamps;     /* uint64_t: timestamps in ticks, in the plan's order */
  HalyardArray spans;      /* HalyardTimeSpan, in any order */
  HalyardArray statistics; /* HalyardPipelineStatistics: one for each dispatch or pass, in order */
} HalyardTimes;

/* The device and host clocks, sampled at the same moment. */
typedef struct HalyardClocks {
  uint32_t struct_size;
  uint64_t ticks;
  int64_t host_ns; /* On C++'s steady_clock, which is CLOCK_MONOTONIC on Linux. */
} HalyardClocks;

/* A statistic for compiled code. See CodeStatistic in kernel.hpp. */
typedef struct HalyardCodeStatistic {
  uint32_t struct_size;
  const char* part;
  const char* name;
  const char* description;
  double value;
} HalyardCodeStatistic;

/* The profiling functions of a backend. */
struct HalyardProfiling {
  uint32_t struct_size;
  /* Returns a timed recording's results. Called once after each run has finished. */
  HalyardStatus (*read_times)(HalyardDevice*, HalyardRecording*, HalyardTimes*, HalyardError*);
  /* Samples both clocks, without waiting for device work. If this is null or returns
   * HALYARD_UNSUPPORTED, the runtime aligns device times by when the work was submitted. */
  HalyardStatus (*read_clocks)(HalyardDevice*, HalyardClocks*, HalyardError*);
  /* Required with "code-statistics". The kernel was created with `keep_statistics`. */
  HalyardStatus (*list_statistics)(HalyardDevice*, HalyardKernel*,
                                   void (*receive)(void* context, const HalyardCodeStatistic*),
                                   void* context, HalyardError*);
};

#ifdef __cplusplus
}
#endif
/* NOLINTEND(modernize-*, performance-enum-size) */

#endif
