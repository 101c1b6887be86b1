# Turns ONNX's protobuf schema into onnx_schema.hpp: a namespace for each message, and a constant for each field's
# number. That is all that onnx/message.hpp needs, so nothing of ONNX or protobuf is compiled or linked.
file(GLOB conda_packages "$ENV{CONDA_PREFIX}/lib/python3*/site-packages")
find_file(ONNX_SCHEMA onnx/onnx.proto HINTS ${conda_packages} REQUIRED)

file(READ ${ONNX_SCHEMA} schema)
string(REGEX REPLACE "//[^\n]*" "" schema "${schema}")
string(REGEX REPLACE "\n *(syntax|package|option|reserved) [^;]*;" "" schema "${schema}")
string(REGEX REPLACE "(message|enum|oneof) +([A-Za-z_]+) *{" "namespace \\2 {" schema "${schema}")
string(REGEX REPLACE "\n[A-Za-z0-9_. ]* ([A-Za-z0-9_]+) *= *([0-9A-Fa-fx]+)[^;]*;" "\ninline constexpr int \\1 = \\2;"
       schema "${schema}")
string(REPLACE "};" "}" schema "${schema}")
file(CONFIGURE OUTPUT schema/onnx_schema.hpp CONTENT "#pragma once\nnamespace onnx_schema {\n${schema}\n}\n" @ONLY)

target_include_directories(skewbench-onnx SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/schema)
