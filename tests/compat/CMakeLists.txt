# Built as an outsider would have built it: with the frozen header and nothing else of this tree.
add_library(compat-abi-1 MODULE abi-1/plugin.c)
target_include_directories(compat-abi-1 PRIVATE abi-1)
target_link_libraries(compat-abi-1 PRIVATE m)
set_target_properties(compat-abi-1 PROPERTIES PREFIX "" LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/compat)
