#ifndef HALYARD_EXPORT_H
#define HALYARD_EXPORT_H

/* Marks what the shared libraries export. Everything else in them is hidden. */
#if defined(__GNUC__)
#define HALYARD_API __attribute__((visibility("default")))
#else
#define HALYARD_API
#endif

#endif
