#include "tui/shell/rank_changes.h"

#include <math.h>
#include <stdlib.h>

#include "report/describe/describe.h"

struct old_place {
    int rank;
    int64_t total_cents;
};

struct rank_changes {
    LIST_OF(old_place) options;
    struct index places; /* by identity */
    struct label winner;
    int other_holders;
};

static void key_option(const struct option *option, struct key *key)
{
    key_reset(key);
    key_add_number(key, (double)option_identity(option));
}

struct rank_changes *rank_changes_note(const struct ranking *ranking)
{
    struct rank_changes *moves = alloc_zeroed(1, sizeof *moves);
    struct key key = {0};
    for (size_t i = 0; i < ranking->options.count; i++) {
        const struct option *option = &ranking->options.items[i];
        key_option(option, &key);
        index_intern(&moves->places, &key, i);
        LIST_APPEND(&moves->options,
                    ((struct old_place){option->rank, option->totals.total_cents}));
    }
    if (ranking->options.count)
        moves->winner = describe_product(ranking->options.items);
    key_free(&key);
    return moves;
}

struct rank_changes *rank_changes_hold(struct rank_changes *moves)
{
    if (moves)
        moves->other_holders++;
    return moves;
}

void rank_changes_free(struct rank_changes *moves)
{
    if (!moves || moves->other_holders-- > 0)
        return;
    free(moves->options.items);
    index_free(&moves->places);
    free(moves);
}

static const struct old_place *old_place_of(const struct rank_changes *moves,
                                            const struct option *option)
{
    struct key key = {0};
    key_option(option, &key);
    size_t place = index_find(&moves->places, &key);
    key_free(&key);
    return place == INDEX_ABSENT ? NULL : &moves->options.items[place];
}

static struct label change_of(int64_t before_cents, int64_t after_cents)
{
    if (before_cents <= 0 || after_cents == before_cents)
        return (struct label){""};
    double ratio = (double)after_cents / (double)before_cents;
    if (ratio >= 10)
        return label_printf("x%.0f", ratio);
    return label_printf("%+.*f%%", fabs(ratio - 1) < 0.01, 100 * (ratio - 1));
}

struct label rank_changes_of(const struct rank_changes *moves, const struct option *option,
                             bool in_brief)
{
    const struct old_place *was = moves ? old_place_of(moves, option) : NULL;
    if (!was)
        return label_printf("%s", moves && moves->options.count ? "new" : "");
    struct label change = change_of(was->total_cents, option->totals.total_cents);
    if (was->rank == option->rank)
        return change;
    const struct glyphs *glyphs = terminal_glyphs();
    if (in_brief)
        change.text[0] = '\0';
    return label_printf("%s%d%s%.20s", option->rank < was->rank ? glyphs->rising : glyphs->falling,
                        abs(was->rank - option->rank), change.text[0] ? " " : "", change.text);
}

void rank_changes_say(struct screen *screen)
{
    const struct rank_changes *moves = screen->moves;
    const struct ranking *ranking = &screen->result->ranking;
    struct error_text said = screen->message;
    bool is_warning = said.text[0] && (screen->message_style == STYLE_CAUTION ||
                                       screen->message_style == STYLE_ERROR);
    if (is_warning || !moves || !ranking->options.count || !moves->options.count)
        return;
    const struct option *best = ranking->options.items;
    const struct old_place *was = old_place_of(moves, best);
    int64_t before = moves->options.items->total_cents;
    int64_t after = best->totals.total_cents;
    struct label money = label_printf("cost");
    if (after != before)
        money = label_printf("%.12s to %.12s (%.12s)", money_cents_compact(before).text,
                             money_cents_compact(after).text,
                             before > 0 ? change_of(before, after).text : "from nothing");
    const char *gap = !said.text[0] || text_ends_with(said.text, " ") ? "" : " ";
    if (was && was->rank == 1)
        screen_say(screen, said.text[0] ? screen->message_style : STYLE_PLAIN,
                   "%s%sSame winner%s %s.", said.text, gap, after == before ? " and" : ":",
                   money.text);
    else
        screen_say(screen, STYLE_GOOD, "%s%sNew winner, was %s: %s%s.", said.text, gap,
                   moves->winner.text, after == before ? "the same " : "", money.text);
}
