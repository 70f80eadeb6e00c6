#include "pricing/quotes/sheets.h"

#include "base/io/bounds.h"
#include "pricing/quotes/hardware_sheets.h"
#include "pricing/quotes/headings.h"
#include "pricing/quotes/quotes.h"

/* The headings of every kind of table, to find the delimiter before the kind is known. */
struct any_vocabulary {
    struct vocabulary vocabulary;
    struct quote_vocabulary quotes;
};

static enum heading_kind kind_in_any(const struct vocabulary *vocabulary, const char *heading)
{
    const struct vocabulary *quotes =
        &((const struct any_vocabulary *)vocabulary)->quotes.vocabulary;
    for (const struct hardware_sheet *kind = hardware_sheets; kind->type; kind++)
        if (record_column(kind->type, heading))
            return HEADING_OF_TEXT;
    return quotes->kind_of(quotes, heading);
}

static bool has_heading(const struct grid_row *header, const char *name)
{
    for (size_t i = 0; i < header->count; i++)
        if (text_same_name(header->cells[i], name))
            return true;
    return false;
}

static const struct hardware_sheet *hardware_kind(const struct grid_row *header)
{
    for (const struct hardware_sheet *kind = hardware_sheets; kind->type; kind++)
        if (has_heading(header, kind->signs[0]) && has_heading(header, kind->signs[1]) &&
            has_heading(header, kind->signs[2]))
            return kind;
    return NULL;
}

static bool read_table(struct batch *batch, const char *name, struct file_tables *tables,
                       size_t table, const struct hardware_sheet *kind,
                       const struct file_table *const *terms, struct error *err)
{
    struct quote_vocabulary quotes = quote_vocabulary_for(batch->options);
    struct record_vocabulary records = vocabulary_of(kind ? kind->type : NULL);
    struct surroundings around = {name, tables->items[table].name, terms};
    struct sheet sheet;
    batch_file(batch)->format = kind ? kind->type->name : "quotes";
    bool ok = sheet_from_table(&sheet, name, tables, table,
                               kind ? &records.vocabulary : &quotes.vocabulary, err) &&
              (kind ? hardware_sheet_read(kind, batch, &sheet, err)
                    : quotes_read(batch, &sheet, &around, err));
    lines_add_all(&batch->notes, &sheet.notes);
    sheet_close(&sheet);
    return ok;
}

static bool report_no_sheet(const struct batch *batch, const struct file_tables *tables,
                            struct error *err)
{
    struct buffer names = {0};
    for (size_t i = 0; i < tables->count; i++)
        buffer_join(&names, ", ", tables->items[i].name);
    if (batch->options->sheet)
        error_fill(err, batch_file(batch)->name, 0, "has no sheet '%.60s'; it has %.400s",
                   batch->options->sheet, buffer_text(&names));
    else
        error_fill(
            err, batch_file(batch)->name, 0,
            "no sheet has a column of prices; name one with --map 'HEADING=price per GPU-hour'");
    buffer_free(&names);
    return false;
}

/* A sheet of labels and values, or one that is named for its terms. */
static bool gives_terms(const struct file_table *table)
{
    struct phrase name = phrase_of(table->name);
    size_t pairs = 0;
    for (size_t r = 0; r < table->grid.count; r++) {
        const struct grid_row *row = &table->grid.items[r];
        pairs += grid_filled_cells(row) == 2 && heading_read(row->cells[0]).field > QUOTE_IGNORED;
    }
    return !phrase_is(&name, "guide") && table->grid.count &&
           (2 * pairs > table->grid.count ||
            phrase_has(&name, "terms|conditions|commercial|commercials|notes|cover"));
}

struct table_use {
    bool is_read;
    const struct hardware_sheet *kind; /* or NULL, for quotes */
};

static struct table_use use_of(const struct file_table *table, const struct any_vocabulary *known)
{
    size_t row;
    size_t named = tables_find_header(&table->grid, &known->vocabulary, &row);
    struct grid_row header = named ? table->grid.items[row] : (struct grid_row){0};
    bool has_prices = quotes_have_prices(&known->quotes, &header);
    const struct hardware_sheet *kind = hardware_kind(&header);
    kind = kind && kind->type == &instance_record && has_prices ? NULL : kind;
    return (struct table_use){kind || (has_prices && named > 2), kind};
}

static bool read_tables(struct batch *batch, const char *name, struct file_tables *tables,
                        const struct any_vocabulary *known, struct error *err)
{
    const char *wanted = batch->options->sheet;
    struct table_use uses[MAX_SHEETS + 1] = {0};
    const struct file_table *terms[MAX_SHEETS + 2] = {0};
    size_t read = 0;
    lines_add_all(&batch->notes, &tables->notes);
    for (size_t i = 0, count = 0; i < tables->count; i++) {
        struct file_table *table = &tables->items[i];
        if (!use_of(table, known).kind && !text_same_name(table->name, "guide") &&
            !quotes_reshape(&table->grid, batch, err)) {
            error_locate(err, name, err->row, NULL);
            return false;
        }
        uses[i] = use_of(table, known);
        uses[i].is_read |= tables->count == 1 || (wanted && text_same_name(wanted, table->name));
        if (!uses[i].is_read && gives_terms(table))
            terms[count++] = table;
        else if (!uses[i].is_read && table->grid.count && !wanted &&
                 !text_same_name(table->name, "guide"))
            lines_add(&batch->notes, "%s[%s]: the sheet has no table of prices, and is passed over",
                      name, table->name);
    }
    for (size_t i = 0; i < tables->count; i++) {
        const char *tab = tables->items[i].name;
        if (!uses[i].is_read || (wanted && tab[0] && !text_same_name(wanted, tab)))
            continue;
        if (!read_table(batch, name, tables, i, uses[i].kind, terms, err))
            return false;
        read++;
    }
    return read || report_no_sheet(batch, tables, err);
}

static struct any_vocabulary any_vocabulary_for(const struct batch *batch)
{
    return (struct any_vocabulary){{kind_in_any}, quote_vocabulary_for(batch->options)};
}

bool sheets_read(struct batch *batch, struct input *input, struct error *err)
{
    struct any_vocabulary known = any_vocabulary_for(batch);
    struct file_tables tables = {0};
    batch_begin_file(batch, input->name, input->changed_on);
    bool ok = tables_read(&tables, input, &known.vocabulary, err) &&
              read_tables(batch, input->name, &tables, &known, err);
    tables_free(&tables);
    return ok;
}

bool sheets_read_workbook(struct batch *batch, const struct archive *archive,
                          struct date changed_on, struct error *err)
{
    struct any_vocabulary known = any_vocabulary_for(batch);
    struct file_tables tables = {0};
    batch_begin_file(batch, archive->name, changed_on);
    bool ok = tables_read_workbook(&tables, archive, err) &&
              read_tables(batch, archive->name, &tables, &known, err);
    tables_free(&tables);
    return ok;
}
