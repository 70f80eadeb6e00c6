#include "planner/catalog/chip.h"

#include <math.h>

const char *const format_names[] = {"fp32", "tf32", "bf16", "fp16", "fp8",
                                    "int8", "fp4",  "int4", NULL};
const char *const family_names[] = {"volta",     "turing", "ampere", "ada",   "hopper",
                                    "blackwell", "rubin",  "cdna3",  "cdna4", "tpu-v5",
                                    "tpu-v6",    "neuron", "gaudi",  "other", NULL};
static const char *const topology_names[] = {
    "none", "pcie", "pair", "ring", "switched", "full-mesh", "torus-2d", "torus-3d", NULL};

static const struct column columns[] = {
    {"chip", offsetof(struct chip, id), COLUMN_TEXT, .required = true},
    {COLUMN(chip, name, COLUMN_TEXT)},
    {COLUMN(chip, vendor, COLUMN_TEXT), .required = true},
    {COLUMN(chip, family, COLUMN_CHOICE), .choices = family_names},
    {COLUMN(chip, year, COLUMN_WHOLE)},
    {COLUMN(chip, memory_gb, COLUMN_NUMBER), .required = true, .max = 1e5},
    {COLUMN(chip, usable_memory_gib, COLUMN_NUMBER), .max = 1e5},
    {COLUMN(chip, memory_tb_s, COLUMN_NUMBER), .required = true, .max = 1e6},
    {COLUMN(chip, tflops_fp32, COLUMN_NUMBER)},
    {COLUMN(chip, tflops_tf32, COLUMN_NUMBER)},
    {COLUMN(chip, tflops_bf16, COLUMN_NUMBER)},
    {COLUMN(chip, tflops_fp8, COLUMN_NUMBER)},
    {COLUMN(chip, tops_int8, COLUMN_NUMBER)},
    {COLUMN(chip, tflops_fp4, COLUMN_NUMBER)},
    {COLUMN(chip, scale_up, COLUMN_TEXT)},
    {COLUMN(chip, scale_up_gb_s_per_direction, COLUMN_NUMBER)},
    {COLUMN(chip, scale_up_domain, COLUMN_WHOLE), .max = 1e6},
    {COLUMN(chip, topology, COLUMN_CHOICE), .choices = topology_names},
    {COLUMN(chip, tdp_w, COLUMN_NUMBER)},
    {COLUMN(chip, mig_slices, COLUMN_WHOLE), .max = 16},
    {COLUMN(chip, measured_training, COLUMN_TEXT)},
    {COLUMN(chip, measured_serving, COLUMN_TEXT)},
    {COLUMN(chip, trains, COLUMN_ANSWER)},
    {COLUMN(chip, as_of, COLUMN_DATE)},
    {COLUMN(chip, source, COLUMN_TEXT)},
};
const struct record_type chip_record = {"chips", columns, COUNT_OF(columns), sizeof(struct chip)};

bool chip_is_nvidia(const struct chip *chip)
{
    return text_same_name(chip->vendor, "NVIDIA");
}

bool chip_is_amd(const struct chip *chip)
{
    return chip->family == FAMILY_CDNA3 || chip->family == FAMILY_CDNA4;
}

bool chip_is_tpu(const struct chip *chip)
{
    return chip->family == FAMILY_TPU_V5 || chip->family == FAMILY_TPU_V6;
}

bool chip_has_bf16(const struct chip *chip)
{
    return chip->family != FAMILY_VOLTA && chip->family != FAMILY_TURING;
}

double chip_tflops(const struct chip *chip, enum format format)
{
    const double rates[] = {
        [FORMAT_FP32] = chip->tflops_fp32, [FORMAT_TF32] = chip->tflops_tf32,
        [FORMAT_BF16] = chip->tflops_bf16, [FORMAT_FP16] = chip->tflops_bf16,
        [FORMAT_FP8] = chip->tflops_fp8,   [FORMAT_INT8] = chip->tops_int8,
        [FORMAT_FP4] = chip->tflops_fp4,   [FORMAT_INT4] = NAN,
    };
    return rates[format] > 0 ? rates[format] : (double)NAN;
}

const char *chip_missing_specification(const struct chip *chip)
{
    if (!(chip->tflops_bf16 > 0))
        return "no dense 16-bit rate is published";
    if (!(chip->memory_tb_s > 0) || !(chip->memory_gb > 0))
        return "its memory size or bandwidth is not known";
    if (chip->scale_up_domain == BLANK && isnan(chip->scale_up_gb_s_per_direction))
        return "no link rate between chips is published";
    return NULL;
}

double format_bytes(enum format format)
{
    static const double bytes[] = {
        [FORMAT_FP32] = 4, [FORMAT_TF32] = 4, [FORMAT_BF16] = 2,     [FORMAT_FP16] = 2,
        [FORMAT_FP8] = 1,  [FORMAT_INT8] = 1, [FORMAT_FP4] = 0.5625, [FORMAT_INT4] = 0.53,
    };
    return bytes[format];
}
