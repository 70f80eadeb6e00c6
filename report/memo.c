/* The approval memo: what it says, in whichever markup. */
#include "base/file.h"
#include "report/memo_tables.h"

struct memo {
    const struct papers *papers;
    const struct markup *markup;
    struct buffer out;
    struct arena arena;
};

static void say(struct memo *memo, enum text_role role, const char *text)
{
    memo->markup->text(&memo->out, role, text);
}

static void say_words(struct memo *memo, enum text_role role,
                      void (*word)(const struct book *book, struct buffer *out))
{
    struct buffer text = {0};
    word(memo->papers->book, &text);
    say(memo, role, buffer_finish(&text, &memo->arena));
}

/* Frees the table. `noun` is what a row is. */
static void show(struct memo *memo, struct excerpt excerpt, const char *noun)
{
    if (table_rows(&excerpt.table))
        memo->markup->table(&memo->out, &excerpt.table, excerpt.marked_row);
    if (excerpt.left_out)
        say(memo, TEXT_NOTE,
            arena_printf(
                &memo->arena, "The workbook lists %s.",
                number_of((double)excerpt.left_out, label_printf("more %s", noun).text).text));
    table_free(&excerpt.table);
}

/* As one paragraph, which is empty if there are none. */
static const char *notes_on(struct memo *memo, enum topic topic)
{
    struct lines notes = {0};
    struct buffer text = {0};
    papers_notes(memo->papers, topic, &notes);
    for (size_t i = 0; i < notes.count; i++)
        buffer_join(&text, " ", notes.items[i]);
    lines_free(&notes);
    return buffer_finish(&text, &memo->arena);
}

static void write_request(struct memo *memo)
{
    const struct book *book = memo->papers->book;
    const char *title = arena_printf(&memo->arena, "Approval request: %s", book->head.title);
    struct table figures = memo_figures(book);
    memo->markup->begin(&memo->out, title);
    say(memo, TEXT_TITLE, title);
    say_words(memo, TEXT_NOTE, papers_word_origin);
    say_words(memo, TEXT_LEAD, papers_word_request);
    memo->markup->figures(&memo->out, &figures);
    table_free(&figures);
    say_words(memo, TEXT_PLAIN, papers_word_amount);
    show(memo, memo_workloads(memo->papers->dossier), "workload");
}

static void write_recommendation(struct memo *memo)
{
    const char *reasons = notes_on(memo, TOPIC_REASON);
    say(memo, TEXT_HEADING, "Recommendation");
    say(memo, memo->papers->book->head.rank == 1 ? TEXT_PLAIN : TEXT_WARNING,
        notes_on(memo, TOPIC_STANDING));
    if (reasons[0])
        say(memo, TEXT_PLAIN, reasons);
    if (memo->papers->dossier->options.count < 2)
        return;
    say(memo, TEXT_HEADING, "Alternatives");
    show(memo, memo_options(memo->papers), "option");
    say(memo, TEXT_NOTE,
        "Each carries the whole plan. Totals and present values are in US dollars, after any "
        "resale and before tax and contingency.");
}

static void write_break_even(struct memo *memo)
{
    const struct dossier *dossier = memo->papers->dossier;
    const char *notes = notes_on(memo, TOPIC_BREAK_EVEN);
    struct graph graph = {{"Cumulative cost (USD, before tax and contingency)"},
                          true,
                          month_of(memo->papers->book->head.start)};
    for (size_t i = 0; i < dossier->points.count && graph.series < MOST_GRAPH_SERIES;
         i += (size_t)graph.months) {
        int months;
        const struct dossier_point *points =
            dossier_curve(dossier, dossier->points.items[i].rank, &months);
        graph.months = graph.series ? graph.months : months;
        int64_t *cents = arena_zeroed(&memo->arena, (size_t)graph.months, sizeof *cents);
        for (int m = 0; m < graph.months; m++)
            cents[m] = points[int_min(m, months - 1)].cumulative_cents;
        graph.names[graph.series] =
            label_printf("Option %d%s", points->rank, graph.series ? "" : " (requested)");
        graph.cents[graph.series++] = cents;
    }
    say(memo, TEXT_HEADING, "Break-even");
    say(memo, TEXT_PLAIN, notes[0] ? notes : "There is no other option to set it against.");
    if (graph.series)
        memo->markup->graph(&memo->out, &graph);
}

static void write_schedule(struct memo *memo)
{
    const struct book *book = memo->papers->book;
    struct budget months = budget_statement(book, BY_MONTH);
    struct graph graph = {label_printf("Monthly spend (%.8s)", book->head.currency), false,
                          month_of(book->head.start), months.periods};
    enum figure figures[FIGURE_COUNT];
    graph.series = papers_parts_of_cash(&months, figures);
    for (int s = 0; s < graph.series; s++) {
        graph.names[s] = label_printf("%s", figure_traits[figures[s]].title);
        graph.cents[s] = months.lines.items[figures[s]].cents;
    }
    say(memo, TEXT_HEADING, "Cash schedule");
    memo->markup->graph(&memo->out, &graph);
    budget_free(&months);
    show(memo, memo_schedule(memo->papers), "period");
    say(memo, TEXT_HEADING, "What to sign");
    if (book->orders.count)
        show(memo, memo_orders(book), "order");
    else
        say(memo, TEXT_PLAIN, "Nothing: this option commits to no term, and buys no hardware.");
}

/* No risk is left out to save room. */
static void write_risks(struct memo *memo)
{
    struct lines risks = {0};
    papers_notes(memo->papers, TOPIC_RISK, &risks);
    say(memo, TEXT_HEADING, "Risks");
    if (risks.count)
        memo->markup->list(&memo->out, &risks);
    else
        say(memo, TEXT_PLAIN, "None is flagged, beyond the assumptions below.");
    lines_free(&risks);
}

static void write_assumptions(struct memo *memo)
{
    const struct dossier *dossier = memo->papers->dossier;
    struct buffer text = {0};
    for (size_t i = 0; i < dossier->assumptions.count; i++) {
        const struct dossier_assumption *a = &dossier->assumptions.items[i];
        if (a->is_key == ANSWER_YES)
            buffer_printf(&text, "%s: %s%s%s. ", a->title, a->value, a->unit[0] ? " " : "",
                          a->unit);
    }
    buffer_printf(&text, "The workbook lists all %zu, with their sources.",
                  dossier->assumptions.count);
    say(memo, TEXT_HEADING, "Assumptions and prices");
    say(memo, TEXT_PLAIN, buffer_finish(&text, &memo->arena));
    show(memo, memo_prices(memo->papers), "price");
}

static bool save(const struct papers *papers, const struct markup *markup, const char *path,
                 struct error *err)
{
    static const char *const blanks[] = {"Requested by", "Approved by", "Date", NULL};
    struct memo memo = {papers, markup};
    struct output output;
    if (!output_open(&output, path, err))
        return false;
    write_request(&memo);
    write_recommendation(&memo);
    write_break_even(&memo);
    write_schedule(&memo);
    write_risks(&memo);
    write_assumptions(&memo);
    markup->blanks(&memo.out, blanks);
    fputs(buffer_text(&memo.out), output.stream);
    fputs(markup->ending, output.stream);
    buffer_free(&memo.out);
    arena_free(&memo.arena);
    return output_commit(&output, err);
}

bool papers_save_html(const struct papers *papers, const char *path, struct error *err)
{
    return save(papers, &html_markup, path, err);
}

bool papers_save_markdown(const struct papers *papers, const char *path, struct error *err)
{
    return save(papers, &markdown_markup, path, err);
}
