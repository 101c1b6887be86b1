# GCC 12's leak check misjudges a plugin's thread-local block at some addresses, and crashes (google/sanitizers#1322).
set(SKEWBENCH_SANITIZER_OPTIONS ASAN_OPTIONS=intercept_tls_get_addr=0)

add_subdirectory(unit)
add_subdirectory(compat)
find_package(Eigen3 REQUIRED NO_MODULE)
if(Eigen3_VERSION VERSION_GREATER_EQUAL 5) # which has no Eigen::all, a name in the frozen SDK
  file(CONFIGURE OUTPUT eigen3.hpp CONTENT "#include <Eigen/Core>\nnamespace Eigen { using indexing::all; }\n")
  target_compile_options(compat-sdk-1 PRIVATE -include ${CMAKE_CURRENT_BINARY_DIR}/eigen3.hpp)
endif()
add_subdirectory(e2e)
add_subdirectory(benchmarks)
add_subdirectory(fuzz)

add_custom_target(sanitized-tests)
add_dependencies(sanitized-tests unit-tests skewbench compat-abi-1 compat-sdk-1 unruly-plugin)
