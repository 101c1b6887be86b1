find_package(benchmark 1.7 REQUIRED GLOBAL)
find_package(Boost 1.74 REQUIRED CONFIG COMPONENTS filesystem program_options)
find_package(CURL 7.85 REQUIRED)
find_package(EXPAT 2.5 REQUIRED)
find_package(fmt 9 REQUIRED GLOBAL)
find_package(Iconv REQUIRED)
find_package(ICU 72 REQUIRED COMPONENTS i18n uc)
find_package(LibArchive 3.6 REQUIRED)
find_package(nlohmann_json 3.11 REQUIRED GLOBAL)
find_package(OpenSSL 3 REQUIRED)
find_package(SQLiteCpp 3.2 REQUIRED)
find_package(Threads REQUIRED)
find_package(tomlplusplus 3.3 REQUIRED)
find_package(ZLIB 1.2.13 REQUIRED)
find_library(UTF8PROC_LIBRARY utf8proc REQUIRED)

add_subdirectory(sdk)

# The host's side: each folder is a library that may use only the floors below it.
function(skewbench_floor name)
  cmake_parse_arguments(PARSE_ARGV 1 floor "" "" "USES;PRIVATE")
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${name}/*.cpp ${name}/*.hpp)
  list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
  add_library(skewbench-${name} STATIC ${sources})
  add_library(skewbench::${name} ALIAS skewbench-${name})
  set_target_properties(skewbench-${name} PROPERTIES LINKER_LANGUAGE CXX UNITY_BUILD ${SKEWBENCH_UNITY})
  target_include_directories(skewbench-${name} PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
  list(TRANSFORM floor_USES PREPEND skewbench::)
  target_link_libraries(skewbench-${name} PUBLIC fmt::fmt ${floor_USES} PRIVATE ${floor_PRIVATE})
  if(SKEWBENCH_SANITIZE) # the tests give the host little to do, and optimising it takes far longer than they
    target_compile_options(skewbench-${name} PRIVATE -O0)
  endif()
endfunction()

skewbench_floor(core PRIVATE Boost::filesystem OpenSSL::Crypto ${UTF8PROC_LIBRARY})
set_source_files_properties(core/program.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
set_source_files_properties(core/install.cpp PROPERTIES COMPILE_DEFINITIONS SKEWBENCH_VERSION="${PROJECT_VERSION}")

skewbench_floor(process USES core PRIVATE Threads::Threads)
skewbench_floor(host USES process abi PRIVATE Boost::headers ${CMAKE_DL_LIBS})
skewbench_floor(formats USES core
                PRIVATE EXPAT::EXPAT Iconv::Iconv ICU::i18n ICU::uc LibArchive::LibArchive ZLIB::ZLIB
                        ${UTF8PROC_LIBRARY})
skewbench_share(. formats/python/*.py)
skewbench_floor(data USES formats PRIVATE CURL::libcurl)
skewbench_floor(store USES core PRIVATE nlohmann_json::nlohmann_json)
target_link_libraries(skewbench-store PUBLIC SQLiteCpp)
skewbench_floor(stats USES core PRIVATE Boost::headers)
skewbench_floor(render USES core PRIVATE Eigen3::Eigen ${UTF8PROC_LIBRARY})

skewbench_floor(tuning USES stats)
skewbench_floor(pipeline USES host data stats PRIVATE nlohmann_json::nlohmann_json)
skewbench_floor(study USES pipeline store tuning PRIVATE nlohmann_json::nlohmann_json tomlplusplus::tomlplusplus)
skewbench_floor(analysis USES store tuning)
skewbench_floor(report USES analysis render)

skewbench_floor(run USES study)
skewbench_floor(jobs USES run report PRIVATE benchmark::benchmark)

skewbench_floor(cli USES jobs PRIVATE Boost::program_options nlohmann_json::nlohmann_json)

add_executable(skewbench cli/main.cpp)
target_link_libraries(skewbench PRIVATE skewbench::cli)
set_target_properties(skewbench PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
