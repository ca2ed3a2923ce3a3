target_sources(gofr PRIVATE
  all_images.cpp bootcamp.cpp compute.cpp counting.cpp curves.cpp difference.cpp engine.cpp
  frames.cpp load.cpp merge.cpp picking.cpp pipeline.cpp plan.cpp rdf.cpp result.cpp resume.cpp
  setup.cpp shares.cpp shell.cpp team.cpp watch.cpp)
