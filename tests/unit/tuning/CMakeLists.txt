skewbench_unit_test(skewbench::tuning)
