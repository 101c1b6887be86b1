# All that the build, the Python package and the tests need, without root. See docs/install.md.
name: skewbench
channels:
  - conda-forge
  - nodefaults
dependencies:
  # Tools
  - binutils
  - cmake>=3.25
  - gcc>=12
  - gxx>=12
  - librsvg
  - make
  - ninja
  # Libraries
  - benchmark
  - eigen
  - expat
  - fmt
  - icu
  - libarchive
  - libboost-devel
  - libcurl
  - libhwy
  - libiconv
  - libsvm
  - libutf8proc
  - libxgboost=*=cpu*
  - nlohmann_json
  - onnx
  - openssl
  - sqlitecpp
  - tomlplusplus
  - uchardet
  - zlib
  # The Python package
  - python>=3.11
  - cloudpickle
  - imbalanced-learn
  - pandas
  - pip
  - pybind11
  - scikit-build-core
  - scikit-learn
  # Parquet, Feather, xls, SPSS and MATLAB files
  - h5py
  - pyarrow
  - pyreadstat
  - xlrd
  # The tests
  - doctest
  - git
  - ipykernel
  - mypy
  - nbclient
  - onnxruntime
  - openpyxl
  - polars
  - pytest
  - xlwt
