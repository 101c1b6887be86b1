skewbench_unit_test(skewbench::stats)
