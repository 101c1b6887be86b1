find_library(LIBSVM_LIBRARY svm REQUIRED)
skewbench_unit_test(skewbench::host skewbench::data skewbench::sdk pso-ofs-simd ${LIBSVM_LIBRARY})
target_include_directories(unit-methods SYSTEM PRIVATE ${LIBSVM_HEADER_DIR})
