skewbench_unit_test(skewbench::study skewbench::pipeline)
