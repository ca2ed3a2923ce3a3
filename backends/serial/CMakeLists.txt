gofr_add_backend(serial SOURCES backend.cpp naive.cpp tiled.cpp tuned.cpp)
