#include "planner/perf/roofline.h"

#include <math.h>

enum format roofline_arithmetic(const struct chip *chip, enum format format)
{
    static const enum format wider[] = {
        [FORMAT_FP32] = FORMAT_BF16, [FORMAT_TF32] = FORMAT_FP32, [FORMAT_FP8] = FORMAT_BF16,
        [FORMAT_INT8] = FORMAT_BF16, [FORMAT_FP4] = FORMAT_FP8,   [FORMAT_INT4] = FORMAT_BF16,
    };
    while (format != FORMAT_BF16 && format != FORMAT_FP16 && isnan(chip_tflops(chip, format)))
        format = wider[format];
    return format;
}

double roofline_peak_flops(const struct chip *chip, enum format format)
{
    return chip_tflops(chip, roofline_arithmetic(chip, format)) * 1e12;
}

double roofline_overlap(double a_s, double b_s, double norm)
{
    double longer = double_max(a_s, b_s);
    double shorter = double_min(a_s, b_s);
    return shorter <= 0 ? longer : longer * pow(1 + pow(shorter / longer, norm), 1 / norm);
}

static bool is_card(const struct chip *chip)
{
    return chip->topology == TOPOLOGY_PCIE || chip->topology == TOPOLOGY_PAIR;
}

static double family_efficiency(const struct constants *k, const struct chip *chip)
{
    if (chip_is_nvidia(chip) && (is_card(chip) || chip->family <= FAMILY_ADA))
        return k->train_efficiency_ampere;
    switch (chip->family) {
    case FAMILY_HOPPER:
        return k->train_efficiency_hopper;
    case FAMILY_BLACKWELL:
    case FAMILY_RUBIN:
        return k->train_efficiency_blackwell;
    case FAMILY_CDNA3:
    case FAMILY_CDNA4:
        return k->train_efficiency_amd;
    case FAMILY_TPU_V5:
        return k->train_efficiency_tpu_v5;
    case FAMILY_TPU_V6:
        return k->train_efficiency_tpu_v6;
    default:
        return k->train_efficiency_other;
    }
}

/* Training runs at the power limit, so the same silicon is slower when it is given fewer watts. */
static double power_factor(const struct constants *k, const struct chip *chip)
{
    static const double reference_w_per_tflops[FAMILY_OTHER + 1] = {
        [FAMILY_BLACKWELL] = 1200 / 2500.0, /* GB200 */
        [FAMILY_CDNA3] = 1000 / 1307.4,     /* MI325X */
        [FAMILY_CDNA4] = 1400 / 2516.6,     /* MI355X */
    };
    double reference = chip->family == FAMILY_BLANK ? 0 : reference_w_per_tflops[chip->family];
    if (reference == 0 || is_card(chip) || !(chip->tdp_w > 0))
        return 1;
    return pow(chip->tdp_w / chip->tflops_bf16 / reference, k->train_power_exponent);
}

/* A format's speed against BF16. A narrower format gains less than the data sheet's ratio, while
 * a wider one loses all of it. */
static double format_speedup(const struct chip *chip, enum format format, double exponent)
{
    double gain = roofline_peak_flops(chip, format) / roofline_peak_flops(chip, FORMAT_BF16);
    return gain > 1 ? pow(gain, exponent) : gain;
}

struct roofline roofline_for_training(const struct constants *k, const struct chip *chip,
                                      enum format precision)
{
    double efficiency = double_min(1, family_efficiency(k, chip) * power_factor(k, chip));
    double bf16_flops = roofline_peak_flops(chip, FORMAT_BF16) * efficiency;
    return (struct roofline){
        .flops = bf16_flops * format_speedup(chip, precision, k->train_format_exponent),
        .bf16_flops = bf16_flops,
        .bytes_per_s = chip->memory_tb_s * 1e12 * k->train_bandwidth_share,
    };
}

/* The share of GPU rates that a chip's serving software reaches. */
static double serving_software_share(const struct constants *k, const struct chip *chip)
{
    return chip->family == FAMILY_NEURON ? k->serve_neuron_share : 1;
}

struct roofline roofline_for_serving(const struct constants *k, const struct chip *chip,
                                     enum format weights, int scale_block)
{
    double maturity = serving_software_share(k, chip);
    double bf16_flops = roofline_peak_flops(chip, FORMAT_BF16) * k->serve_efficiency * maturity *
                        (chip_is_amd(chip) ? k->serve_amd_share : 1);
    double speedup = format_speedup(
        chip, weights, weights == FORMAT_FP4 ? k->serve_fp4_exponent : k->serve_format_exponent);
    if (weights >= FORMAT_FP4 && roofline_arithmetic(chip, weights) != weights)
        speedup = k->serve_weight_only_share;
    if (weights == FORMAT_FP8 && scale_block)
        speedup *= k->serve_block_scale_share;
    return (struct roofline){
        .flops = bf16_flops * double_max(speedup, weights == FORMAT_INT8 ? 1 : 0),
        .bf16_flops = bf16_flops,
        .bytes_per_s = chip->memory_tb_s * 1e12 * k->serve_bandwidth_share * maturity *
                       (chip_is_amd(chip) ? k->serve_amd_bandwidth_share : 1),
    };
}
