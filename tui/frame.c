#include "tui/frame.h"

#include "report/describe/describe.h"
#include "tui/breakeven/view.h"
#include "tui/budget/view.h"
#include "tui/chips/view.h"
#include "tui/compare/view.h"
#include "tui/explain/view.h"
#include "tui/plans/view.h"
#include "tui/prices/view.h"
#include "tui/rank/view.h"

enum { MIN_ROWS = 16, MIN_COLUMNS = 72, ROOMY_COLUMNS = 82, MAX_MESSAGE_ROWS = 4, BAR_CELLS = 20 };

const struct view *const tabs[TAB_COUNT] = {&rank_view,      &explain_view, &compare_view,
                                            &breakeven_view, &budget_view,  &prices_view,
                                            &chips_view,     &plans_view};

static void draw_tabs(struct screen *screen, struct area line)
{
    const struct view *root = screen->view;
    while (root->parent)
        root = root->parent;
    int padding = line.width >= ROOMY_COLUMNS;
    for (int i = 0; i < TAB_COUNT; i++) {
        struct label name =
            label_printf("%*s%d %s%*s", padding, "", i + 1, tabs[i]->title, padding, "");
        area_cut_left(&line, !padding);
        struct area tab = area_cut_left(&line, text_width(name.text));
        paint_text(tab, tabs[i] == root ? STYLE_SELECTED : STYLE_PLAIN, name.text);
        screen_add_hotspot(screen, (struct hotspot){tab, .key = '1' + i});
    }
    const char *title = describe_title(&screen->result->plan.scenario);
    const char *packed = line.width < 30 ? " pack" : " packed ";
    paint_text(area_cut_right(&line, screen->app->pack ? text_width(packed) : 1), STYLE_CAUTION,
               screen->app->pack ? packed : "");
    const char *unfinished = line.width < 11 ? " .." : " not final";
    if (!screen->is_final)
        paint_text(area_cut_right(&line, text_width(unfinished)), STYLE_CAUTION, unfinished);
    if (line.width < 30)
        return;
    paint_text(area_cut_right(&line, screen->is_changed ? 10 : 0), STYLE_CAUTION, " (unsaved)");
    paint_text(area_cut_right(&line, text_width(title)), STYLE_FAINT, title);
}

static struct label key_entry(const struct screen *screen, const struct binding *binding)
{
    bool goes_back =
        binding->key == 'q' && screen->view != &rank_view && screen->view != &options_view;
    return label_printf("%s", goes_back ? "Back" : binding->label);
}

static int key_width(const struct screen *screen, const struct binding *binding)
{
    return text_width(terminal_key_name(binding->key).text) +
           text_width(key_entry(screen, binding).text) + 3;
}

static void draw_key(struct screen *screen, struct area spot, const struct binding *binding)
{
    struct label name = terminal_key_name(binding->key);
    screen_add_hotspot(screen, (struct hotspot){spot, .key = binding->key});
    area_cut_left(&spot, 1);
    paint_text(area_cut_left(&spot, text_width(name.text) + 1), STYLE_ACCENT, name.text);
    paint_text(spot, STYLE_PLAIN, key_entry(screen, binding).text);
}

static bool is_pinned(const struct binding *binding)
{
    return binding->key == '?' || binding->key == 'q';
}

static bool is_hidden(const struct view *view, const struct binding *binding)
{
    for (const struct binding *own = view->keys; own->key; own++)
        if (own->key == binding->key)
            return own != binding;
    return false;
}

static void draw_keys(struct screen *screen, struct area *line, const struct binding *keys)
{
    for (const struct binding *b = keys; b->key; b++)
        if (b->label && !is_pinned(b) && !is_hidden(screen->view, b) &&
            key_width(screen, b) <= line->width)
            draw_key(screen, area_cut_left(line, key_width(screen, b)), b);
}

/* Help and the way out are always there; the others are as far as there is room. */
static void draw_key_bar(struct screen *screen, struct area line)
{
    for (const struct binding *binding = common_keys; binding->key; binding++)
        if (is_pinned(binding))
            draw_key(screen, area_cut_right(&line, key_width(screen, binding)), binding);
    draw_keys(screen, &line, screen->view->keys);
    if (screen_listing(screen))
        draw_keys(screen, &line, listing_keys);
    if (screen_form(screen))
        draw_keys(screen, &line, form_keys);
    draw_keys(screen, &line, common_keys);
}

static void draw_progress(const struct screen_job *job, struct area line)
{
    const char *step = job->step;
    const char *way_out = job->is_cancelled ? "Cancelling" : "Esc Cancel";
    double done = (double)job->done_bytes;
    double all = (double)job->all_bytes;
    struct area end = area_cut_right(&line, BAR_CELLS + 26);
    paint_text(line, STYLE_STRONG,
               label_printf(" %.60s %.30s", job->title.text, step ? step : "").text);
    paint_bar(area_cut_left(&end, BAR_CELLS), STYLE_ACCENT, all > 0 ? done / all : 0);
    struct label amount = all > 0 ? label_printf("%.0f%%", 100 * double_min(1, done / all))
                                  : label_printf("%.0f MB", done / 1e6);
    paint_text(
        end, STYLE_PLAIN,
        label_printf(" %8.20s  %s", done > 0 ? amount.text : "", job->type->is_firm ? "" : way_out)
            .text);
}

/* A long message grows upwards, over the view. */
static void draw_message(const struct screen *screen, struct area *above)
{
    bool has_message = screen->message.text[0];
    if (jobs_on_show(screen) && !has_message && !screen->prompt.accept) {
        draw_progress(jobs_on_show(screen), area_cut_bottom(above, 1));
        return;
    }
    const char *text = has_message ? screen->message.text : screen->hint.text;
    struct lines lines = {0};
    lines_wrap(&lines, " ", text, above->width);
    int max = has_message || screen->prompt.accept ? MAX_MESSAGE_ROWS : 1;
    struct area area = area_cut_bottom(above, int_min(int_max(1, (int)lines.count), max));
    paint_paragraph(&area, has_message ? screen->message_style : STYLE_FAINT, " ", text);
    lines_free(&lines);
}

static void draw_all(struct screen *screen, struct area all)
{
    struct area bar = area_cut_bottom(&all, 1);
    screen_hint(screen, "");
    draw_tabs(screen, area_cut_top(&all, 1));
    screen->view->draw(screen, (struct area){all.top, all.left, all.height - 1, all.width});
    draw_message(screen, &all);
    if (screen->prompt.accept) {
        screen->hotspots.count = 0;
        picker_draw(screen, all);
        prompt_draw(screen, bar);
    } else {
        draw_key_bar(screen, bar);
    }
}

void frame_draw(struct screen *screen)
{
    struct area all = terminal_area();
    screen->hotspots.count = 0;
    terminal_begin_frame();
    if (all.height < MIN_ROWS || all.width < MIN_COLUMNS) {
        terminal_append(0, 0, STYLE_PLAIN, "The window is too small.");
        terminal_append(1, 0, STYLE_PLAIN,
                        label_printf("It needs %d by %d.", MIN_COLUMNS, MIN_ROWS).text);
    } else {
        draw_all(screen, all);
    }
}

void frame_move(struct screen *screen, int rows)
{
    const struct view *view = screen->view;
    if (view->move)
        view->move(screen, rows);
    else if (screen_form(screen))
        form_move(screen_form(screen), rows);
    else if (screen_listing(screen))
        listing_move(screen_listing(screen), rows);
    else
        screen->scroll_top = int_max(0, int_min(screen->scroll_top + rows, INT32_MAX / 4));
}
