find_package(benchmark 1.7 REQUIRED GLOBAL)
find_package(Boost 1.74 REQUIRED CONFIG COMPONENTS filesystem program_options)
find_package(CURL 7.85 REQUIRED)
find_package(EXPAT 2.5 REQUIRED)
find_package(fmt 9 REQUIRED GLOBAL)
find_package(Iconv REQUIRED)
find_package(ICU 72 REQUIRED COMPONENTS uc)
find_package(LibArchive 3.6 REQUIRED)
find_package(nlohmann_json 3.11 REQUIRED GLOBAL)
find_package(OpenSSL 3 REQUIRED)
find_package(SQLiteCpp 3.2 REQUIRED)
find_package(Threads REQUIRED)
find_package(tomlplusplus 3.3 REQUIRED)
find_package(ZLIB 1.2.13 REQUIRED)
find_library(UCHARDET_LIBRARY uchardet REQUIRED)
find_library(UTF8PROC_LIBRARY utf8proc REQUIRED)

add_subdirectory(sdk)

skewbench_precompile(host-headers fmt::fmt <chrono> <deque> <filesystem> <fstream> <ranges> <set> <sstream> <variant>
                     <fmt/format.h> core/bytes.hpp core/cell.hpp core/dataset.hpp core/error.hpp core/files.hpp
                     core/outline.hpp core/random.hpp core/text.hpp)
target_include_directories(host-headers PRIVATE .)
target_link_libraries(host-headers PRIVATE Boost::headers)

# The host's side: each folder is a library that may use only the floors below it.
function(skewbench_floor name)
  cmake_parse_arguments(PARSE_ARGV 1 floor "" "" "USES;PRIVATE")
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${name}/*.cpp ${name}/*.hpp)
  add_library(skewbench-${name} STATIC ${sources})
  add_library(skewbench::${name} ALIAS skewbench-${name})
  set_target_properties(skewbench-${name} PROPERTIES LINKER_LANGUAGE CXX UNITY_BUILD ${SKEWBENCH_UNITY})
  target_include_directories(skewbench-${name} PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
  list(TRANSFORM floor_USES PREPEND skewbench::)
  target_link_libraries(skewbench-${name} PUBLIC fmt::fmt ${floor_USES} PRIVATE ${floor_PRIVATE})
  skewbench_use_precompiled(skewbench-${name} host-headers)
endfunction()

skewbench_floor(core PRIVATE Boost::filesystem OpenSSL::Crypto ${UTF8PROC_LIBRARY})
target_link_libraries(skewbench-core PUBLIC Boost::headers)
set_source_files_properties(core/program.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
set_source_files_properties(core/install.cpp PROPERTIES COMPILE_DEFINITIONS SKEWBENCH_VERSION="${PROJECT_VERSION}")

skewbench_floor(process USES core PRIVATE Threads::Threads)
skewbench_floor(host USES process abi PRIVATE ${CMAKE_DL_LIBS})
skewbench_floor(formats USES core
                PRIVATE EXPAT::EXPAT Iconv::Iconv ICU::uc LibArchive::LibArchive ZLIB::ZLIB
                        ${UCHARDET_LIBRARY} ${UTF8PROC_LIBRARY})
skewbench_share(. formats/python/*.py)
skewbench_floor(data USES formats PRIVATE CURL::libcurl)
skewbench_floor(store USES core PRIVATE nlohmann_json::nlohmann_json)
target_link_libraries(skewbench-store PUBLIC SQLiteCpp)
skewbench_floor(stats USES core PRIVATE Boost::headers)
skewbench_floor(render USES core PRIVATE Eigen3::Eigen ${UTF8PROC_LIBRARY})

skewbench_floor(tuning USES stats)
skewbench_floor(pipeline USES host data stats PRIVATE nlohmann_json::nlohmann_json)
skewbench_floor(study USES pipeline store tuning PRIVATE nlohmann_json::nlohmann_json tomlplusplus::tomlplusplus)
skewbench_share(. study/methods/*.toml)
skewbench_floor(effects USES pipeline)
skewbench_floor(onnx USES pipeline)
include(cmake/OnnxSchema.cmake)
skewbench_floor(analysis USES data store tuning)
skewbench_floor(report USES analysis render)

skewbench_floor(run USES study)
skewbench_floor(jobs USES run report effects onnx PRIVATE benchmark::benchmark)
skewbench_share(. jobs/*.py)

skewbench_floor(cli USES jobs PRIVATE Boost::program_options nlohmann_json::nlohmann_json)

add_executable(skewbench $<TARGET_OBJECTS:skewbench-cli>)
target_link_libraries(skewbench PRIVATE skewbench::cli)
set_target_properties(skewbench PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

# The less time a floor spends at work, the less it is optimised: -O1 compiles a quarter sooner, and -Og a third.
foreach(floor analysis host jobs render report run store)
  target_compile_options(skewbench-${floor} PRIVATE $<$<CONFIG:Release>:-O1>)
endforeach()
foreach(floor cli onnx study)
  target_compile_options(skewbench-${floor} PRIVATE $<$<CONFIG:Release>:-Og>)
endforeach()
