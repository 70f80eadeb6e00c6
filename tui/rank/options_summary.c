/* What stands under the ranking: the chosen option's risks, the best of each kind, and the case for
 * the first. */
#include "app/warnings.h"
#include "report/describe/describe.h"
#include "report/ranking/asks.h"
#include "report/ranking/recommendation.h"
#include "tui/rank/view.h"

enum { ROOMY_ROWS = 28, TWO_COLUMNS = 110, BRIEF_ROWS = 5, CASE_ROWS = 10, USUAL_KINDS_ROWS = 11 };

static void describe_kinds(const struct ranking *ranking, int width, struct lines *out)
{
    struct kind_best best[KIND_COUNT];
    struct buffer line = {0};
    ranking_best_by_kind(ranking, best);
    buffer_printf(&line, "Best:");
    for (int kind = 0; kind < KIND_COUNT; kind++) {
        if (!best[kind].option)
            continue;
        struct label entry =
            label_printf("%s %s", best[kind].short_name,
                         money_cents_compact(best[kind].option->totals.total_cents).text);
        if (text_width(line.bytes) + 1 + text_width(entry.text) > width) {
            lines_add(out, "%s", line.bytes);
            line.length = 0;
        }
        buffer_printf(&line, " %s", entry.text);
    }
    lines_add(out, "%s", line.bytes);
    buffer_free(&line);
}

static void draw_reasons(const struct screen *screen, struct area *area)
{
    struct lines sentences = {0};
    const struct ranking *ranking = &screen->result->ranking;
    recommendation_reasons(ranking, &sentences);
    if (ranking->asks.option != ranking->options.items)
        asks_to_sentences(ranking, &sentences);
    for (size_t i = 0; i < sentences.count; i++)
        paint_paragraph(area, STYLE_PLAIN, "- ", sentences.items[i]);
    lines_free(&sentences);
}

static void draw_asks(const struct ranking *ranking, struct area *area)
{
    struct lines sentences = {0};
    asks_to_sentences(ranking, &sentences);
    for (size_t i = 0; i < sentences.count; i++)
        paint_paragraph(area, STYLE_PLAIN, "- ", sentences.items[i]);
    lines_free(&sentences);
}

static void draw_choice(struct screen *screen, struct area area, bool in_brief)
{
    const struct plan *plan = &screen->result->plan;
    const struct option *option = options_cursor(screen);
    const struct offer *offer = option->lead;
    struct lines warnings = {0};
    struct buffer text = {0};
    warnings_of_option(screen->result, option, &warnings);
    paint_heading(&area, label_printf("#%d %.40s, priced %.10s", option->rank, offer->instance,
                                      date_label(offer->as_of).text)
                             .text);
    describe_option(plan, option, &text);
    buffer_printf(&text, ".");
    if (!in_brief || (option->rank > 1 && !option->needs && !warnings.count))
        paint_paragraph(&area, STYLE_PLAIN, "", text.bytes);
    if (option == screen->result->ranking.asks.option)
        draw_asks(&screen->result->ranking, &area);
    for (int need = 0; need < NEED_COUNT; need++)
        if (option->needs & 1U << need)
            paint_paragraph(&area, STYLE_CAUTION, label_printf("%s: ", need_names[need]).text,
                            need_meanings[need]);
    for (size_t i = 0; i < warnings.count; i++)
        paint_paragraph(&area, STYLE_PLAIN, "! ", warnings.items[i]);
    if (in_brief && option->rank == 1 && area.height >= 2)
        draw_reasons(screen, &area);
    buffer_free(&text);
    lines_free(&warnings);
}

static void draw_case(const struct screen *screen, struct area area)
{
    paint_heading(&area, "Why the first, and what would change it");
    draw_reasons(screen, &area);
    if (!screen->is_final)
        paint_text(area, STYLE_FAINT, "  Still searching..");
}

static void draw_kinds(const struct screen *screen, struct area *area, bool in_brief)
{
    struct lines lines = {0};
    (in_brief ? describe_kinds : kinds_to_lines)(&screen->result->ranking,
                                                 in_brief ? area->width : INT16_MAX, &lines);
    struct area rows =
        area_cut_bottom(area, int_min((int)lines.count, in_brief ? 2 : area->height));
    if (!in_brief)
        paint_heading(&rows, "Best of each kind");
    for (size_t i = !in_brief; i < lines.count; i++)
        paint_text(area_cut_top(&rows, 1), in_brief ? STYLE_FAINT : STYLE_PLAIN, lines.items[i]);
    lines_free(&lines);
}

int summary_rows(struct area pane)
{
    return pane.height < ROOMY_ROWS ? int_min(BRIEF_ROWS + 1, pane.height / 3)
                                    : pane.height * 2 / 5;
}

void summary_draw(struct screen *screen, struct area area)
{
    bool is_roomy = area.height > 2 * BRIEF_ROWS;
    bool has_columns = is_roomy && area.width >= TWO_COLUMNS;
    if (has_columns) {
        struct area right = area_cut_right(&area, area.width / 2 - 1);
        area_cut_right(&area, 3);
        struct area below =
            area_cut_bottom(&right, area.height >= USUAL_KINDS_ROWS + CASE_ROWS
                                        ? int_min(KIND_COUNT + 1, area.height - CASE_ROWS)
                                        : 2);
        draw_case(screen, right);
        draw_kinds(screen, &below, below.height == 2);
    } else if (is_roomy) {
        draw_kinds(screen, &area, true);
    }
    if (is_roomy && !has_columns)
        draw_case(screen, area_cut_bottom(&area, area.height / 2));
    draw_choice(screen, area, !is_roomy);
}
