# Debian's interpreter is the one that sees Debian's pytest, scikit-learn and imbalanced-learn.
find_program(SKEWBENCH_TEST_PYTHON python3 HINTS /usr/bin REQUIRED)

file(GLOB scripts CONFIGURE_DEPENDS test_*.py)
foreach(script IN LISTS scripts)
  cmake_path(GET script STEM name)
  string(REPLACE test_ e2e- name ${name})
  add_test(NAME ${name} COMMAND ${SKEWBENCH_TEST_PYTHON} -B -m pytest -q -rs -p no:cacheprovider ${script})
  set_tests_properties(${name} PROPERTIES LABELS e2e
                       ENVIRONMENT "SKEWBENCH_BUILD=${PROJECT_BINARY_DIR};${SKEWBENCH_SANITIZER_OPTIONS}")
endforeach()

# These also run under the sanitizers. They pass through the whole program, and load no plugin into Python.
set_property(TEST e2e-data e2e-flags e2e-released e2e-explain e2e-resample APPEND PROPERTY LABELS sanitized)

add_subdirectory(plugins/conformance)
add_subdirectory(plugins/raw)
add_subdirectory(plugins/unruly)
