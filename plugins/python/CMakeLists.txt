# The Python side is compiled into the library, so it needs no installing and is part of the library's hash.
foreach(module serve fingerprint loading calling)
  file(READ skewbench_${module}.py ${module})
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS skewbench_${module}.py)
endforeach()
configure_file(sources.inc.in sources.inc @ONLY)

skewbench_add_plugin(python bridge.cpp interpreter.cpp)
target_include_directories(python-plugin PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
