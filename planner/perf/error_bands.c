/* The sources of error are taken as independent, so their widths, as logarithms, add in squares. */
#include "planner/perf/error_bands.h"

#include <math.h>

#include "planner/perf/training_layouts.h"

double error_band_sigma(double factor)
{
    return log(factor) / SIGMAS_IN_RANGE;
}

double error_band_tail_share(double sigmas)
{
    return erfc(sigmas / sqrt(2)) / 2;
}

double error_band_sigmas_for(double tail_share)
{
    double low = 0;
    double high = 8;
    while (high - low > 1e-12)
        *(error_band_tail_share((low + high) / 2) > tail_share ? &low : &high) = (low + high) / 2;
    return low;
}

static double square_if(bool holds, double width)
{
    return holds ? width * width : 0;
}

/* The further error of a chip with few published runs, or none. Data-centre NVIDIA parts have
 * most of the runs. `measured` names the chip whose runs stand for this one, and may be a
 * similar chip. */
static double chip_doubt(const struct constants *k, const struct chip *chip, const char *measured)
{
    bool is_well_measured = chip_is_nvidia(chip) && text_equal(measured, chip->id) &&
                            chip->topology == TOPOLOGY_SWITCHED;
    return square_if(!is_well_measured, k->range_few_runs) +
           square_if(!measured[0], k->range_no_runs);
}

double error_band_training(const struct constants *k, const struct trainer *trainer,
                           const struct training_layout *layout)
{
    const struct chip *chip = trainer->hardware->chip;
    bool is_rare = layouts_doubt(trainer->hardware, layout) ||
                   trainer->job.precision <= FORMAT_TF32 || trainer->job.method == METHOD_QLORA;
    return exp(sqrt(square_if(true, k->range_training) +
                    square_if(model_is_moe(trainer->job.model), k->range_moe_training) +
                    square_if(trainer->stack != STACK_TUNED, k->range_untuned) +
                    square_if(is_rare, k->range_rare_layout) +
                    chip_doubt(k, chip, chip->measured_training)));
}

/* The band is wider for tuned stacks and mixtures of experts, as no published run of Megatron,
 * on a TPU or of an MoE gives its memory. */
double error_band_memory(const struct constants *k, const struct trainer *trainer)
{
    bool is_unseen = trainer->stack == STACK_TUNED || model_is_moe(trainer->job.model);
    return exp(sqrt(square_if(true, k->range_memory) + square_if(is_unseen, k->range_few_runs)));
}

static double serving_doubt(const struct constants *k, const struct replica *replica,
                            bool is_disaggregated)
{
    const struct chip *chip = replica->hardware->chip;
    bool is_rare = is_disaggregated || replica->job.speculation != SPECULATION_NONE ||
                   serving_doubt_of(replica->hardware, &replica->layout);
    return square_if(model_is_moe(replica->job.model), k->range_moe) +
           square_if(is_rare, k->range_rare_layout) + chip_doubt(k, chip, chip->measured_serving);
}

double error_band_serving(const struct constants *k, const struct replica *replica,
                          bool is_disaggregated)
{
    return exp(
        sqrt(square_if(true, k->range_serving) + serving_doubt(k, replica, is_disaggregated)));
}

double error_band_ttft(const struct constants *k, const struct replica *replica,
                       bool is_disaggregated)
{
    return exp(sqrt(square_if(true, k->range_ttft) * (is_disaggregated ? 2 : 1) +
                    serving_doubt(k, replica, is_disaggregated)));
}
