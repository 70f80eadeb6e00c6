#include "planner/canvass.h"

#include <stdlib.h>
#include <string.h>

#include "base/thread.h"

enum { MOST_THREADS = 8 };

struct mixed {
    const struct stack *stack;
    struct option option;
};

/* One of `count` equal runs of the offers, and of the stacks. */
struct share {
    struct thread thread;
    size_t index;
    size_t count;
    struct ranking *found;
    struct assembler *assembler;
    int64_t *pure_cents; /* each offer's present value; a share writes only its own */
    LIST_OF(mixed) mixes;
    struct ranking own_found; /* all shares but the first use these two */
    struct assembler own_assembler;
};

void canvass_reject(struct ranking *ranking, const struct offer *offer, const struct refusal *why)
{
    struct rejection rejection = {offer, why->kind,
                                  arena_text(&ranking->arena, why->reason, strlen(why->reason)),
                                  why->excess};
    LIST_APPEND(&ranking->rejections, rejection);
}

static void try_offers(struct share *share)
{
    const struct catalog *catalog = share->found->plan->catalog;
    size_t end = catalog->offers.count * (share->index + 1) / share->count;
    for (size_t i = catalog->offers.count * share->index / share->count; i < end; i++) {
        const struct offer *offer = catalog_offer_in_turn(catalog, i);
        struct option option;
        struct refusal why;
        bool ok = assemble_from(share->assembler, (struct source){offer, NULL}, &option, &why);
        share->pure_cents[i] = ok ? option.totals.present_value_cents : INT64_MAX;
        if (ok)
            LIST_APPEND(&share->found->options, option);
        else
            canvass_reject(share->found, offer, &why);
    }
}

static void try_stacks(struct share *share)
{
    const struct stacks *stacks = share->assembler->stacks;
    size_t end = stacks->count * (share->index + 1) / share->count;
    for (size_t i = stacks->count * share->index / share->count; i < end; i++) {
        struct mixed mix = {&stacks->items[i]};
        if (assemble_from(share->assembler, (struct source){mix.stack->offers[0], mix.stack},
                          &mix.option, NULL))
            LIST_APPEND(&share->mixes, mix);
    }
}

static void try_share(struct thread *thread)
{
    try_offers((struct share *)thread);
    try_stacks((struct share *)thread);
}

static void start_helper(struct share *share)
{
    const struct plan *plan = share->found->plan;
    share->own_found.plan = plan;
    share->own_assembler =
        (struct assembler){buyer_new(plan, &share->own_found.arena), share->assembler->stacks};
    share->found = &share->own_found;
    share->assembler = &share->own_assembler;
    thread_start(&share->thread);
}

static void finish_helper(struct share *share, struct ranking *ranking)
{
    struct ranking *found = share->found;
    thread_join(&share->thread);
    for (size_t i = 0; i < found->options.count; i++)
        LIST_APPEND(&ranking->options, found->options.items[i]);
    for (size_t i = 0; i < found->rejections.count; i++)
        LIST_APPEND(&ranking->rejections, found->rejections.items[i]);
    arena_adopt(&ranking->arena, &found->arena);
    free(found->options.items);
    free(found->rejections.items);
}

/* A mix is listed if it beats each of its offers alone. An owned base need only beat owning it all.
 */
static bool earns_its_place(const struct mixed *mix, const struct offer *offers,
                            const int64_t *pure_cents)
{
    const struct stack *stack = mix->stack;
    int64_t cents = mix->option.totals.present_value_cents;
    bool wins = !stack->peak || mix->option.strategy == STRATEGY_OWNED_BASE ||
                cents < pure_cents[stack->peak - offers];
    for (int i = 0; i < stack->count; i++)
        wins &= cents < pure_cents[stack->offers[i] - offers];
    return wins;
}

void canvass(struct ranking *ranking, struct assembler *assembler)
{
    const struct catalog *catalog = ranking->plan->catalog;
    int worth = int_min(MOST_THREADS, (int)(catalog->offers.count / OFFERS_PER_THREAD));
    size_t count = (size_t)int_max(1, int_min(worth, ranking->plan->most_threads));
    int64_t *pure_cents = alloc_zeroed(catalog->offers.count, sizeof *pure_cents);
    struct share shares[MOST_THREADS];
    for (size_t i = 0; i < count; i++)
        shares[i] = (struct share){{try_share}, i, count, ranking, assembler, pure_cents};
    for (size_t i = 1; i < count; i++)
        start_helper(&shares[i]);
    try_share(&shares[0].thread);
    for (size_t i = 1; i < count; i++)
        finish_helper(&shares[i], ranking);
    for (struct share *share = shares; share < shares + count; share++) {
        for (size_t i = 0; i < share->mixes.count; i++)
            if (earns_its_place(&share->mixes.items[i], catalog->offers.items, pure_cents))
                LIST_APPEND(&ranking->options, share->mixes.items[i].option);
        free(share->mixes.items);
    }
    free(pure_cents);
}
