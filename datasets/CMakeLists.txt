skewbench_share(datasets *.csv *.tsv *.md)
