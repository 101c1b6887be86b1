skewbench_unit_test(skewbench::effects)
