#pragma once

#include <cstdint>
#include <string>
#include <thread>

namespace halyard::os {

std::uint64_t process_id();
bool is_main_thread();
void name_thread(std::thread& thread, const std::string& name);

/// An environment variable, or an empty string if it is not set.
std::string environment(const char* name);
/// The same for a variable that chooses code to load. A set-user-ID program gets an empty string,
/// so that whoever starts it cannot run code with its rights.
std::string trusted_environment(const char* name);

/// Has `handler` called in the child of every later fork. Returns false if it cannot.
bool call_in_forked_children(void (*handler)()) noexcept;
/// To be called by an exit handler. It flushes the standard streams and ends the process with its
/// exit status, and skips the handlers that have yet to run. Only glibc allows that; elsewhere it
/// does nothing.
void skip_remaining_exit_handlers();

}  // namespace halyard::os
