#ifndef BASE_VERSION_H
#define BASE_VERSION_H

#define GPUPLAN_VERSION "0.2.0"
#define GPUPLAN_VERSION_NUMBER 200 /* major x 10000 + minor x 100 + patch */
#define GPUPLAN_RELEASE_DATE "2026-12-31"

#endif
