#include "planner/catalog/purchase_kind.h"

const char *const purchase_names[] = {
#define PURCHASE_KIND(id, name, ...) name,
#include "planner/catalog/purchase_kinds.def"
#undef PURCHASE_KIND
    NULL};

/* Every column is named here, so a row that lacks one does not compile. */
const struct purchase_type purchase_types[PURCHASE_KIND_COUNT] = {
#define PURCHASE_KIND(id, name, short_name, billing, holds, reason, turn, words, pricing, type,    \
                      category)                                                                    \
    {short_name, billing, holds, reason, turn, words, pricing, type, category},
#include "planner/catalog/purchase_kinds.def"
#undef PURCHASE_KIND
};
