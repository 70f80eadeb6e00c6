#include "planner/ledger/portfolio.h"

bool workload_is_gang(const struct plan *plan, int workload)
{
    return plan_is_run(plan, workload) || plan_workload(plan, workload)->cluster == ANSWER_YES;
}

int orders_held(const struct plan *plan, const struct order *orders, int count, int month)
{
    int held = 0;
    for (int i = 0; i < count; i++)
        if (month >= orders[i].first_month &&
            plan_hours(plan, orders[i].first_month, month - orders[i].first_month) <
                orders[i].hours)
            held += orders[i].instances;
    return held;
}

const struct supply *portfolio_supply(const struct portfolio *portfolio, const struct offer *offer)
{
    for (int i = 0; i < portfolio->supply_count; i++)
        if (portfolio->supplies[i].offer == offer)
            return &portfolio->supplies[i];
    return NULL;
}

struct portfolio portfolio_copy(const struct portfolio *portfolio, struct arena *arena)
{
    struct portfolio copy = *portfolio;
    struct supply *supplies =
        arena_copy(arena, copy.supplies, (size_t)copy.supply_count, sizeof *supplies);
    for (struct supply *supply = supplies; supply < supplies + copy.supply_count; supply++)
        supply->orders =
            arena_copy(arena, supply->orders, (size_t)supply->order_count, sizeof *supply->orders);
    copy.supplies = supplies;
    copy.allotments =
        arena_copy(arena, copy.allotments, (size_t)copy.allotment_count, sizeof *copy.allotments);
    return copy;
}
