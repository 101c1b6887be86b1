cmake_minimum_required(VERSION 3.25)
project(Skewbench VERSION 1.0.0 LANGUAGES C CXX
        DESCRIPTION "Compares methods for imbalanced classification")

option(SKEWBENCH_TESTS "Build the tests, the benchmarks and the Python package" ON)
option(SKEWBENCH_WERROR "Treat compiler warnings as errors" OFF)
option(SKEWBENCH_UNITY "Compile each plugin, and each folder of the host and of the unit tests, as one file" ON)
option(SKEWBENCH_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
option(SKEWBENCH_FUZZ "Build the libFuzzer targets, with the sanitizers; needs Clang" OFF)

include(framework/cmake/Toolchain.cmake)
include(framework/sdk/cmake/SkewbenchPlugin.cmake)

add_subdirectory(framework)
add_subdirectory(plugins)
add_subdirectory(datasets)
if(SKBUILD OR SKEWBENCH_TESTS) # SKBUILD is set by pip
  add_subdirectory(framework/python)
endif()
include(framework/cmake/Install.cmake)
if(SKEWBENCH_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
