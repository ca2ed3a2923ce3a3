target_sources(gofr PRIVATE
  all_images.cpp bootcamp.cpp compute.cpp curves.cpp difference.cpp engine.cpp frames.cpp
  load.cpp merge.cpp pipeline.cpp picking.cpp plan.cpp rdf.cpp result.cpp shell.cpp)
