#include "app/plans/export.h"

#include <stdlib.h>

#include "app/analysis/answers.h"
#include "base/io/file.h"
#include "base/sheet/tables.h"
#include "report/finance/budget_tables.h"
#include "report/finance/focus.h"
#include "report/finance/ledger_table.h"
#include "report/ranking/comparison.h"
#include "report/ranking/ranking_data.h"

static struct table ranking_layout(const struct export_request *request)
{
    if (!request->result)
        return case_options_table(request->business_case, "options", request->top);
    return ranking_table(&request->result->ranking, request->top);
}

static struct table comparison_layout(const struct export_request *request)
{
    if (!request->result)
        return case_options_table(request->business_case, "comparison", SIZE_MAX);
    const struct ranking *ranking = &request->result->ranking;
    struct shortlist list = {0};
    for (size_t i = 0; i < request->compared.count; i++)
        LIST_APPEND(&list, request->compared.items[i]);
    if (list.count < 2)
        comparison_fill(ranking, &list);
    struct table table = comparison_table(ranking, &list, &request->app->withdrawn, false);
    free(list.items);
    return table;
}

static bool lacks_options(const struct export_layout *layout, struct error *err)
{
    return error_set(err, "the %s layout needs a ranking, which this stored plan does not keep",
                     layout->name);
}

static bool save_documents(const struct export_request *request,
                           bool (*save)(const struct documents *documents, const char *path,
                                        struct error *err),
                           const char *path, struct error *err)
{
    struct documents documents = {request->book, request->business_case, request->by};
    if (documents.business_case)
        return save(&documents, path, err);
    if (!request->result)
        return lacks_options(request->layout, err);
    const struct ranking *ranking = &request->result->ranking;
    struct business_case business_case = case_with_answers(
        request->app, request->result, &ranking->options.items[request->book->head.rank - 1]);
    documents.business_case = &business_case;
    bool ok = save(&documents, path, err);
    business_case_free(&business_case);
    return ok;
}

static bool save_workbook(const struct export_request *request, const char *path, struct error *err)
{
    return save_documents(request, documents_save_workbook, path, err);
}

static bool save_memo(const struct export_request *request, const char *path, struct error *err)
{
    return save_documents(request, documents_save_html, path, err);
}

static bool save_markdown(const struct export_request *request, const char *path, struct error *err)
{
    return save_documents(request, documents_save_markdown, path, err);
}

const struct export_layout export_layouts[] = {
    {"ledger", ".csv", "Every charge with its price and source, for a pivot table", ledger_table},
    {"budget", ".csv", "Cash, with periods across and lines down", cash_lines_table},
    {"expense", ".csv", "Expense, with periods across and lines down", expense_lines_table},
    {"statement", ".csv", "Cash against expense, capex against opex, balances", statement_table},
    {"contracts", ".csv", "Prepaid, still owed and unused, by contract", contracts_table},
    {"cost-centres", ".csv", "Cash by cost centre and workload", cost_centres_table},
    {"journal", ".csv", "Debits and credits by month, for the general ledger", journal_table},
    {"orders", ".csv", "What to order, and by when", orders_table},
    {"demand", ".csv", "GPUs needed against GPUs committed", demand_table},
    {"focus", ".csv", "FinOps FOCUS columns, to load beside real bills", focus_table},
    {"ranking", ".csv", "Every option, best first", .of_ranking = ranking_layout},
    {"comparison", ".csv", "The marked options, or else the quotes, side by side",
     .of_ranking = comparison_layout},
    {"workbook", ".xlsx", "For finance: summary, budget, ledger, options and sources",
     .save = save_workbook},
    {"memo", ".html", "Two pages to approve from, with charts", .save = save_memo},
    {"markdown", ".md", "The same memo, as text", .save = save_markdown},
    {0},
};

