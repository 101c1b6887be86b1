add_subdirectory(unit)
add_subdirectory(compat)
add_subdirectory(e2e)
add_subdirectory(benchmarks)
