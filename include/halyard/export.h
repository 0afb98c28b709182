/* The macros that mark declarations. */
#ifndef HALYARD_EXPORT_H
#define HALYARD_EXPORT_H

/* Exports a symbol from the shared library that defines it, as a plugin or a CPU kernel must. */
#ifdef _WIN32
#define HALYARD_EXPORT __declspec(dllexport)
#else
#define HALYARD_EXPORT __attribute__((visibility("default")))
#endif

/* Marks what Halyard's own libraries export. Everything else in them is hidden. */
#if defined(HALYARD_STATIC)
#define HALYARD_API
#elif defined(_WIN32) && !defined(HALYARD_BUILDING)
#define HALYARD_API __declspec(dllimport)
#else
#define HALYARD_API HALYARD_EXPORT
#endif

/* Goes before a declaration that any release may change or remove, with no upgrade step. Define
 * HALYARD_WARN_EXPERIMENTAL to get a compiler warning wherever such a declaration is used. */
#if !defined(HALYARD_WARN_EXPERIMENTAL)
#define HALYARD_EXPERIMENTAL
#elif defined(_MSC_VER)
#define HALYARD_EXPERIMENTAL __declspec(deprecated("experimental: it may change in any release"))
#else
#define HALYARD_EXPERIMENTAL \
  __attribute__((deprecated("experimental: it may change in any release")))
#endif

#endif
