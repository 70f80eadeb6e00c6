/* Multi-Instance GPU (MIG) cuts a chip into isolated slices. The serving model treats a slice as
 * a small chip of its own. */
#ifndef PLANNER_PERF_MIG_H
#define PLANNER_PERF_MIG_H

#include "planner/catalog/hardware.h"

/* It points into itself, so it is never copied. */
struct mig_slice {
    struct chip chip;
    struct hardware hardware;
};

/* The hardware that one replica sees when a chip is cut into `slices` equal parts: `whole` for 1,
 * one in `storage` for more, and NULL if the chip cannot be cut that way. */
const struct hardware *mig_hardware(const struct hardware *whole, int slices,
                                    struct mig_slice *storage);

#endif
