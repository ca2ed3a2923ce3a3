# All that building and testing gofr needs, without root:
#   conda env create -f environment.yml && conda activate gofr && scripts/test
name: gofr
channels:
  - conda-forge
  - nodefaults
dependencies:
  - cxx-compiler
  - cmake >=3.25
  - ninja
  - tbb-devel
  - libhwy
  - fmt
  - nlohmann_json
  - cli11
  - zlib
  - isa-l
  - bzip2
  - liblzma-devel
  - zstd
  - catch2
  - benchmark
  - python >=3.10
  - pip
