find_package(hwy 1.0 REQUIRED GLOBAL)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(skewbench-numerics STATIC ${sources})
add_library(skewbench::numerics ALIAS skewbench-numerics)
target_include_directories(skewbench-numerics PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}>)
target_compile_features(skewbench-numerics PUBLIC cxx_std_20)
target_link_libraries(skewbench-numerics PRIVATE hwy::hwy)
# On x86 only its headers are used; see dispatch.hpp.
target_link_options(skewbench-numerics INTERFACE LINKER:--as-needed)

# SSSE3 adds little to SSE4, and SVE's vectors have no size, so they cannot form the arrays that hold a tile.
target_compile_definitions(skewbench-numerics
                           PRIVATE "HWY_DISABLED_TARGETS=(HWY_SSSE3|HWY_SVE|HWY_SVE2|HWY_SVE_256|HWY_SVE2_128|HWY_RVV)")
# Only a written MulAdd is fused, so a value has the same bits in every loop that computes it.
target_compile_options(skewbench-numerics PRIVATE -ffp-contract=off)
