/* The version of these headers. The build reads it from here. */
#ifndef HALYARD_VERSION_H
#define HALYARD_VERSION_H

/* NOLINTBEGIN(modernize-macro-to-enum): the preprocessor has to see them */
#define HALYARD_VERSION_MAJOR 0
#define HALYARD_VERSION_MINOR 1
#define HALYARD_VERSION_PATCH 0
/* NOLINTEND(modernize-macro-to-enum) */

/* A version as one number, for comparisons: `#if HALYARD_VERSION >= HALYARD_MAKE_VERSION(0, 2, 0)`.
 */
#define HALYARD_MAKE_VERSION(major, minor, patch) (((major) * 1000000) + ((minor) * 1000) + (patch))

/* The version of these headers, as HALYARD_MAKE_VERSION encodes it. */
#define HALYARD_VERSION \
  HALYARD_MAKE_VERSION(HALYARD_VERSION_MAJOR, HALYARD_VERSION_MINOR, HALYARD_VERSION_PATCH)

/* The version as a string literal, such as "0.1.0". */
#define HALYARD_VERSION_STRING "0.1.0"

#endif
