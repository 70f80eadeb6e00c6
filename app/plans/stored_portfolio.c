#include "app/plans/stored_portfolio.h"

#include <stdlib.h>

#define NESTED(record, title, member, kind)                                                        \
    .name = (title), .offset = offsetof(struct record, member), .type = COLUMN_##kind

#define ORDER(member) NESTED(stored_order, #member, order.member, WHOLE), .required = true
static const struct column order_columns[] = {
    {COLUMN(stored_order, contract, COLUMN_WHOLE), .required = true},
    {COLUMN(stored_order, pool, COLUMN_WHOLE)},
    {ORDER(first_month)},
    {ORDER(instances)},
    {ORDER(hours)},
    {ORDER(months_in)},
};

#define SIZE(member, kind) NESTED(size, #member, member, kind), .required = true
#define LAYOUT(member) NESTED(size, #member, member, WHOLE)
static const struct column size_columns[] = {
    {SIZE(gpus, WHOLE)},          {SIZE(held_chips, NUMBER)},     {SIZE(joined_chips, WHOLE)},
    {SIZE(hours, NUMBER)},        {SIZE(replicas, WHOLE)},        {SIZE(replica_load, NUMBER)},
    {SIZE(prefill_load, NUMBER)}, {SIZE(mig_slices, WHOLE)},      {SIZE(prefill_gpus, WHOLE)},
    {LAYOUT(training.tp)},        {LAYOUT(training.pp)},          {LAYOUT(training.cp)},
    {LAYOUT(training.ep)},        {LAYOUT(serving.tp)},           {LAYOUT(serving.pp)},
    {LAYOUT(serving.ep)},         {LAYOUT(serving.attention_dp)}, {LAYOUT(prefill.tp)},
    {LAYOUT(prefill.pp)},
};

#define ALLOTMENT(member, kind) NESTED(stored_allotment, #member, allotment.member, kind)
static const struct column allotment_columns[] = {
    {ALLOTMENT(workload, WHOLE), .required = true},
    {ALLOTMENT(first_month, WHOLE), .required = true},
    {ALLOTMENT(hours, NUMBER), .required = true},
    {COLUMN(stored_allotment, size, COLUMN_WHOLE), .required = true},
    {ALLOTMENT(pool, WHOLE)},
    {COLUMN(stored_allotment, contract, COLUMN_WHOLE)},
    {COLUMN(stored_allotment, fill_in_contract, COLUMN_WHOLE)},
    {ALLOTMENT(duty, NUMBER), .required = true},
    {ALLOTMENT(fill_duty, NUMBER), .required = true},
    {COLUMN(stored_allotment, keeps_to_quotas, COLUMN_ANSWER)},
};

_Static_assert((int)NO_POOL == (int)BLANK, "no pool is stored as a blank");

static const struct record_type order_record = {
    "portfolio_orders", order_columns, COUNT_OF(order_columns), sizeof(struct stored_order)};
static const struct record_type size_record = {"portfolio_sizes", size_columns,
                                               COUNT_OF(size_columns), sizeof(struct size)};
static const struct record_type allotment_record = {"portfolio_allotments", allotment_columns,
                                                    COUNT_OF(allotment_columns),
                                                    sizeof(struct stored_allotment)};

static int contract_of(const struct option *option, const struct offer *offer)
{
    for (int i = 0; i < option->purchase_count; i++)
        if (option->purchases[i].offer == offer)
            return i + 1;
    return BLANK;
}

/* BLANK if the pool has no orders. */
static int first_contract_in(const struct stored_portfolio *stored, int pool)
{
    for (size_t i = 0; pool != NO_POOL && i < stored->orders.count; i++)
        if (stored->orders.items[i].pool == pool)
            return stored->orders.items[i].contract;
    return BLANK;
}

static void store_allotments(const struct option *option, struct stored_portfolio *stored)
{
    const struct portfolio *portfolio = &option->portfolio;
    struct index sizes = {0};
    struct key key = {0};
    for (const struct allotment *a = portfolio->allotments;
         a < portfolio->allotments + portfolio->allotment_count; a++) {
        int contract = contract_of(option, a->offer);
        if (contract == BLANK && first_contract_in(stored, a->pool) == BLANK)
            continue;
        key_reset(&key);
        key_add_number(&key, (double)(uintptr_t)a->size);
        size_t size = index_intern(&sizes, &key, stored->sizes.count);
        if (size == stored->sizes.count) {
            LIST_APPEND(&stored->sizes, *a->size);
            stored->sizes.items[size].hardware = NULL;
            stored->sizes.items[size].doubt = NULL;
        }
        struct stored_allotment kept = {(int)size,
                                        contract,
                                        contract == BLANK ? BLANK : contract_of(option, a->fill_in),
                                        portfolio->keeps_to_quotas ? ANSWER_YES : ANSWER_NO,
                                        {a->workload, a->first_month, a->hours, .pool = a->pool,
                                         .duty = a->duty, .fill_duty = a->fill_duty}};
        LIST_APPEND(&stored->allotments, kept);
    }
    key_free(&key);
    index_free(&sizes);
}

