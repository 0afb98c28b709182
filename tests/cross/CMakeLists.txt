# A program that uses an installed runtime, whatever that was built for. See `./dev test-cross`.
cmake_minimum_required(VERSION 3.25)
project(consumer LANGUAGES CXX)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)

find_package(halyard REQUIRED)
add_executable(consumer consumer.cpp)
target_link_libraries(consumer PRIVATE halyard::halyard halyard::profile)
