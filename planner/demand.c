#include "planner/demand.h"

int64_t demand_hours_thousandths(const struct plan *plan, int first_month, double hours, int month)
{
    if (month < first_month)
        return 0;
    double left = hours - plan_hours(plan, first_month, month - first_month);
    if (left <= 0)
        return 0;
    return (int64_t)greater(1, lesser(left, plan_hours(plan, month, 1)) * THOUSANDTHS + 0.5);
}

static int64_t active_thousandths(const struct plan *plan, const struct assignment *a, int month)
{
    return demand_hours_thousandths(plan, a->first_month, a->hours, month);
}

void demand_load(const struct plan *plan, const struct purchase *purchase, int month,
                 struct load *out)
{
    int64_t last = 0;
    for (int i = 0; i < purchase->assignment_count; i++) {
        out->active_thousandths[i] = active_thousandths(plan, &purchase->assignments[i], month);
        last = out->active_thousandths[i] > last ? out->active_thousandths[i] : last;
    }
    out->count = 0;
    for (int64_t start = 0, end = last; start < last; start = end, end = last) {
        double chips = 0;
        for (int i = 0; i < purchase->assignment_count; i++) {
            int64_t active = out->active_thousandths[i];
            chips += active > start ? purchase->assignments[i].size->held_chips : 0;
            end = active > start && active < end ? active : end;
        }
        out->slices[out->count++] = (struct slice){end - start, chips};
    }
}

int demand_peak_instances(const struct plan *plan, const struct purchase *purchase, int month)
{
    double chips = 0;
    for (int i = 0; i < purchase->assignment_count; i++)
        if (active_thousandths(plan, &purchase->assignments[i], month))
            chips += purchase->assignments[i].size->held_chips;
    return purchase_instances_for(purchase->offer, chips);
}

void demand_usage(const struct plan *plan, const struct purchase *purchase, int month,
                  struct lot lot, struct usage *out)
{
    struct load load;
    demand_load(plan, purchase, month, &load);
    double shares[MOST_WORKLOADS]; /* instance-hours for each chip that runs through slice i */
    int64_t ends[MOST_WORKLOADS];
    for (int i = 0; i < load.count; i++) {
        const struct slice *slice = &load.slices[i];
        int instances = lot_round_up(lot, purchase_instances_for(purchase->offer, slice->chips));
        shares[i] =
            (i ? shares[i - 1] : 0) + (double)slice->hours_thousandths * instances / slice->chips;
        ends[i] = (i ? ends[i - 1] : 0) + slice->hours_thousandths;
    }
    double sum = 0; /* rounding the running sum keeps the parts equal to the whole */
    out->total = 0;
    for (int a = 0; a < purchase->assignment_count; a++) {
        const struct assignment *assignment = &purchase->assignments[a];

        for (int i = 0; i < load.count; i++)
            if (ends[i] == load.active_thousandths[a])
                sum += shares[i] * assignment->size->held_chips * assignment->duty;
        out->by_assignment[a] = (int64_t)(sum + 0.5) - out->total;
        out->total += out->by_assignment[a];
    }
}

int demand_end_month(const struct plan *plan, const struct purchase *purchase)
{
    int end = 0;
    for (int i = 0; i < purchase->assignment_count; i++) {
        const struct assignment *a = &purchase->assignments[i];
        end = int_max(end, plan_end_month(plan, a->first_month, a->hours));
    }
    return end;
}
