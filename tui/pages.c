/* The views that are a page of text to scroll: an explanation, the offers left out, and help. */
#include "report/explanation.h"
#include "report/ranking_text.h"
#include "tui/screen.h"

enum { WIDEST_PAGE = 130 };

static void scroll_page(struct screen *screen, int rows)
{
    screen->page_top = int_max(0, int_min(screen->page_top + rows, INT32_MAX / 4));
}

static int page_width(struct area area)
{
    return int_min(area.width - 2, WIDEST_PAGE);
}

/* Draws the lines and frees them. One that starts in the first column is a heading. */
static void draw_page(struct screen *screen, struct area area, struct lines *lines)
{
    int count = (int)lines->count;
    screen->page_top = int_max(0, int_min(screen->page_top, count - area.height));
    int end = int_min(count, screen->page_top + area.height);
    for (int i = screen->page_top; i < end; i++) {
        const char *line = lines->items[i];
        terminal_put(area.top + i - screen->page_top, 1, area.width - 1,
                     line[0] == ' ' ? STYLE_PLAIN : STYLE_STRONG, line);
    }
    screen_hint(screen,
                label_printf("Lines %d to %d of %d", screen->page_top + 1, end, count).text);
    lines_free(lines);
}

static void draw_explanation(struct screen *screen, struct area area)
{
    const struct option *option = screen_option(screen);
    struct lines lines = {0};
    if (option) {
        struct explanation explanation = explanation_of(&screen->result->plan, option);
        explanation_to_lines(&explanation, page_width(area), &lines);
        table_free(&explanation.table);
    } else {
        lines_add(&lines, "There is no option to explain. x shows why.");
    }
    draw_page(screen, area, &lines);
}

static void draw_left_out(struct screen *screen, struct area area)
{
    const struct ranking *ranking = &screen->result->ranking;
    struct lines lines = {0};
    lines_add(&lines, "%s left out, nearest misses first",
              number_of((double)ranking->rejections.count, "offer").text);
    rejections_to_lines(ranking, SIZE_MAX, page_width(area), &lines);
    draw_page(screen, area, &lines);
}

static void add_keys(const char *title, const struct binding *keys, struct lines *lines)
{
    lines_add(lines, "%s", title);
    for (const struct binding *binding = keys; binding->key; binding++)
        lines_add(lines, "  %-6s %-6s %s", terminal_key_name(binding->key).text,
                  binding->alias ? terminal_key_name(binding->alias).text : "", binding->help);
    lines_add(lines, "%s", "");
}

static void draw_help(struct screen *screen, struct area area)
{
    struct lines lines = {0};
    add_keys(form_view.title, form_view.keys, &lines);
    add_keys(options_view.title, options_view.keys, &lines);
    add_keys("Everywhere", common_keys, &lines);
    lines_add(&lines, "Reading the ranking");
    lines_wrap(&lines, "  ",
               "Options are in order of present value. * marks a quote, + an option with further "
               "purchases, and ! a risk. "
               "Those that need something accepted come last, until you add it to the plan's "
               "Accept field:",
               page_width(area));
    for (int need = 0; need < NEED_COUNT; need++)
        lines_wrap(&lines, label_printf("  %-17s", need_names[need]).text, need_meanings[need],
                   page_width(area));
    draw_page(screen, area, &lines);
}

static const struct binding no_keys[] = {{0}};
const struct view explain_view = {"Explain", draw_explanation, scroll_page, no_keys};
const struct view left_out_view = {"Left out", draw_left_out, scroll_page, no_keys};
const struct view help_view = {"Help", draw_help, scroll_page, no_keys};
