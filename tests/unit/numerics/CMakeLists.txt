skewbench_unit_test(svm-simd)
