skewbench_unit_test(skewbench::data)
