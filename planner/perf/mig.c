#include "planner/perf/mig.h"

/* A chip that cuts seven ways has seven units of compute and eight of memory. A slice's
 * bandwidth goes by its units of memory. */
static const struct profile {
    int max_slices;
    int slices;
    double compute_share;
    double memory_share;
} profiles[] = {
    {7, 7, 1.0 / 7, 1.0 / 8}, {7, 3, 2.0 / 7, 2.0 / 8}, {7, 2, 3.0 / 7, 4.0 / 8},
    {4, 4, 1.0 / 4, 1.0 / 4}, {4, 2, 2.0 / 4, 2.0 / 4},
};

const struct hardware *mig_hardware(const struct hardware *whole, int slices,
                                    struct mig_slice *storage)
{
    for (const struct profile *p = profiles; p < profiles + COUNT_OF(profiles); p++) {
        if (p->max_slices != whole->chip->mig_slices || p->slices != slices)
            continue;
        struct chip *chip = &storage->chip;
        *chip = *whole->chip;
        double *const rates[] = {&chip->tflops_bf16, &chip->tflops_fp8, &chip->tops_int8,
                                 &chip->tflops_fp4};
        for (size_t i = 0; i < COUNT_OF(rates); i++)
            *rates[i] *= p->compute_share;
        chip->memory_gb *= p->memory_share;
        chip->usable_memory_gib *= p->memory_share;
        chip->memory_tb_s *= p->memory_share;
        storage->hardware = hardware_describe(chip, 1, 1, 0, FABRIC_BLANK);
        return &storage->hardware;
    }
    return slices == 1 ? whole : NULL;
}
