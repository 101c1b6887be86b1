# Compiler settings for the whole tree, and where its products go.

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

# A conda environment's compiler has its own C library, so the other libraries must be that environment's too.
cmake_path(GET CMAKE_CXX_COMPILER PARENT_PATH compiler_folder)
cmake_path(GET compiler_folder PARENT_PATH compiler_prefix)
if(EXISTS ${compiler_prefix}/conda-meta)
  list(PREPEND CMAKE_PREFIX_PATH ${compiler_prefix})
endif()

find_package(fmt QUIET GLOBAL)
if(fmt_VERSION VERSION_GREATER_EQUAL 12) # where <fmt/core.h> gives fmt::format only on request
  target_compile_definitions(fmt::fmt INTERFACE FMT_DEPRECATED_HEAVY_CORE)
endif()

# A plugin's binary is part of the cache key, so it must not depend on the folder that it was built in.
add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -ffile-prefix-map=${PROJECT_SOURCE_DIR}=.)
if(SKEWBENCH_WERROR)
  add_compile_options(-Werror)
endif()
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU)
  # GCC compiles a fifteenth sooner if it collects no garbage below 1 GB. The linter needs every header that a file used.
  add_compile_options(--param=ggc-min-heapsize=1000000 -fpch-deps)
endif()
if(SKEWBENCH_FUZZ)
  add_compile_options(-fsanitize=fuzzer-no-link)
endif()
if(SKEWBENCH_SANITIZE OR SKEWBENCH_FUZZ)
  set(CMAKE_CXX_FLAGS_RELEASE "-O1 -g1")
  add_compile_options(-fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer)
  add_link_options(-fsanitize=address,undefined)
  add_compile_options($<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized>) # false alarms in std::optional when instrumented
endif()

# Parsing headers is a third of a cold build. skewbench_precompile(NAME LIBRARY HEADER...) parses them once,
# and skewbench_use_precompiled(TARGET NAME) gives a target the result. A compiler cache works better without that.
if(CMAKE_CXX_COMPILER_LAUNCHER)
  set(CMAKE_DISABLE_PRECOMPILE_HEADERS ON)
endif()

function(skewbench_precompile name library)
  file(CONFIGURE OUTPUT ${name}.cpp CONTENT "")
  add_library(${name} OBJECT ${CMAKE_CURRENT_BINARY_DIR}/${name}.cpp)
  target_link_libraries(${name} PRIVATE ${library})
  target_precompile_headers(${name} PRIVATE <algorithm> <cmath> <functional> <map> <memory> <numeric> <optional> <span>
                                            <string> <vector> ${ARGN})
endfunction()

function(skewbench_use_precompiled target name)
  if(NOT CMAKE_DISABLE_PRECOMPILE_HEADERS)
    target_precompile_headers(${target} REUSE_FROM ${name})
  endif()
endfunction()

# The build tree has the layout of an install, so the program finds its files the same way in both.
set(SKEWBENCH_PLUGIN_DIR ${PROJECT_BINARY_DIR}/lib/skewbench/plugins)
set(SKEWBENCH_SHARE_DIR ${PROJECT_BINARY_DIR}/share/skewbench)

if(POLICY CMP0177)
  cmake_policy(SET CMP0177 NEW) # a destination may hold "."
endif()

# Copies files of the current source folder to share/skewbench/DESTINATION in the build tree and in an install.
function(skewbench_share destination)
  file(GLOB_RECURSE files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} ${ARGN})
  foreach(file IN LISTS files)
    configure_file(${file} ${SKEWBENCH_SHARE_DIR}/${destination}/${file} COPYONLY)
    cmake_path(GET file PARENT_PATH folder)
    install(FILES ${file} DESTINATION share/skewbench/${destination}/${folder})
  endforeach()
endfunction()
