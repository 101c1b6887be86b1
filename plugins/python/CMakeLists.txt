# The Python side is compiled into the library, so it needs no installing and is part of the library's hash.
# Each module comes after those that it imports.
set(modules "")
foreach(module fingerprint reads digest estimators loading weights scoring classes small_classes calling)
  file(READ skewbench_${module}.py source)
  string(APPEND modules "\"skewbench_${module}\", R\"python(${source})python\",\n")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS skewbench_${module}.py)
endforeach()
file(READ skewbench_serve.py serve)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS skewbench_serve.py)
configure_file(sources.inc.in sources.inc @ONLY)

skewbench_add_plugin(python bridge.cpp interpreter.cpp pool.cpp)
target_include_directories(python-plugin PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
