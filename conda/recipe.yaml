# The Python package and the gofr command: rattler-build build --recipe conda/recipe.yaml
context:
  version: 0.3.0

package:
  name: gofr
  version: ${{ version }}

source:
  path: ..

build:
  script:
    env:
      GOFR_FETCH: "OFF"
      CUDAARCHS: ${{ env.get("CUDAARCHS", default="75-virtual;80-real;90") }}
    content:
      - export CUDAHOSTCXX=$CXX
      - export SKBUILD_CMAKE_DEFINE="GOFR_BACKEND=cuda;GOFR_CUDART=$BUILD_PREFIX/lib/libcudart_static.a"
      - $PYTHON -m pip install --no-deps --no-build-isolation .

requirements:
  build:
    - ${{ compiler("cxx") }}
    - ${{ stdlib("c") }}
    - cmake >=3.25
    - ninja
    # CUDA's runtime is linked statically, so the package needs only a driver, and starts without one.
    - cuda-version 12.9.*
    - cuda-nvcc-impl
    - cuda-cudart-static
  host:
    - python
    - pip
    - scikit-build-core >=1.1
    - nanobind >=2.12,<4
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
  run:
    - python
    - numpy >=1.23
    - matplotlib-base >=3.6
    - tqdm >=4.60

tests:
  - script:
      - test "$(gofr --version)" = "gofr ${{ version }}"
      - python -c "import gofr; assert {'simd', 'cuda'} <= set(gofr.backends())"

about:
  summary: The radial distribution function, with the same exact counts on every backend
