/* The Break-even view's layout and keys. */
#include "tui/breakeven/view.h"

#include <math.h>
#include <stdlib.h>

#include "report/describe/describe.h"
#include "report/ranking/breakeven.h"
#include "tui/widgets/option_picker.h"

enum { ROOMY_ROWS = 46, PAGES_IN_SIGHT = 3, PAIR_ROWS = 2 };

static const struct page {
    const char *name;
    const char *title;
    size_t min_options;
    void (*draw)(struct screen *screen, struct area area);
    const char *hint;
} pages[BREAKEVEN_PAGE_COUNT] = {
    {"Cash", "Cash paid so far, and the price to win", 2, breakeven_draw_cash,
     "o and a pick the two options, and x swaps them."},
    {"Use", "Cost against utilisation", 2, breakeven_draw_use,
     "Commitments stay as planned; what is paid by the hour follows the use."},
    {"Horizons", "The winner at each horizon", 2, breakeven_draw_horizons,
     "Present values, with each horizon planned afresh."},
    {"Sensitivity", "Which inputs matter", 1, breakeven_draw_sensitivity,
     "Each is halved and doubled, and planned afresh. Enter sweeps one."},
    {"Days", "A training run's cost against its days", 0, breakeven_draw_days,
     "It ends at the budget, or at ten times the cheapest. n takes the next run."},
    {"Sweep", "The winner at each value of a field", 0, breakeven_draw_sweep,
     "Each row is planned afresh. s picks a field, and Enter changes the range."},
    {"Cases", "If demand is lower or higher", 1, breakeven_draw_cases,
     "Regret is the present value over the best that hindsight finds."},
    {"Savings", "What could be cut, and what that gives up", 0, breakeven_draw_savings,
     "Each is planned afresh. Enter makes the change, and t sets a target."},
    {"Wait", "Signing now against later", 1, breakeven_draw_wait,
     "Each wait is planned afresh, with everything rented until then."},
};

struct breakeven_state *breakeven_state(struct screen *screen)
{
    if (!screen->breakeven)
        screen->breakeven = alloc_zeroed(1, sizeof *screen->breakeven);
    return screen->breakeven;
}

const struct option *breakeven_against(struct screen *screen)
{
    const struct breakeven_state *state = breakeven_state(screen);
    const struct ranking *ranking = &screen->result->ranking;
    const struct option *chosen = screen_option(screen);
    const struct option *found = NULL;
    for (size_t i = 0; state->against && i < ranking->options.count; i++) {
        const struct option *option = &ranking->options.items[i];
        if (option != chosen && (!found || option->rank == state->against_rank) &&
            option_identity(option) == state->against)
            found = option;
    }
    return found || !chosen ? found : breakeven_rival(ranking, chosen);
}

const struct table *breakeven_ask(struct screen *screen, struct query query, struct area area)
{
    const struct query_answer *found = query_ask(screen, query);
    if (!found)
        paint_text(area, STYLE_FAINT, "Planning each case afresh..");
    else if (found->err.cause[0])
        paint_paragraph(&area, STYLE_ERROR, "", found->err.cause);
    return found && !found->err.cause[0] ? &found->table : NULL;
}

struct label breakeven_usd(double usd)
{
    return isnan(usd) ? label_printf("none") : money_cents_compact(llround(usd * 100));
}

/* A line for each, with its sign in the charts. */
static void draw_pair(struct screen *screen, struct area area)
{
    const struct option *pair[] = {screen_option(screen), breakeven_against(screen)};
    for (int side = 0; side < 2; side++) {
        const struct option *option = pair[side];
        struct area line = area_cut_top(&area, 1);
        struct buffer text = {0};
        struct label worth = label_printf(
            " %.12s present value", money_cents_compact(option->totals.present_value_cents).text);
        screen_add_hotspot(screen, (struct hotspot){line, .key = side ? 'a' : 'o'});
        paint_text(area_cut_left(&line, 2), (enum style)(STYLE_SERIES + side),
                   terminal_glyphs()->markers[side]);
        paint_text(area_cut_right(&line, text_width(worth.text)), STYLE_PLAIN, worth.text);
        if (line.width >= WIDE_COLUMNS)
            describe_option(&screen->result->plan, option, &text);
        else
            buffer_printf(&text, "%s", describe_product(option).text);
        if (option->needs)
            buffer_printf(&text, "; needs %s", describe_needs(option->needs).text);
        struct label lead = label_printf("Option %d: ", option->rank);
        paint_text(area_cut_left(&line, text_width(lead.text)), STYLE_STRONG, lead.text);
        paint_text(line, STYLE_PLAIN, buffer_text(&text));
        buffer_free(&text);
    }
}

static void draw_page(struct screen *screen, struct area area, int index)
{
    size_t count = screen->result->ranking.options.count;
    if (count >= pages[index].min_options)
        pages[index].draw(screen, area);
    else if (count)
        paint_paragraph(&area, STYLE_CAUTION, "",
                        "The plan has only one option, so there is nothing to set it against.");
    else
        option_draw_none(screen, area);
}