const struct export_layout *export_layout_named(const char *name, struct error *err)
{
    const char *names[COUNT_OF(export_layouts)];
    for (size_t i = 0; i < COUNT_OF(names); i++)
        names[i] = export_layouts[i].name;
    int index;
    return choice_parse(names, name, &index, err) ? &export_layouts[index] : NULL;
}

static bool suits(const struct export_layout *layout, const char *path)
{
    return text_ends_with(path, layout->extension) || text_starts_with(path, "/dev/") ||
           text_equal(path, "-");
}

const struct export_layout *export_layout_for(const char *path, struct error *err)
{
    for (const struct export_layout *layout = export_layouts; layout->name; layout++)
        if (suits(layout, path))
            return layout;
    const char *extensions[COUNT_OF(export_layouts)] = {0};
    for (size_t i = 0, count = 0; export_layouts[i].name; i++)
        if (text_choice(extensions, export_layouts[i].extension) < 0)
            extensions[count++] = export_layouts[i].extension;
    struct buffer list = {0};
    text_list_choices(extensions, &list);
    error_fill(err, path, 0, "the extension picks the format, and gpuplan writes %s",
               buffer_text(&list));
    buffer_free(&list);
    return NULL;
}

bool export_table(const struct export_request *request, struct table *out, struct error *err)
{
    const struct export_layout *layout = request->layout;
    if (layout->save)
        return error_set(err, "the %s layout needs a file that ends in %s", layout->name,
                         layout->extension);
    if (layout->of_ranking && !request->result && !request->business_case)
        return lacks_options(layout, err);
    *out = layout->of_ranking ? layout->of_ranking(request)
                              : layout->of_book(request->book, request->by);
    return true;
}

/* How the tables of export_layouts start, in any period and for a stored plan too. */
static const char *const first_headings[] = {
    "month", "row", "figure", "contract", "order_by", "period", "rank", "BillingAccountId", NULL};

static enum heading_kind kind_of_heading(const struct vocabulary *vocabulary, const char *heading)
{
    (void)vocabulary;
    return text_choice(first_headings, heading) < 0 ? HEADING_UNKNOWN : HEADING_OF_TEXT;
}

static bool is_other_table(const struct file_table *table)
{
    if (table->name[0])
        return !text_equal(table->name, "Summary");
    return table->grid.width > 1 &&
           text_choice(first_headings, grid_cell(&table->grid.items[0], 0)) < 0;
}

bool export_check_replaceable(const char *path, struct error *err)
{
    if (!file_is_regular(path) || !(text_ends_with(path, ".csv") || text_ends_with(path, ".xlsx")))
        return true;
    struct input input;
    struct file_tables tables = {0};
    struct error ignored;
    bool is_other = input_open(&input, path, &ignored) &&
                    tables_read(&tables, &input, &(struct vocabulary){kind_of_heading}, &ignored) &&
                    tables.count && is_other_table(&tables.items[0]);
    input_close(&input);
    tables_free(&tables);
    return !is_other || error_at(err, path, 0,
                                 "holds a sheet that is no export; choose another name, or add "
                                 "--replace");
}

bool export_save(const struct export_request *request, const char *path, struct error *err)
{
    const struct export_layout *layout = request->layout;
    struct table table;
    if (!suits(layout, path))
        return error_at(err, path, 0, "the %s layout needs a file that ends in %s", layout->name,
                        layout->extension);
    if (layout->save)
        return layout->save(request, path, err);
    if (!export_table(request, &table, err))
        return false;
    table.dialect = request->dialect;
    bool ok = table_save_csv(&table, path, err);
    table_free(&table);
    return ok;
}

void export_describe(const struct export_request *request, const char *path, struct buffer *out)
{
    const struct book *book = request->book;
    if (request->layout->of_ranking) {
        buffer_printf(out, "Wrote the %s to %s.", request->layout->name, path);
        return;
    }
    buffer_printf(out, "Wrote option %d to %s: ", book->head.rank, path);
    book_word_totals(book, out);
    buffer_printf(out, ".");
}
