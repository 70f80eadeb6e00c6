#include "report/catalog/chip_values.h"

#include <math.h>

#include "planner/catalog/price_check.h"
#include "report/workloads/workload_report.h"

/* Assumed for a chip of which no machine is on file. */
#define USUAL_NETWORK_GBPS 400.0

const char *const rental_names[RENTAL_COUNT] = {"Any but spot", "On-demand", "Committed", "Spot"};

static bool is_rented_as(const struct offer *offer, enum rental rental)
{
    const bool answers[RENTAL_COUNT] = {!offer_is_spot(offer), offer_is_on_demand(offer),
                                        offer_is_commitment(offer), offer_is_spot(offer)};
    return answers[rental] && !offer_is_owned(offer) && offer_effective_hourly_micros(offer) > 0;
}

static bool can_be_had(const struct plan *plan, const struct chip *chip, const struct offer *offer)
{
    return !offer->facts.not_sold && price_check_verdict(chip, offer) == PRICE_PLAUSIBLE &&
           (!offer->valid_until.day || offer->valid_until.day >= plan->today.day);
}

static double per(double usd, double amount)
{
    return amount > 0 ? usd / amount : (double)NAN;
}

/* NULL for an offer that has no chip. */
static struct chip_value *value_for(const struct catalog *catalog, struct chip_value *values,
                                    const struct offer *offer)
{
    return offer->facts.hardware ? &values[offer->facts.hardware->chip - catalog->chips.items]
                                 : NULL;
}

static void find_cheapest(const struct plan *plan, enum rental rental, struct chip_value *values)
{
    for (size_t i = 0; i < plan->catalog->offers.count; i++) {
        const struct offer *offer = &plan->catalog->offers.items[i];
        struct chip_value *value = value_for(plan->catalog, values, offer);
        if (!value || !is_rented_as(offer, rental))
            continue;
        double usd = price_check_usd_per_chip(offer);
        if ((!value->offer || usd < value->usd_per_chip) &&
            can_be_had(plan, offer->facts.hardware->chip, offer))
            *value = (struct chip_value){offer, usd};
    }
}

struct chip_value *chip_values_of(const struct ranking *ranking, enum rental rental)
{
    const struct catalog *catalog = ranking->plan->catalog;
    struct chip_value *values = alloc_zeroed(catalog->chips.count, sizeof *values);
    find_cheapest(ranking->plan, rental, values);
    for (size_t i = 0; i < catalog->chips.count; i++) {
        const struct chip *chip = &catalog->chips.items[i];
        double usd = values[i].offer ? values[i].usd_per_chip : (double)NAN;
        values[i] =
            (struct chip_value){values[i].offer, usd, per(usd, chip->tflops_bf16 / 1000),
                                per(usd, chip->memory_gb / 1000), per(usd, chip->memory_tb_s)};
    }
    for (size_t i = ranking->options.count; i-- > 0;) {
        const struct option *option = &ranking->options.items[i];
        struct chip_value *value = value_for(catalog, values, option->lead);
        if (value && option_goes_by_lead(option))
            value->option = option;
    }
    return values;
}

static bool has_machine(const struct catalog *catalog, const struct chip *chip)
{
    for (size_t i = 0; i < catalog->hardware.count; i++)
        if (catalog->hardware.items[i].chip == chip)
            return true;
    return false;
}

/* On whichever of the chip's machines takes the fewest. With none on file, on its usual node. */
static struct frontier size_on(const struct plan *plan, int workload, const struct chip *chip,
                               struct arena *arena)
{
    struct frontier best = {0};
    int widest = 0;
    for (size_t i = 0; i < plan->catalog->hardware.count; i++) {
        const struct hardware *hardware = &plan->catalog->hardware.items[i];
        if (hardware->chip != chip)
            continue;
        struct frontier own = sizing_frontier(plan, workload, hardware, arena);
        bool is_fewer = own.count && (!best.count || own.sizes->gpus < best.sizes->gpus);
        if (is_fewer || (!best.count && hardware_max_chips(hardware) > widest))
            best = own;
        widest = int_max(widest, hardware_max_chips(hardware));
    }
    if (widest)
        return best;
    struct hardware usual = hardware_describe(chip, int_max(1, int_min(8, chip->scale_up_domain)),
                                              BLANK, USUAL_NETWORK_GBPS, FABRIC_INFINIBAND);
    return sizing_frontier(plan, workload, &usual, arena);
}

/* Adds a sentence on how the workload fits. Returns the chips that one copy of its model takes: 0
 * if it has no model, and -1 if the model fits on no number of these chips. */
static int describe_fit(const struct plan *plan, int workload, const struct chip *chip,
                        struct lines *out)
{
    enum workload_kind kind = plan_workload(plan, workload)->kind;
    struct arena arena = {0};
    struct frontier frontier = size_on(plan, workload, chip, &arena);
    struct buffer fit = {0};
    int chips = kind_has_model(kind) ? -1 : 0;
    if (frontier.count)
        chips = workload_reports[kind].fit_words(frontier.sizes, &fit);
    else
        buffer_printf(&fit, ": no: %s", frontier.reason);
    lines_add(
        out, "%s%s%s.",
        kind_has_model(kind) ? plan->models[workload].name : workload_kind_names[kind], fit.bytes,
        chips > 0 && !has_machine(plan->catalog, chip) ? ", assuming a 400 Gb/s network" : "");
    buffer_free(&fit);
    arena_free(&arena);
    return chips;
}

struct table chips_fit_table(const struct plan *plan)
{
    struct table_column columns[1 + MAX_WORKLOADS] = {NUMBER_COLUMN("Runs on")};
    int count = plan->scenario.workload_count;
    for (int w = 0; w < count; w++)
        columns[1 + w].name = "Workload";
    struct table table = table_new("fits", columns, 1 + (size_t)count);
    for (size_t i = 0; i < plan->catalog->chips.count; i++) {
        struct lines fits = {0};
        int max = 0;
        for (int w = 0; w < count; w++) {
            int chips = describe_fit(plan, w, &plan->catalog->chips.items[i], &fits);
            max = max < 0 || chips < 0 ? -1 : int_max(max, chips);
        }
        if (max > 0)
            table_add_count(&table, max);
        else
            table_add(&table, max ? "no" : "");
        for (size_t w = 0; w < fits.count; w++)
            table_add(&table, fits.items[w]);
        lines_free(&fits);
    }
    return table;
}