/* The pages come in threes. The current one takes the keys. */
static void draw_three(struct screen *screen, struct area area)
{
    int *current = &breakeven_state(screen)->page;
    int first = *current / PAGES_IN_SIGHT * PAGES_IN_SIGHT;
    struct area areas[PAGES_IN_SIGHT];
    areas[0] =
        first ? area_cut_top(&area, area.height * 2 / 5) : area_cut_left(&area, area.width / 2 - 2);
    area_cut_left(&area, first ? 0 : 3);
    areas[1] =
        first ? area_cut_left(&area, area.width / 2 - 2) : area_cut_top(&area, area.height / 2);
    area_cut_left(&area, first ? 3 : 0);
    area_cut_top(&area, !first);
    areas[2] = area;
    for (int i = 0; i < PAGES_IN_SIGHT; i++) {
        screen_add_hotspot(screen,
                           (struct hotspot){areas[i], .target = current, .value = first + i});
        paint_heading(
            &areas[i],
            label_printf(first + i == *current ? "[%s]" : "%s", pages[first + i].title).text);
        draw_page(screen, areas[i], first + i);
    }
}

static void draw(struct screen *screen, struct area area)
{
    int *page = &breakeven_state(screen)->page;
    bool is_roomy = area.width >= WIDE_COLUMNS && terminal_area().height >= ROOMY_ROWS;
    const char *names[BREAKEVEN_PAGE_COUNT];
    for (int i = 0; i < BREAKEVEN_PAGE_COUNT; i++)
        names[i] = pages[i].name;
    area_cut_left(&area, 1);
    area_cut_right(&area, 1);
    widget_pages(screen, &area, names, BREAKEVEN_PAGE_COUNT, page);
    screen_hint(screen, pages[*page].hint);
    if (pages[*page].min_options == 2 && breakeven_against(screen))
        draw_pair(screen, area_cut_top(&area, PAIR_ROWS + is_roomy));
    if (is_roomy)
        draw_three(screen, area);
    else
        draw_page(screen, area, *page);
}

static void move(struct screen *screen, int rows)
{
    struct breakeven_state *state = breakeven_state(screen);
    int *cursor = &state->positions[state->page].cursor;
    *cursor = int_max(0, int_min(*cursor + rows, INT32_MAX / 4));
}

static void turn(struct screen *screen, int by)
{
    page_turn(&breakeven_state(screen)->page, by, BREAKEVEN_PAGE_COUNT);
}

static void set_pair(struct screen *screen, const struct option *option,
                     const struct option *against)
{
    struct breakeven_state *state = breakeven_state(screen);
    screen_choose(screen, option->rank);
    state->against = option_identity(against);
    state->against_rank = against->rank;
    if (pages[state->page].min_options < 2)
        state->page = BREAKEVEN_CASH;
}

void breakeven_weigh(struct screen *screen, const struct option *against)
{
    set_pair(screen, screen_option(screen), against);
    breakeven_state(screen)->page = BREAKEVEN_CASH;
    screen_open(screen, &breakeven_view);
}

/* Picking the one on the other side swaps the two. */
static bool take_side(struct screen *screen, const char *text, int side)
{
    const struct option *picked = option_picked(screen, text);
    const struct option *pair[] = {screen_option(screen), breakeven_against(screen)};
    if (!picked || !pair[1])
        return picked != NULL;
    if (picked == pair[!side])
        pair[!side] = pair[side];
    pair[side] = picked;
    set_pair(screen, pair[0], pair[1]);
    return true;
}

static bool take_option(struct screen *screen, const char *text)
{
    return take_side(screen, text, 0);
}

static bool take_against(struct screen *screen, const char *text)
{
    return take_side(screen, text, 1);
}

static void pick_option(struct screen *screen)
{
    option_picker_ask(screen, "Weigh which option?", NULL, take_option);
}

static void pick_against(struct screen *screen)
{
    option_picker_ask(screen, "Against which option?", NULL, take_against);
}

static void swap(struct screen *screen)
{
    const struct option *against = breakeven_against(screen);
    if (against)
        set_pair(screen, against, screen_option(screen));
}

static void next_run(struct screen *screen)
{
    struct breakeven_state *state = breakeven_state(screen);
    state->run += state->page == BREAKEVEN_DAYS;
    state->page = BREAKEVEN_DAYS;
}

static void act(struct screen *screen)
{
    static void (*const actions[BREAKEVEN_PAGE_COUNT])(struct screen *) = {
        pick_against,    pick_against,     pick_against,  sensitivity_sweep, next_run,
        sweep_ask_range, screen_next_page, savings_apply, screen_next_page};
    actions[breakeven_state(screen)->page](screen);
}

static void release(struct screen *screen)
{
    free(screen->breakeven);
}

static const struct binding keys[] = {
    {KEYS_TAB, KEYS_RIGHT, "Page", "The next page", screen_next_page},
    {KEYS_BACK_TAB, KEYS_LEFT, NULL, "The page before", screen_previous_page},
    {'l', 0, NULL, "The next page", screen_next_page},
    {'h', 0, NULL, "The page before", screen_previous_page},
    {'o', 0, "Option", "Pick the option to weigh", pick_option},
    {'a', 0, "Against", "Pick the option to set it against", pick_against},
    {'x', 0, "Swap", "Swap the two", swap},
    {'s', 0, "Sweep", "Pick a field, and see the winner over a range of it", sweep_ask_field},
    {'n', 0, NULL, "Cost against days for the next training run", next_run},
    {KEYS_ENTER, 0, NULL, "Sweep the input or make the saving under the cursor", act},
    {'t', 0, NULL, "Set a share of the total to save", savings_ask_target},
    {0},
};
const struct view breakeven_view = {"Break-even", .draw = draw,       .keys = keys,
                                    .move = move, .release = release, .turn = turn};
