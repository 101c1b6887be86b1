# The Python package. Its folder is also the root of an install: it holds bin/, lib/ and share/.
if(NOT SKBUILD)
  find_program(SKEWBENCH_TEST_PYTHON python3 HINTS /usr/bin REQUIRED)
  set(Python_EXECUTABLE ${SKEWBENCH_TEST_PYTHON})
endif()
find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module)
find_package(pybind11 2.10 REQUIRED CONFIG)

set(package ${PROJECT_BINARY_DIR}/python/skewbench)
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
Python_add_library(skewbench-native MODULE WITH_SOABI ${sources})
target_link_libraries(skewbench-native PRIVATE pybind11::headers skewbench::pipeline)
target_link_options(skewbench-native PRIVATE LINKER:--exclude-libs,ALL LINKER:--as-needed)
set_target_properties(skewbench-native PROPERTIES OUTPUT_NAME _native LIBRARY_OUTPUT_DIRECTORY ${package}
                                                  UNITY_BUILD ${SKEWBENCH_UNITY})

# In the build tree the package is made of links, and PYTHONPATH=build/python finds it.
file(GLOB modules CONFIGURE_DEPENDS skewbench/*.py skewbench/*.pyi skewbench/py.typed ../formats/python/_*.py)
file(MAKE_DIRECTORY ${package})
foreach(path IN LISTS modules ITEMS ${PROJECT_BINARY_DIR}/bin ${PROJECT_BINARY_DIR}/lib ${PROJECT_BINARY_DIR}/share)
  cmake_path(GET path FILENAME name)
  file(CREATE_LINK ${path} ${package}/${name} SYMBOLIC)
endforeach()

get_property(plugins GLOBAL PROPERTY SKEWBENCH_PLUGIN_TARGETS)
set(writer ${CMAKE_CURRENT_SOURCE_DIR}/skewbench/_declarations.py)
add_custom_command(OUTPUT ${package}/methods.py DEPENDS skewbench ${plugins} ${writer} VERBATIM
                   COMMAND ${CMAKE_COMMAND} -E env --unset=SKEWBENCH_PLUGINS
                           ${Python_EXECUTABLE} -I ${writer} $<TARGET_FILE:skewbench> ${package}/methods.py)
add_custom_target(python-package ALL DEPENDS skewbench-native ${package}/methods.py)

if(SKBUILD)
  install(TARGETS skewbench-native LIBRARY DESTINATION .)
  install(FILES ${modules} ${package}/methods.py DESTINATION .)
  install(PROGRAMS launcher.py DESTINATION ${SKBUILD_SCRIPTS_DIR} RENAME skewbench)
  # The package is in lib/python3.N/site-packages/skewbench, and a conda environment's libraries are in that lib.
  set_target_properties(skewbench-native PROPERTIES INSTALL_RPATH $ORIGIN/../../..)
  set_target_properties(skewbench PROPERTIES INSTALL_RPATH $ORIGIN/../../../..)
  set_target_properties(${plugins} PROPERTIES INSTALL_RPATH $ORIGIN/../../../../../..)
endif()
