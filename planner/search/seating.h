/* Finds seats for gangs. */
#ifndef PLANNER_SEARCH_SEATING_H
#define PLANNER_SEARCH_SEATING_H

#include "planner/search/allocate.h"

struct seats {
    struct seat *items;
    size_t count;
    size_t capacity;
};

/* Every seat that a gang could have on these supplies, or on a shortlisted rental. */
void seats_list(const struct allocator *allocator, const struct supplies *supplies, size_t index,
                struct seats *out);
/* Takes away the seats that the supplies or the scope no longer allow, and gives each gang that has
 * none the cheapest that is left. */
void seats_fill(const struct allocator *allocator, const struct supplies *supplies,
                struct candidate *candidate);

#endif
