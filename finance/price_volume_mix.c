#include "finance/price_volume_mix.h"

#include <math.h>
#include <stdlib.h>

/* The planner's categories, one for fees that are paid once, and one for tax and contingency. */
enum { SETUP_FEES = CATEGORY_COUNT, SURCHARGES, CHARGE_COUNT };

/* What a product costs under one category, in one book. */
struct charge {
    int64_t cents;
    double quantity;
    int rows;
};

struct product_costs {
    bool is_bought;
    struct charge charges[CHARGE_COUNT];
};

static bool same_product(const struct book_contract *a, const struct book_contract *b)
{
    return text_equal(a->provider, b->provider) && text_equal(a->region, b->region) &&
           text_equal(a->item, b->item) && text_equal(a->chip, b->chip) &&
           a->purchase == b->purchase && a->term_months == b->term_months &&
           (int64_t)a->gpus * b->instances == (int64_t)b->gpus * a->instances;
}

/* An hour is paid for at one rate, whether it is used or not. */
static int charge_of(const struct book_row *row)
{
    int category = 0;
    while (category < CATEGORY_COUNT && !book_row_is(row, (enum category)category))
        category++;
    if (category == CATEGORY_COUNT)
        return SURCHARGES;
    if (category == CATEGORY_FEE && !text_equal(row->unit, "months"))
        return SETUP_FEES;
    return category == CATEGORY_UNUSED ? CATEGORY_COMPUTE : category;
}

static double owned_gpu_hours(const struct book *book, const struct book_contract *contract)
{
    double hours = 0;
    for (size_t i = 0;
         purchase_billing(contract->purchase) == BILLED_OUTRIGHT && i < book->orders.count; i++) {
        const struct book_order *order = &book->orders.items[i];
        if (order->contract == contract->number)
            hours +=
                (double)order->gpus * HOURS_PER_DAY * (order->last_day.day + 1 - order->start.day);
    }
    return hours;
}

/* Capital counts as it is paid and the rest as it is expensed, so that paying earlier or later
 * moves nothing between categories. */
static struct product_costs costs_of(const struct book *book, int side, struct pvm_line *line)
{
    struct product_costs costs = {0};
    for (size_t i = 0; i < book->contracts.count; i++) {
        const struct book_contract *contract = &book->contracts.items[i];
        if (!same_product(contract, line->product))
            continue;
        costs.is_bought = true;
        line->figures.gpu_hours[side] += owned_gpu_hours(book, contract);
    }
    for (size_t i = 0; i < book->rows.count; i++) {
        const struct book_row *row = &book->rows.items[i];
        if (!same_product(&book->contracts.items[row->contract - 1], line->product))
            continue;
        struct charge *charge = &costs.charges[charge_of(row)];
        charge->cents += row->cost_class == CLASS_CAPEX ? row->cash_cents : row->expense_cents;
        charge->rows++;
        if (!text_equal(row->unit, AMOUNT_UNIT))
            charge->quantity += (double)row->quantity_thousandths;
        line->figures.cents[side] += row->cash_cents;
    }
    line->figures.gpu_hours[side] += costs.charges[CATEGORY_COMPUTE].quantity / THOUSANDTHS *
                                     line->product->gpus / int_max(1, line->product->instances);
    return costs;
}

/* What it costs now, less `growth` times what it did. Each row is rounded to a cent, and a
 * difference that this alone can explain is no change of price. */
static int64_t price_effect(const struct charge *before, const struct charge *after, double growth)
{
    if (growth == 1)
        return after->cents - before->cents;
    double effect = (double)after->cents - growth * (double)before->cents;
    return fabs(effect) <= after->rows + growth * before->rows ? 0 : llround(effect);
}

/* Some charges at the old prices, in the old quantities and in the new. */
struct volume {
    int64_t cents[BOTH_BOOKS];
};

static double growth_of(struct volume volume)
{
    return volume.cents[BEFORE] > 0 ? (double)volume.cents[AFTER] / (double)volume.cents[BEFORE]
                                    : 1;
}

static bool follows_the_work(int charge)
{
    return charge == CATEGORY_STORAGE || charge == CATEGORY_EGRESS ||
           charge == CATEGORY_INPUT_TOKENS || charge == CATEGORY_CACHED_TOKENS ||
           charge == CATEGORY_OUTPUT_TOKENS;
}

static bool is_machine(int charge)
{
    return charge == CATEGORY_COMPUTE || charge == CATEGORY_UPFRONT || charge == CATEGORY_SPARES ||
           charge == CATEGORY_HARDWARE;
}

