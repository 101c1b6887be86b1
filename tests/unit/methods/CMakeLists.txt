find_library(LIBSVM_LIBRARY svm REQUIRED)
skewbench_unit_test(skewbench::host skewbench::data Eigen3::Eigen ${LIBSVM_LIBRARY})
