skewbench_unit_test(skewbench::formats)
