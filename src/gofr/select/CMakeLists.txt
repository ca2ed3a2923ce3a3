target_sources(gofr PRIVATE
  centres.cpp exclusions.cpp expression.cpp index_file.cpp listed_pairs.cpp molecules.cpp selection.cpp selector.cpp)
