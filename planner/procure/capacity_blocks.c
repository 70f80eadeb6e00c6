/* Demand is covered in layers: a block for the instances that a whole unbroken stretch needs, then
 * shorter ones for what stands above it. A block is never renewed under running work, so a stretch
 * that is too long is cut only where no workload carries on. */
#include "planner/procure/capacity_blocks.h"

#include <math.h>

#include "planner/sizing/load_curve.h"

enum { DAYS_SOLD_SINGLY = 14, USUAL_BLOCK_DAYS = 182 };

/* Instances that are still wanted throughout the first so many hours of something. */
struct layer {
    int instances;
    double hours;
};

static int booked_until(const struct plan *plan, const struct purchase *purchase, int month,
                        double hours)
{
    int booked = 0;
    for (const struct order *o = purchase->orders; o < purchase->orders + purchase->order_count;
         o++)
        if (o->first_month <= month &&
            plan_hours(plan, o->first_month, month - o->first_month) + hours <= o->hours)
            booked += o->instances;
    return booked;
}

static struct layer unbooked_in(const struct plan *plan, const struct purchase *purchase, int month)
{
    struct load load;
    struct layer layer = {0};
    int64_t elapsed = 0;
    demand_load(plan, purchase, month, &load);
    for (int i = 0; i < load.count; i++) {
        elapsed += load.slices[i].hours_thousandths;
        double hours = (double)elapsed / THOUSANDTHS;
        int wanted = purchase_instances_for(purchase->offer, load.slices[i].chips) -
                     booked_until(plan, purchase, month, hours);
        if (wanted > 0)
            layer =
                (struct layer){layer.instances ? int_min(layer.instances, wanted) : wanted, hours};
    }
    return layer;
}

static bool work_carries_into(const struct plan *plan, const struct purchase *purchase, int month)
{
    for (const struct assignment *a = purchase->assignments;
         a < purchase->assignments + purchase->assignment_count; a++)
        if (demand_run_start(plan, a, month) < month && demand_active_thousandths(plan, a, month))
            return true;
    return false;
}

static struct layer stretch_from(const struct plan *plan, const struct purchase *purchase,
                                 int first, double longest_hours)
{
    struct layer whole = unbooked_in(plan, purchase, first);
    struct layer last_cut = {0};
    for (int m = first + 1; whole.instances && whole.hours == plan_hours(plan, first, m - first);
         m++) {
        struct layer next = unbooked_in(plan, purchase, m);
        bool can_cut = !work_carries_into(plan, purchase, m);
        if (!next.instances || (can_cut && whole.hours > longest_hours))
            break;
        last_cut = can_cut ? whole : last_cut;
        whole = (struct layer){int_min(whole.instances, next.instances), whole.hours + next.hours};
    }
    return whole.hours > longest_hours && last_cut.instances ? last_cut : whole;
}

bool blocks_book(const struct plan *plan, struct purchase *purchase,
                 struct order orders[MAX_HORIZON_MONTHS], struct refusal *why)
{
    const struct offer *offer = purchase->offer;
    int longest_days = offer->max_days > 0 ? offer->max_days : USUAL_BLOCK_DAYS;
    for (int m = 0, end = demand_end_month(plan, purchase); m < end;) {
        struct layer layer = stretch_from(plan, purchase, m, longest_days * HOURS_PER_DAY);
        int days = (int)ceil(layer.hours / HOURS_PER_DAY);
        if (days > longest_days)
            return refuse(
                why, REFUSED_BY_TERMS,
                "the work lasts %s days; a capacity block lasts at most %d and is not renewed",
                number_grouped(days, 0).text, longest_days);
        if (purchase->order_count == MAX_HORIZON_MONTHS)
            return refuse(why, REFUSED_BY_TERMS, "the plan would take over %d blocks",
                          MAX_HORIZON_MONTHS);
        days = days > DAYS_SOLD_SINGLY ? int_min(longest_days, divide_up(days, 7) * 7) : days;
        if (layer.instances)
            orders[purchase->order_count++] = (struct order){
                m, lot_round_up(offer_lot(offer), layer.instances), days * HOURS_PER_DAY, 0};
        else
            m++;
    }
    return true;
}
