# The plugin's own objects, so that a test can set their SIMD level.
skewbench_unit_test($<TARGET_OBJECTS:trees-plugin> skewbench::sdk trees-simd)
add_dependencies(unit-trees trees-plugin)
target_include_directories(unit-trees PRIVATE ${PROJECT_SOURCE_DIR}/plugins/classifiers)