/* A product's price effect, in two passes. The first takes the charges that have a quantity. The
 * second takes the rest, for which it assumes one: surcharges grow as all the other charges do,
 * credits and fees do not grow, and the others grow as the machines do. */
static int64_t price_of_product(const struct product_costs costs[BOTH_BOOKS])
{
    struct volume machines = {0};
    struct volume all = {0};
    int64_t total = 0;
    for (int step = 0; step < 2 * CHARGE_COUNT; step++) {
        int charge = step % CHARGE_COUNT;
        const struct charge *before = &costs[BEFORE].charges[charge];
        const struct charge *after = &costs[AFTER].charges[charge];
        bool is_metered = before->quantity > 0 && (after->quantity > 0 || follows_the_work(charge));
        if (is_metered != (step < CHARGE_COUNT))
            continue;
        double growth = growth_of(charge == SURCHARGES ? all : machines);
        if (is_metered)
            growth = after->quantity / before->quantity;
        else if (charge == CATEGORY_CREDIT || charge == CATEGORY_FEE || charge == SETUP_FEES)
            growth = 1;
        int64_t effect =
            follows_the_work(charge) && !is_metered ? 0 : price_effect(before, after, growth);
        const int64_t cents[BOTH_BOOKS] = {before->cents, after->cents - effect};
        for (int side = 0; side < BOTH_BOOKS; side++) {
            machines.cents[side] += is_metered && is_machine(charge) ? cents[side] : 0;
            all.cents[side] += charge == CATEGORY_RESALE ? 0 : cents[side];
        }
        total += effect;
    }
    return total;
}

/* A product's mix effect: its GPU-hours beyond its old share of the new total, at its old cost for
 * a GPU-hour. */
static int64_t mix_of_product(const struct pvm_figures *own, const struct pvm_figures *total,
                              bool is_in_both)
{
    if (own->gpu_hours[BEFORE] <= 0 || total->gpu_hours[AFTER] <= 0)
        return is_in_both ? 0 : pvm_change_cents(own);
    double own_growth = own->gpu_hours[AFTER] / own->gpu_hours[BEFORE];
    double total_growth = total->gpu_hours[AFTER] / total->gpu_hours[BEFORE];
    return llround((own_growth - total_growth) * (double)own->cents[BEFORE]);
}

static void add_products(struct price_volume_mix *pvm, const struct book *book)
{
    for (size_t i = 0; i < book->contracts.count; i++) {
        const struct book_contract *contract = &book->contracts.items[i];
        bool is_new = contract->total_cents != 0; /* holdings cost nothing */
        for (size_t j = 0; j < pvm->count; j++)
            is_new &= !same_product(pvm->items[j].product, contract);
        if (is_new)
            LIST_APPEND(pvm, (struct pvm_line){contract});
    }
}

struct price_volume_mix pvm_build(const struct book *before, const struct book *after)
{
    struct price_volume_mix pvm = {0};
    add_products(&pvm, before);
    add_products(&pvm, after);
    bool *is_in_both = alloc_zeroed(pvm.count + 1, sizeof *is_in_both);
    for (size_t i = 0; i < pvm.count; i++) {
        struct pvm_line *line = &pvm.items[i];
        const struct product_costs costs[] = {costs_of(before, BEFORE, line),
                                              costs_of(after, AFTER, line)};
        is_in_both[i] = costs[BEFORE].is_bought && costs[AFTER].is_bought;
        line->figures.effect_cents[EFFECT_PRICE] = is_in_both[i] ? price_of_product(costs) : 0;
        for (int side = 0; side < BOTH_BOOKS; side++) {
            pvm.total.gpu_hours[side] += line->figures.gpu_hours[side];
            pvm.total.cents[side] += line->figures.cents[side];
        }
    }
    for (size_t i = 0; i < pvm.count; i++) {
        struct pvm_figures *own = &pvm.items[i].figures;
        int64_t *effects = own->effect_cents;
        effects[EFFECT_MIX] = mix_of_product(own, &pvm.total, is_in_both[i]);
        effects[EFFECT_QUANTITY] =
            pvm_change_cents(own) - effects[EFFECT_PRICE] - effects[EFFECT_MIX];
        for (int effect = 0; effect < EFFECT_COUNT; effect++)
            pvm.total.effect_cents[effect] += effects[effect];
    }
    free(is_in_both);
    return pvm;
}

int64_t pvm_change_cents(const struct pvm_figures *figures)
{
    return figures->cents[AFTER] - figures->cents[BEFORE];
}
