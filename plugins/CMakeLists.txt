skewbench_precompile(plugin-headers skewbench::sdk <skewbench/sdk.hpp>)
set_target_properties(plugin-headers PROPERTIES VISIBILITY_INLINES_HIDDEN ON)

# What several methods use and is slow to compile, such as an eigensolver.
file(GLOB sources CONFIGURE_DEPENDS shared/*.cpp)
add_library(plugins-shared STATIC ${sources})
target_include_directories(plugins-shared PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(plugins-shared PUBLIC skewbench::sdk)
set_target_properties(plugins-shared PROPERTIES VISIBILITY_INLINES_HIDDEN ON)
skewbench_use_precompiled(plugins-shared plugin-headers)

# A folder under samplers/ or classifiers/ is one method. It needs a CMakeLists.txt only if it wraps a library.
file(GLOB folders CONFIGURE_DEPENDS samplers/* classifiers/*)
foreach(folder IN LISTS folders)
  if(EXISTS ${folder}/CMakeLists.txt)
    add_subdirectory(${folder})
    continue()
  endif()
  cmake_path(GET folder FILENAME name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  list(FILTER sources EXCLUDE REGEX "/simd/[^/]*$")
  skewbench_add_plugin(${name} ${sources})
  target_link_libraries(${name}-plugin PRIVATE plugins-shared)

  # The SIMD loops that this method alone uses. Tests link them as the target NAME-simd.
  file(GLOB loops CONFIGURE_DEPENDS ${folder}/simd/*.cpp)
  if(loops)
    add_library(${name}-simd STATIC ${loops})
    target_include_directories(${name}-simd PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
    target_link_libraries(${name}-simd PUBLIC skewbench::numerics)
    skewbench_use_simd(${name}-simd)
    target_link_libraries(${name}-plugin PRIVATE ${name}-simd)
  endif()
endforeach()

add_subdirectory(python)

# For whatever needs every method but not the program.
add_custom_target(plugins)
get_property(built GLOBAL PROPERTY SKEWBENCH_PLUGIN_TARGETS)
add_dependencies(plugins ${built})

set_target_properties(${built} PROPERTIES UNITY_BUILD ${SKEWBENCH_UNITY})
foreach(target IN LISTS built)
  skewbench_use_precompiled(${target} plugin-headers)
endforeach()
