/* Builds options. Whatever the lead offer cannot take goes to the best other offer or mix, which is
 * looked for once. Each function is false if there is no such option, and any `why` may be NULL. */
#ifndef PLANNER_ASSEMBLER_H
#define PLANNER_ASSEMBLER_H

#include "planner/buyer.h"
#include "planner/option.h"

/* All that it allocates belongs to the buyer's arena. The stacks are borrowed. */
struct assembler {
    struct buyer buyer;
    const struct stacks *stacks;
    struct remainder *remainders;
};

/* From a stack, only if the best use of it takes more than one offer. */
bool assemble_from(struct assembler *assembler, struct source source, struct option *out,
                   struct refusal *why);
/* Each workload with its own best offer or mix. Those that meet on one machine share it. */
bool assemble_split(struct assembler *assembler, struct option *out);
/* The services that the provider sells by the token, and the best purchase for the other work. */
bool assemble_services(struct assembler *assembler, const char *provider, struct option *out);
/* For a plan with nothing to buy. */
bool assemble_held(struct assembler *assembler, struct option *out, struct refusal *why);

#endif
