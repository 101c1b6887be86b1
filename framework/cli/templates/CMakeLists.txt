skewbench_share(templates *.in)
