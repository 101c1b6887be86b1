skewbench_unit_test(skewbench::numerics)
