/* The keys of the view that help was asked from, made from its bindings. */
#include "planner/catalog/risk_list.h"
#include "tui/frame.h"
#include "tui/rank/view.h"

enum { WIDEST_HELP = 100 };

static void add_keys(const char *title, const struct binding *keys, int width, struct lines *lines)
{
    if (!keys->key)
        return;
    lines_add(lines, "%s", title);
    for (const struct binding *binding = keys; binding->key; binding++)
        lines_wrap(lines,
                   label_printf("  %-6.8s %-6.8s ", terminal_key_name(binding->key).text,
                                binding->alias ? terminal_key_name(binding->alias).text : "")
                       .text,
                   binding->help, width);
    lines_add(lines, "%s", "");
}

static void add_reading(int width, struct lines *lines)
{
    const struct glyphs *glyphs = terminal_glyphs();
    struct buffer text = {0};
    buffer_printf(
        &text,
        "Options are in order of present value, which the bars show. In trials it is "
        "within %s%s%s%s%s four times in five; the shade ends at the estimate. Wins is the "
        "share of trials in which an option is cheapest. Moved is the change in place "
        "and total since the last edit. * is a quote, + has further purchases, ! is a "
        "risk and %s is marked to compare. Options that need something accepted come "
        "last, until you add it to the plan's Accept field:",
        glyphs->shade, glyphs->shade, glyphs->across, glyphs->across, glyphs->tick, glyphs->chosen);
    lines_add(lines, "Reading the ranking");
    lines_wrap(lines, "  ", text.bytes, width);
    for (int need = 0; need < NEED_COUNT; need++)
        lines_wrap(lines, label_printf("  %-17s", need_names[need]).text, need_meanings[need],
                   width);
    lines_add(lines, "%s", "");
    lines_add(lines, "Risks, which show in full under the list");
    for (int risk = 0; risk < RISK_OTHER; risk++)
        lines_wrap(lines, label_printf("  !%-16s", risk_marks[risk].word).text,
                   risk_marks[risk].meaning, width);
    buffer_free(&text);
}

static void draw_help(struct screen *screen, struct area area)
{
    const struct view *view = screen->behind_help;
    struct lines lines = {0};
    struct lines reading = {0};
    area_cut_left(&area, 1);
    struct area side = area_cut_right(&area, area.width >= WIDE_COLUMNS ? area.width / 2 : 0);
    int width = int_min(area.width - 1, WIDEST_HELP);
    add_keys(view == &options_view ? "In the ranking" : label_printf("In %s", view->title).text,
             view->keys, width, &lines);
    if (view == &rank_view)
        add_keys("In the ranking, after Tab", options_view.keys, width, &lines);
    if (view->listing || view == &rank_view)
        add_keys("In a list", listing_keys, width, &lines);
    if (view->form && view != &rank_view)
        add_keys("In a form", form_keys, width, &lines);
    add_keys("Everywhere, with 1 to 8 for the views", common_keys, width, &lines);
    add_reading(side.width ? side.width - 1 : width, side.width ? &reading : &lines);
    for (size_t i = 0; i < reading.count; i++)
        paint_text(area_cut_top(&side, 1), i ? STYLE_PLAIN : STYLE_STRONG, reading.items[i]);
    lines_free(&reading);
    widget_scroll(screen, area, &lines);
}

static const struct binding no_keys[] = {{0}};
const struct view help_view = {"Help", .draw = draw_help, .keys = no_keys};
