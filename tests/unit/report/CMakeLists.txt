skewbench_unit_test(skewbench::report)
