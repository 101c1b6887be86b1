set(SKEWBENCH_PLUGIN_DIR ${PROJECT_BINARY_DIR}/tests/plugins/raw)
skewbench_add_plugin(raw-spy raw_spy.c)
