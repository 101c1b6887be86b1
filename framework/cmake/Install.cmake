# The install, the CMake package and the Debian package. The program finds everything from its own place, so the
# layout is fixed and no file holds the prefix.
include(CMakePackageConfigHelpers)

set(package lib/cmake/skewbench)

install(TARGETS skewbench RUNTIME DESTINATION bin)
get_directory_property(folders DIRECTORY plugins SUBDIRECTORIES)
foreach(folder IN ITEMS plugins LISTS folders)
  get_directory_property(targets DIRECTORY ${folder} BUILDSYSTEM_TARGETS)
  list(FILTER targets INCLUDE REGEX "-plugin$")
  install(TARGETS ${targets} LIBRARY DESTINATION lib/skewbench/plugins)
endforeach()

skewbench_share(. reports/*.toml reports/*.py reports/published/*)
install(FILES README.md DESTINATION share/doc/skewbench OPTIONAL)
install(DIRECTORY docs DESTINATION share/doc/skewbench OPTIONAL)

# What a plugin is built with. The build tree gets the same package, which there points into the source tree.
foreach(part abi sdk numerics)
  set_target_properties(skewbench-${part} PROPERTIES EXPORT_NAME ${part})
  install(TARGETS skewbench-${part} EXPORT skewbench-targets ARCHIVE DESTINATION lib/skewbench
          INCLUDES DESTINATION include)
  install(DIRECTORY framework/${part}/skewbench DESTINATION include)
endforeach()
install(EXPORT skewbench-targets NAMESPACE skewbench:: DESTINATION ${package})
export(EXPORT skewbench-targets NAMESPACE skewbench:: FILE ${PROJECT_BINARY_DIR}/${package}/skewbench-targets.cmake)

write_basic_package_version_file(${PROJECT_BINARY_DIR}/${package}/skewbench-config-version.cmake
                                 COMPATIBILITY SameMajorVersion)
install(FILES ${PROJECT_BINARY_DIR}/${package}/skewbench-config-version.cmake DESTINATION ${package})
foreach(file skewbench-config.cmake SkewbenchPlugin.cmake plugin.map)
  configure_file(${CMAKE_CURRENT_LIST_DIR}/${file} ${package}/${file} COPYONLY)
  install(FILES ${CMAKE_CURRENT_LIST_DIR}/${file} DESTINATION ${package})
endforeach()

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_NAME skewbench)
set(CPACK_PACKAGE_CONTACT "The Skewbench project")
set(CPACK_PACKAGE_DESCRIPTION "Skewbench cross-validates a grid of samplers and classifiers and writes
comparison tables. Methods are plugins in C, C++ or Python.")
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR})
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "ca-certificates, cmake, g++, make, libeigen3-dev, libhwy-dev")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "python3-numpy, python3-sklearn, python3-imblearn")
include(CPack)
