#include "planner/plan/places.h"

#include "planner/catalog/regions.h"

static bool has_a_place(const struct plan *plan, const struct name_list *regions)
{
    for (int p = 0; p < plan->places.count; p++)
        for (int r = 0; r < regions->count; r++)
            if (region_is_within(regions->names[r], plan->places.names[p]))
                return true;
    return false;
}

/* Work with the least choice goes first. A place narrows to any region within it that work names.
 */
void places_find(struct plan *plan)
{
    struct name_list *places = &plan->places;
    for (int choices = 1; choices <= MAX_NAMES; choices++) {
        for (int i = 0; i < plan->scenario.workload_count; i++) {
            const struct name_list *regions =
                &plan_workload(plan, plan->workload_order[i])->regions;
            int place = 0;
            if (regions->count != choices || has_a_place(plan, regions))
                continue;
            while (place < places->count &&
                   !region_is_within(places->names[place], regions->names[0]))
                place++;
            text_copy(places->names[place], SHORT_NAME_BYTES, regions->names[0]);
            places->count += place == places->count;
        }
    }
}

uint32_t places_of_region(const struct plan *plan, const char *region)
{
    uint32_t places = 0;
    for (int p = 0; p < plan->places.count; p++)
        places |= (uint32_t)region_may_match(plan->places.names[p], region) << p;
    return places;
}

bool places_allow(const struct plan *plan, int workload, const char *region)
{
    const struct name_list *regions = &plan_workload(plan, workload)->regions;
    for (int r = 0; r < regions->count; r++)
        if (region_may_match(regions->names[r], region))
            return true;
    return !regions->count;
}
