#include "pricing/quotes/sheets.h"

#include "pricing/quotes/hardware_sheets.h"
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
                       size_t table, const struct hardware_sheet *kind, struct error *err)
{
    struct quote_vocabulary quotes = quote_vocabulary_for(batch->options);
    struct record_vocabulary records = vocabulary_of(kind ? kind->type : NULL);
    struct sheet sheet;
    batch_file(batch)->format = kind ? kind->type->name : "quotes";
    bool ok =
        sheet_from_table(&sheet, name, tables, table,
                         kind ? &records.vocabulary : &quotes.vocabulary, err) &&
        (kind ? hardware_sheet_read(kind, batch, &sheet, err) : quotes_read(batch, &sheet, err));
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

static bool read_tables(struct batch *batch, const char *name, struct file_tables *tables,
                        const struct any_vocabulary *known, struct error *err)
{
    const char *wanted = batch->options->sheet;
    size_t read = 0;
    lines_add_all(&batch->notes, &tables->notes);
    for (size_t i = 0; i < tables->count; i++) {
        const struct file_table *table = &tables->items[i];
        struct grid_row header = {0};
        size_t row;
        size_t named = tables_find_header(&table->grid, &known->vocabulary, &row);
        if (wanted && table->name[0] && !text_same_name(wanted, table->name))
            continue;
        if (named)
            header = table->grid.items[row];
        bool has_prices = quotes_have_prices(&known->quotes, &header);
        const struct hardware_sheet *kind = hardware_kind(&header);
        kind = kind && kind->type == &instance_record && has_prices ? NULL : kind;
        if (kind || (has_prices && named > 2) || tables->count == 1 || wanted) {
            if (!read_table(batch, name, tables, i, kind, err))
                return false;
            read++;
        } else if (table->grid.count) {
            lines_add(&batch->notes, "%s[%s]: the sheet has no table of prices, and is passed over",
                      name, table->name);
        }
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
