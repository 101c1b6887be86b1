find_package(doctest REQUIRED)

add_library(unit-support STATIC main.cpp support.cpp)
target_include_directories(unit-support PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(unit-support PUBLIC doctest::doctest skewbench::core)
target_compile_definitions(unit-support PUBLIC DOCTEST_CONFIG_SUPER_FAST_ASSERTS)
set_source_files_properties(support.cpp PROPERTIES COMPILE_DEFINITIONS SKEWBENCH_SOURCE_DIR="${PROJECT_SOURCE_DIR}")

add_custom_target(unit-tests)
add_dependencies(unit-tests plugins)

# Builds the sources of the current folder as the test program unit-FOLDER, linked with the arguments.
# It sits one level below the build folder, as bin/skewbench does, so it finds the same plugins and data.
function(skewbench_unit_test)
  cmake_path(GET CMAKE_CURRENT_SOURCE_DIR FILENAME name)
  file(GLOB sources CONFIGURE_DEPENDS *.cpp)
  add_executable(unit-${name} ${sources})
  target_link_libraries(unit-${name} PRIVATE unit-support ${ARGN})
  target_compile_options(unit-${name} PRIVATE -O1)
  set_target_properties(unit-${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests
                                                UNITY_BUILD ${SKEWBENCH_UNITY})
  add_dependencies(unit-tests unit-${name})
  add_test(NAME unit-${name} COMMAND unit-${name})
  set_tests_properties(unit-${name} PROPERTIES LABELS "unit;sanitized" ENVIRONMENT ${SKEWBENCH_SANITIZER_OPTIONS})
endfunction()

file(GLOB lists CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(list IN LISTS lists)
  cmake_path(GET list PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()
