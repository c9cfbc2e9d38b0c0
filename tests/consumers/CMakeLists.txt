cmake_minimum_required(VERSION 3.16)
project(first C)

find_package(physsim 1.0 REQUIRED)
add_executable(first first.c)
target_link_libraries(first PRIVATE physsim::physsim)

find_package(PkgConfig REQUIRED)
pkg_check_modules(PHYSSIM REQUIRED IMPORTED_TARGET physsim>=1.0)
add_executable(through_pkg_config first.c)
target_link_libraries(through_pkg_config PRIVATE PkgConfig::PHYSSIM)

find_package(physsim 99 QUIET)
if(physsim_FOUND)
  message(FATAL_ERROR "a request for a later release was accepted")
endif()