struct stored_portfolio stored_portfolio_of(const struct option *option)
{
    const struct portfolio *portfolio = &option->portfolio;
    struct stored_portfolio stored = {0};
    for (const struct supply *supply = portfolio->supplies;
         supply < portfolio->supplies + portfolio->supply_count; supply++) {
        int contract = contract_of(option, supply->offer);
        for (int i = 0; contract != BLANK && i < supply->order_count; i++)
            LIST_APPEND(&stored.orders,
                        ((struct stored_order){contract, supply->pool, supply->orders[i]}));
    }
    store_allotments(option, &stored);
    return stored;
}

void stored_portfolio_free(struct stored_portfolio *stored)
{
    free(stored->orders.items);
    free(stored->sizes.items);
    free(stored->allotments.items);
    *stored = (struct stored_portfolio){0};
}

void stored_portfolio_write(const struct stored_portfolio *stored, struct json_writer *json)
{
    RECORDS_WRITE(json, &order_record, &stored->orders);
    RECORDS_WRITE(json, &size_record, &stored->sizes);
    RECORDS_WRITE(json, &allotment_record, &stored->allotments);
}

bool stored_portfolio_read(const struct records_source *source, struct stored_portfolio *out,
                           struct error *err)
{
    return RECORDS_READ(source, &order_record, &out->orders, err) &&
           RECORDS_READ(source, &size_record, &out->sizes, err) &&
           RECORDS_READ(source, &allotment_record, &out->allotments, err);
}

static bool is_within(double value, double min, double max)
{
    return value >= min && value <= max;
}

static bool is_in_calendar(const struct plan *plan, int first_month, double hours)
{
    return is_within(first_month, 0, MAX_HORIZON_MONTHS) &&
           is_within(hours, 0, plan_hours(plan, first_month, MAX_TERM_MONTHS));
}

static bool is_sound_size(const struct size *size)
{
    return is_within(size->gpus, 0, INT32_MAX) && is_within(size->held_chips, 0, INT32_MAX) &&
           is_within(size->replica_load, 0, INT32_MAX) &&
           is_within(size->prefill_load, 0, INT32_MAX) &&
           (!size->replicas || (size->mig_slices > 0 && size->serving.tp > 0));
}

/* What dispatching takes for granted when it indexes by workload, month and offer. */
static bool fits(const struct stored_portfolio *stored, const struct plan *plan, int offer_count)
{
    bool ok = true;
    for (size_t i = 0; i < stored->orders.count; i++) {
        const struct order *order = &stored->orders.items[i].order;
        ok &= is_within(stored->orders.items[i].contract, 1, offer_count) &&
              is_in_calendar(plan, order->first_month, order->hours) && order->instances > 0 &&
              is_within(order->months_in, 0, order->first_month);
    }
    for (size_t i = 0; i < stored->sizes.count; i++)
        ok &= is_sound_size(&stored->sizes.items[i]);
    for (size_t i = 0; i < stored->allotments.count; i++) {
        const struct stored_allotment *a = &stored->allotments.items[i];
        ok &= is_within(a->allotment.workload, 0, plan->scenario.workload_count - 1) &&
              is_in_calendar(plan, a->allotment.first_month, a->allotment.hours) &&
              is_within(a->size, 0, (double)stored->sizes.count - 1) &&
              (a->contract == BLANK ? first_contract_in(stored, a->allotment.pool) != BLANK
                                    : is_within(a->contract, 1, offer_count)) &&
              (a->fill_in_contract == BLANK || is_within(a->fill_in_contract, 1, offer_count));
    }
    return ok;
}

static void restore_supplies(const struct stored_portfolio *stored,
                             const struct offer *const *offers, struct arena *arena,
                             struct portfolio *out)
{
    struct supply *supplies = arena_zeroed(arena, stored->orders.count, sizeof *supplies);
    struct order *orders = arena_zeroed(arena, stored->orders.count, sizeof *orders);
    for (size_t i = 0; i < stored->orders.count; i++) {
        const struct stored_order *from = &stored->orders.items[i];
        if (!i || from->contract != from[-1].contract)
            supplies[out->supply_count++] =
                (struct supply){offers[from->contract - 1], from->pool, &orders[i]};
        orders[i] = from->order;
        supplies[out->supply_count - 1].order_count++;
    }
    out->supplies = supplies;
}

bool stored_portfolio_restore(const struct stored_portfolio *stored, const struct plan *plan,
                              const struct offer *const *offers, int offer_count,
                              struct arena *arena, struct portfolio *out)
{
    if (!fits(stored, plan, offer_count))
        return false;
    struct size *sizes = arena_copy(arena, stored->sizes.items, stored->sizes.count, sizeof *sizes);
    struct allotment *allotments =
        arena_zeroed(arena, stored->allotments.count, sizeof *allotments);
    *out = (struct portfolio){.allotments = allotments,
                              .allotment_count = (int)stored->allotments.count};
    restore_supplies(stored, offers, arena, out);
    for (size_t i = 0; i < stored->allotments.count; i++) {
        const struct stored_allotment *from = &stored->allotments.items[i];
        struct allotment *a = &allotments[i];
        *a = from->allotment;
        a->size = &sizes[from->size];
        a->offer = from->contract == BLANK ? NULL : offers[from->contract - 1];
        a->fill_in = from->fill_in_contract == BLANK ? NULL : offers[from->fill_in_contract - 1];
        sizes[from->size].hardware =
            (a->offer ? a->offer : offers[first_contract_in(stored, a->pool) - 1])->facts.hardware;
        out->keeps_to_quotas |= from->keeps_to_quotas == ANSWER_YES;
    }
    return true;
}
