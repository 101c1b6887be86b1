# All that a method's author builds against, as three targets over one tree of headers.
find_package(Eigen3 REQUIRED NO_MODULE GLOBAL)
if(Eigen3_VERSION VERSION_LESS 3.4) # no one request admits both Eigen 3.4 and Eigen 5
  message(FATAL_ERROR "Eigen 3.4 or later is needed, and ${Eigen3_DIR} has ${Eigen3_VERSION}")
endif()
find_package(hwy 1.0 REQUIRED GLOBAL)
find_package(Threads REQUIRED GLOBAL)

add_library(skewbench-abi INTERFACE)
target_include_directories(skewbench-abi INTERFACE $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}>)

add_library(skewbench-sdk INTERFACE)
target_link_libraries(skewbench-sdk INTERFACE skewbench::abi Eigen3::Eigen Threads::Threads)
target_compile_features(skewbench-sdk INTERFACE cxx_std_20)
# Eigen's sums depend on a buffer's alignment, and its products on the size of the CPU's cache.
target_compile_definitions(skewbench-sdk INTERFACE EIGEN_NO_CPUID EIGEN_MAX_ALIGN_BYTES=64 EIGEN_DONT_PARALLELIZE)

# Gives a target what files of SIMD loops are compiled with, here and in a built-in plugin's simd/ folder.
function(skewbench_use_simd target)
  target_include_directories(${target} PRIVATE ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/numerics)
  # On x86 only its headers are used; see dispatch.hpp.
  target_link_libraries(${target} PRIVATE -Wl,--push-state,--as-needed hwy::hwy -Wl,--pop-state)
  # SSSE3 adds little to SSE4, and SVE's vectors have no size, so they cannot form the arrays that hold a tile.
  target_compile_definitions(${target}
                             PRIVATE "HWY_DISABLED_TARGETS=(HWY_SSSE3|HWY_SVE|HWY_SVE2|HWY_SVE_256|HWY_SVE2_128|HWY_RVV)")
  # Only a written MulAdd is fused, so a value has the same bits in every loop that computes it.
  target_compile_options(${target} PRIVATE -ffp-contract=off)
endfunction()

file(GLOB sources CONFIGURE_DEPENDS numerics/*.cpp)
add_library(skewbench-numerics STATIC ${sources})
target_compile_features(skewbench-numerics PUBLIC cxx_std_20)
target_link_libraries(skewbench-numerics PUBLIC skewbench::abi Threads::Threads)
skewbench_use_simd(skewbench-numerics)

set(package lib/cmake/skewbench)
foreach(part abi sdk numerics)
  add_library(skewbench::${part} ALIAS skewbench-${part})
  set_target_properties(skewbench-${part} PROPERTIES EXPORT_NAME ${part})
  install(TARGETS skewbench-${part} EXPORT skewbench-targets ARCHIVE DESTINATION lib/skewbench
          INCLUDES DESTINATION include)
endforeach()
install(DIRECTORY skewbench DESTINATION include)
install(EXPORT skewbench-targets NAMESPACE skewbench:: DESTINATION ${package})
skewbench_share(. templates/*.in)

# The build tree gets the same package, which there points into the source tree.
export(EXPORT skewbench-targets NAMESPACE skewbench:: FILE ${PROJECT_BINARY_DIR}/${package}/skewbench-targets.cmake)
include(CMakePackageConfigHelpers)
write_basic_package_version_file(${PROJECT_BINARY_DIR}/${package}/skewbench-config-version.cmake
                                 COMPATIBILITY SameMajorVersion)
install(FILES ${PROJECT_BINARY_DIR}/${package}/skewbench-config-version.cmake DESTINATION ${package})
foreach(file skewbench-config.cmake SkewbenchPlugin.cmake plugin.map)
  configure_file(cmake/${file} ${PROJECT_BINARY_DIR}/${package}/${file} COPYONLY)
  install(FILES cmake/${file} DESTINATION ${package})
endforeach()
