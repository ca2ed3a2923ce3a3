gofr_add_backend(serial SOURCES backend.cpp naive.cpp tiled.cpp tuned.cpp)
gofr_compile_as_one(gofr_backend_serial)
