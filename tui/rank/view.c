/* The layout of the Rank view: the recommendation, and under it the plan beside its ranking. */
#include "tui/rank/view.h"

#include <stdlib.h>

#include "report/ranking/headline.h"
#include "report/ranking/owning.h"
#include "tui/breakeven/view.h"

enum { NARROW_FORM = 26, WIDE_FORM = 38, WIDE_SCREEN = 120, MAX_HEADLINE_ROWS = 5 };

struct rank_state *rank_state(struct screen *screen)
{
    if (!screen->rank)
        screen->rank = alloc_zeroed(1, sizeof *screen->rank);
    return screen->rank;
}

void rank_release(struct screen *screen)
{
    struct rank_state *state = rank_state(screen);
    form_free(&state->form);
    listing_free(&state->options);
    listing_free(&state->left_out);
    free(state->listed.items);
    free(state);
}

void rank_switch_pane(struct screen *screen)
{
    screen_open(screen, screen->view == &rank_view ? &options_view : &rank_view);
}

void rank_show_left_out(struct screen *screen)
{
    screen_open(screen, &left_out_view);
}

void rank_weigh_rack(struct screen *screen)
{
    struct buffer answer = {0};
    if (!screen_require_final(screen))
        return;
    struct rack_question rack = owning_a_rack(&screen->result->ranking, &answer);
    if (rack.owning && rack.other)
        breakeven_weigh(screen, rack.owning == screen_option(screen) ? rack.other : rack.owning);
    screen_say(screen, STYLE_PLAIN, "%s", answer.bytes);
    buffer_free(&answer);
}

/* It takes at least two rows, so that an edit seldom shifts what is under it. */
static void draw_headline(const struct screen *screen, struct area *area)
{
    struct lines headline = {0};
    struct area rows = {area->top, area->left, MAX_HEADLINE_ROWS, area->width - 1};
    headline_of(&screen->result->ranking, &headline);
    for (size_t i = 0; i < headline.count; i++)
        paint_paragraph(&rows,
                        screen->ranking_fault.text[0] ? STYLE_ERROR
                        : i                           ? STYLE_PLAIN
                                                      : STYLE_STRONG,
                        " ", screen_unless_ranking(screen, headline.items[i]));
    area_cut_top(area, int_max(2, MAX_HEADLINE_ROWS - rows.height));
    lines_free(&headline);
}

void rank_draw(struct screen *screen, struct area area)
{
    draw_headline(screen, &area);
    plan_form_draw(screen,
                   area_cut_left(&area, area.width < WIDE_SCREEN ? NARROW_FORM : WIDE_FORM));
    area_cut_left(&area, 1);
    if (screen->result->ranking.options.count)
        options_draw(screen, area);
    else if (!screen_is_ranking(screen))
        relaxations_pane_draw(screen, area);
    else if (screen->moves && !screen->prices_are_behind && !screen->ranking_fault.text[0])
        options_draw_stale(screen, area);
}
