/* The version of gofr. The build and the Python package read it from here. */
#pragma once

#define GOFR_VERSION_MAJOR 0
#define GOFR_VERSION_MINOR 3
#define GOFR_VERSION_PATCH 0

/* One number that grows with each release: 10203 for 1.2.3. */
#define GOFR_VERSION (GOFR_VERSION_MAJOR * 10000 + GOFR_VERSION_MINOR * 100 + GOFR_VERSION_PATCH)
