set(SKEWBENCH_PLUGIN_DIR ${PROJECT_BINARY_DIR}/tests/plugins/unruly)
skewbench_add_plugin(unruly unruly.c)
