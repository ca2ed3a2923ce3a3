target_sources(gofr PRIVATE
  bootcamp_files.cpp caption.cpp dcd_writer.cpp figure.cpp json.cpp output_file.cpp
  reader.cpp svg.cpp tables.cpp writers.cpp)
target_link_libraries(gofr PRIVATE nlohmann_json::nlohmann_json)
