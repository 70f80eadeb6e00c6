#include "planner/plan/workload_kind.h"

const char *const workload_kind_names[] = {
#define WORKLOAD_KIND(id, name, ...) #name,
#include "planner/plan/workload_kinds.def"
#undef WORKLOAD_KIND
    NULL};

/* clang-format off */
#define QUESTION(field, words, answer) {field, words, answer}

/* Every column is named here, so a row that lacks one does not compile. */
const struct workload_type workload_types[WORKLOAD_KIND_COUNT] = {
#define WORKLOAD_KIND(id, name, timing, measured_as, load, amount, summary, purpose, q1, q2, q3) \
    {timing, measured_as, load, amount, summary, purpose, {QUESTION q1, QUESTION q2, QUESTION q3}},
#include "planner/plan/workload_kinds.def"
#undef WORKLOAD_KIND
};
/* clang-format on */

struct label workload_kind_noun(enum workload_kind kind)
{
    if (kind_is_work(kind))
        return label_printf("%s workload", workload_kind_names[kind]);
    return label_printf("%s", kind == WORKLOAD_HOLDING ? "holding" : "promise");
}
