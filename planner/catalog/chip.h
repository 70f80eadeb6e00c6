/* An accelerator's data sheet. Arithmetic rates are dense: they do not count on sparsity. */
#ifndef PLANNER_CATALOG_CHIP_H
#define PLANNER_CATALOG_CHIP_H

#include "base/sheet/record.h"

enum format {
    FORMAT_BLANK = BLANK,
    FORMAT_FP32,
    FORMAT_TF32,
    FORMAT_BF16,
    FORMAT_FP16,
    FORMAT_FP8,
    FORMAT_INT8,
    FORMAT_FP4,
    FORMAT_INT4
};
extern const char *const format_names[];
/* The bytes of one stored value, with its share of a quantised format's scales and zero points. */
double format_bytes(enum format format);

/* Chips of one family share silicon and software, so the speed models give them the same
 * constants. */
enum family {
    FAMILY_BLANK = BLANK,
    FAMILY_VOLTA,
    FAMILY_TURING,
    FAMILY_AMPERE,
    FAMILY_ADA,
    FAMILY_HOPPER,
    FAMILY_BLACKWELL,
    FAMILY_RUBIN,
    FAMILY_CDNA3,
    FAMILY_CDNA4,
    FAMILY_TPU_V5,
    FAMILY_TPU_V6, /* v6e and v7, which have the larger matrix unit */
    FAMILY_NEURON,
    FAMILY_GAUDI,
    FAMILY_OTHER
};
extern const char *const family_names[];

/* How the chips of one scale-up domain are joined. */
enum topology {
    TOPOLOGY_BLANK = BLANK,
    TOPOLOGY_NONE,
    TOPOLOGY_PCIE,
    TOPOLOGY_PAIR,
    TOPOLOGY_RING,
    TOPOLOGY_SWITCHED,
    TOPOLOGY_FULL_MESH,
    TOPOLOGY_TORUS_2D,
    TOPOLOGY_TORUS_3D
};

/* What a user's own measurements say about a chip. Zero is no correction. */
struct correction {
    double time_excess; /* 0.25 means that steps take a quarter longer than the model says */
    double memory_excess;
    int runs; /* how many measured runs it comes from */
};

/* The lowest and highest built-in price of one chip, against which price_check.h judges others. */
struct price_range {
    double low_usd;
    double high_usd;
    int count;
};

struct chip {
    const char *id;
    const char *name;
    const char *vendor;
    enum family family;
    int year;
    double memory_gb;         /* the vendor's label */
    double usable_memory_gib; /* what the driver reports */
    double memory_tb_s;
    double tflops_fp32;
    double tflops_tf32;
    double tflops_bf16; /* FP16 where there is no BF16 hardware */
    double tflops_fp8;
    double tops_int8;
    double tflops_fp4;
    const char *scale_up;
    double scale_up_gb_s_per_direction;
    int scale_up_domain;
    enum topology topology;
    double tdp_w;
    int mig_slices;
    const char *measured_training; /* this chip or a near relative, if it has published runs */
    const char *measured_serving;
    enum answer trains;
    struct date as_of;
    const char *source;

    struct price_range usual_rent;  /* for a chip-hour; catalog_link sets these two */
    struct price_range usual_price; /* for a chip that is bought outright */
};

extern const struct record_type chip_record;

bool chip_is_nvidia(const struct chip *chip);
bool chip_is_amd(const struct chip *chip);
bool chip_is_tpu(const struct chip *chip);
bool chip_has_bf16(const struct chip *chip);
/* The data sheet's rate, or NAN if the chip has no such arithmetic. */
double chip_tflops(const struct chip *chip, enum format format);
/* What the data sheet lacks for the chip to be modelled, or NULL. */
const char *chip_missing_specification(const struct chip *chip);

#endif
