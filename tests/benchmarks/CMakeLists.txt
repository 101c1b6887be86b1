file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(benchmarks ${sources} ../unit/methods/calling.cpp)
target_include_directories(benchmarks PRIVATE . ../unit/methods)
target_link_libraries(benchmarks PRIVATE benchmark::benchmark_main skewbench::data skewbench::host
                                         skewbench::sdk svm-simd pso-ofs-simd)
# The multiply-add peak is compiled for the same SIMD levels as the kernels.
skewbench_use_simd(benchmarks)
# One level below the build folder, as bin/skewbench is, so that it finds the same plugins and data.
set_target_properties(benchmarks PROPERTIES OUTPUT_NAME skewbench-benchmarks
                                            RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
