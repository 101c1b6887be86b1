# Each library gets a folder of its own, since a folder is what SKEWBENCH_PLUGINS names.
function(conformance_plugin name source)
  set(SKEWBENCH_PLUGIN_DIR ${PROJECT_BINARY_DIR}/tests/conformance/${name})
  skewbench_add_plugin(${name} ${source})
  target_compile_definitions(${name}-plugin PRIVATE ${ARGN})
  target_link_libraries(${name}-plugin PRIVATE m)
endfunction()

conformance_plugin(flawed flawed.c)
conformance_plugin(no-entry unloadable.c NO_ENTRY)
conformance_plugin(newer-abi unloadable.c NEWER_ABI)
conformance_plugin(crash-on-load unloadable.c CRASH_ON_LOAD)
conformance_plugin(repeated-name unloadable.c REPEATED_NAME)
conformance_plugin(lost-dependency unloadable.c)

# Without a run path, the loader cannot find this library.
add_library(lost SHARED unloadable.c)
target_compile_definitions(lost PRIVATE NO_ENTRY)
target_link_libraries(lost PRIVATE skewbench::abi)
target_link_options(lost-dependency-plugin PRIVATE LINKER:--no-as-needed)
target_link_libraries(lost-dependency-plugin PRIVATE lost)
set_target_properties(lost-dependency-plugin PROPERTIES SKIP_BUILD_RPATH ON)
