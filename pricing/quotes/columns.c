/* Works out which column of a quote sheet is which, and what stands in for blank cells. */
#include <string.h>

#include "pricing/quotes/row.h"

enum { MAX_COLUMNS_LISTED = 200 };

/* A heading may hold '=', so a pair is cut at its last one. */
const char *quote_mapped(struct texts maps, const char *text)
{
    for (size_t i = maps.count; text[0] && i-- > 0;) {
        const char *equals = strrchr(maps.items[i], '=');
        struct buffer from = {0};
        buffer_add(&from, maps.items[i], (size_t)(equals - maps.items[i]));
        bool matches = text_same_name(from.bytes, text);
        buffer_free(&from);
        if (matches)
            return equals + 1;
    }
    return NULL;
}

/* --map adds to what a heading says: "Price (EUR)=net price" is still in euros. */
static void inherit(struct heading *heading, struct heading written)
{
    heading->unit = unit_or(heading->unit, (struct unit){.currency = written.unit.currency});
    if (written.field != heading->field)
        return;
    written.unit.is_percent = false;
    heading->unit = unit_or(heading->unit, written.unit);
    heading->role = heading->role ? heading->role : written.role;
    if (heading->deal.purchase == PURCHASE_BLANK && heading->deal.term == 0)
        heading->deal = written.deal;
}

static struct heading mapped_heading(struct texts maps, const char *text)
{
    const char *mapped = quote_mapped(maps, text);
    struct heading heading = heading_read(mapped && !mapped[0] ? "ignore" : mapped ? mapped : text);
    if (mapped && !heading.is_own)
        inherit(&heading, heading_read(text));
    heading.title = text;
    heading.is_loose &= !mapped;
    return heading;
}

static enum heading_kind kind_of_heading(const struct vocabulary *vocabulary, const char *text)
{
    struct texts maps = ((const struct quote_vocabulary *)vocabulary)->maps;
    return quote_fields[mapped_heading(maps, text).field].kind;
}

struct quote_vocabulary quote_vocabulary_for(const struct import_options *options)
{
    return (struct quote_vocabulary){{kind_of_heading}, options->maps};
}

bool quotes_have_prices(const struct quote_vocabulary *vocabulary, const struct grid_row *header)
{
    for (size_t i = 0; i < header->count; i++) {
        enum quote_field field = mapped_heading(vocabulary->maps, header->cells[i]).field;
        if (field_is_price(field) || field == QUOTE_UPFRONT || field == QUOTE_DISCOUNT)
            return true;
    }
    return false;
}

/* A "minimum commitment" may be a quantity or a term. */
static bool holds_terms(const struct sheet *sheet, size_t position)
{
    for (size_t r = 0; r < sheet->grid.count; r++) {
        struct phrase words = phrase_of(grid_cell(&sheet->grid.items[r], position));
        bool has_count = phrase_number(&words, 0) >= 0;
        if (deal_take(&words).term_unit || has_count)
            return !words.count;
    }
    return false;
}

static bool read_heading(struct quote_sheet *s, size_t position, struct error *err)
{
    const struct sheet *sheet = s->sheet;
    struct texts maps = s->batch->options->maps;
    const char *title = sheet->header.cells[position];
    const char *mapped = quote_mapped(maps, title);
    struct heading *heading = &s->headings[position];
    *heading = mapped_heading(maps, title);
    if (mapped && heading->field == QUOTE_UNKNOWN)
        return error_at(err, sheet->file, sheet->header.number,
                        "--map: '%.60s' is not a column; `gpuplan help offers` lists them", mapped);
    /* `prices` works this one out, with any upfront payment spread over it. */
    if (text_same_name(title, "usd_per_gpu_hour") &&
        sheet_position(sheet, "effective_usd_per_hour") != SHEET_NO_COLUMN)
        heading->field = QUOTE_IGNORED;
    if (heading->field == QUOTE_MIN && !heading->unit.basis && holds_terms(sheet, position))
        heading->field = QUOTE_TERM;
    if (heading->field == QUOTE_TERM && !mapped && !heading->is_own &&
        phases_are_in(sheet, position))
        heading->field = QUOTE_PHASE;
    struct phrase under = phrase_of(grid_cell(&sheet->units, position));
    heading->says_rate |= phrase_has(&under, RATE_WORDS);
    int64_t tokens = unit_take_tokens(&under, field_prices_tokens(heading->field));
    heading->unit =
        unit_and(heading->unit, unit_or(unit_take(&under), (struct unit){.tokens = tokens}));
    return true;
}

static bool has_heading(const struct quote_sheet *s, enum quote_field field,
                        const struct heading *but)
{
    for (size_t i = 0; i < s->sheet->header.count; i++)
        if (s->headings[i].field == field && &s->headings[i] != but)
            return true;
    return false;
}

/* What a heading means may turn on the others. A public on-demand rate beside a discount or another
 * price is there to compare with, and phases may be numbered beside their months. */
static void settle_headings(struct quote_sheet *s)
{
    for (struct heading *h = s->headings; h < s->headings + s->sheet->header.count; h++) {
        bool has_others = has_heading(s, h->field, h);
        bool is_discounted = has_heading(s, QUOTE_DISCOUNT, NULL);
        if (h->field == QUOTE_PRICE && h->deal.purchase == PURCHASE_ON_DEMAND &&
            has_heading(s, QUOTE_TERM, NULL) &&
            (h->role == PRICE_LIST ? has_others || is_discounted : is_discounted)) {
            h->deal.purchase = PURCHASE_BLANK;
            h->role = PRICE_LIST;
        }
        if (h->field == QUOTE_PHASE && has_others &&
            !phases_are_in(s->sheet, (size_t)(h - s->headings)))
            h->field = QUOTE_IGNORED;
        s->sells_hardware |= phrase_text_is(h->title, "part number|part no|part #|mpn");
    }
}

static bool place_heading(struct quote_sheet *s, size_t position, struct error *err)
{
    struct heading *heading = &s->headings[position];
    size_t *placed = &s->positions[heading->field];
    if (heading->field <= QUOTE_IGNORED)
        return true;
    if (*placed != SHEET_NO_COLUMN && heading->is_loose) {
        heading->field = QUOTE_UNKNOWN;
        return true;
    }
    if (heading->field == QUOTE_PRICE && s->price_count < MAX_PRICE_COLUMNS)
        s->prices[s->price_count++] = position;
    else if (*placed != SHEET_NO_COLUMN)
        return error_at(err, s->sheet->file, s->sheet->header.number,
                        "columns '%.60s' and '%.60s' both give %s; keep one, or drop one with "
                        "--map '%.60s=ignore'",
                        s->headings[*placed].title, heading->title,
                        quote_fields[heading->field].name, heading->title);
    *placed = position;
    return true;
}

static void note_ignored(const struct quote_sheet *s, const char *title)
{
    struct suggestion near = {.typed = title};
    for (int f = FIRST_PLAIN_FIELD; f < QUOTE_FIELD_COUNT; f++)
        if (s->positions[f] == SHEET_NO_COLUMN)
            suggestion_offer(&near, quote_fields[f].name);
    lines_add(&s->batch->notes, "%s:%ld: column '%.60s' is ignored%s", s->sheet->file,
              s->sheet->header.number, title,
              near.nearest && near.distance < 2 ? suggestion_hint(&near).text
                                                : "; --map can say what it holds");
}

static void list_columns(const struct quote_sheet *s)
{
    const struct grid_row *header = &s->sheet->header;
    for (size_t i = 0; i < header->count && i < MAX_COLUMNS_LISTED; i++) {
        const char *title = grid_cell(header, i);
        struct heading heading = mapped_heading(s->batch->options->maps, title);
        if (s->headings[i].title) /* it was reached, and may have given way to another */
            heading = s->headings[i];
        const char *meaning =
            heading.field == QUOTE_PRICE ? "price" : quote_fields[heading.field].name;
        if (title[0] && batch_is_first(s->batch, label_printf("column of %s", meaning).text, title))
            lines_add(&s->batch->columns, "%s\t%s", title, meaning[0] ? meaning : "not understood");
    }
}

static bool read_header(struct quote_sheet *s, struct error *err)
{
    const struct grid_row *header = &s->sheet->header;
    bool ok = true;
    s->headings = arena_zeroed(&s->arena, header->count, sizeof *s->headings);
    for (size_t i = 0; ok && i < header->count; i++)
        ok = read_heading(s, i, err);
    if (ok) {
        quote_sheet_find_tokens(s);
        settle_headings(s);
    }
    for (size_t i = 0; ok && i < header->count; i++)
        ok = s->headings[i].is_loose || place_heading(s, i, err);
    for (size_t i = 0; ok && i < header->count; i++)
        ok = !s->headings[i].is_loose || place_heading(s, i, err);
    for (size_t i = 0; ok && i < header->count; i++)
        if (s->headings[i].field == QUOTE_UNKNOWN && header->cells[i][0])
            note_ignored(s, header->cells[i]);
    list_columns(s);
    return ok;
}

static bool fill(struct quote_sheet *s, const char *column, const char *text, struct error *err)
{
    struct heading heading = heading_read(column);
    if (heading.field <= QUOTE_IGNORED || heading.field == QUOTE_PRICE)
        return error_set(err,
                         "--set: '%.60s' is not a column that it can fill; `gpuplan help "
                         "offers` lists them",
                         column);
    if (text)
        s->fills[heading.field] = (struct cell){text_normalise(text, &s->arena),
                                                arena_copy(&s->arena, &heading, 1, sizeof heading)};
    return true;
}

static struct unit unit_of(const char *text)
{
    struct phrase phrase = phrase_of(text ? text : "");
    int64_t tokens = unit_take_tokens(&phrase, false);
    return unit_or(unit_take(&phrase), (struct unit){.tokens = tokens});
}

static bool read_flags(struct quote_sheet *s, struct error *err)
{
    const struct import_options *options = s->batch->options;
    bool ok = fill(s, "provider", options->provider, err) &&
              fill(s, "region", options->region, err) &&
              fill(s, "instance", options->instance, err);
    for (size_t i = 0; ok && i < options->fills.count; i++) {
        const char *pair = options->fills.items[i];
        size_t length = strcspn(pair, "=");
        ok = fill(s, arena_text(&s->arena, pair, length), pair + length + 1, err);
    }
    s->usual_unit = unit_or(unit_of(options->currency), unit_of(options->unit));
    s->notation.mark = options->notation.mark ? options->notation.mark : s->sheet->notation.mark;
    s->notation.order =
        options->notation.order ? options->notation.order : s->sheet->notation.order;
    return ok;
}

/* It names a price and two other columns, and little else. */
static bool is_header(const struct quote_sheet *s, const struct grid_row *row)
{
    bool named[QUOTE_FIELD_COUNT] = {false};
    bool has_price = false;
    int known = 0;
    int unknown = 0;
    for (size_t c = 0; c < row->count && unknown <= known + 1; c++) {
        if (!row->cells[c][0] || text_ends_with(row->cells[c], ":"))
            continue;
        enum quote_field field = mapped_heading(s->batch->options->maps, row->cells[c]).field;
        unknown += field == QUOTE_UNKNOWN;
        known += field > QUOTE_IGNORED && !named[field];
        named[field] = true;
        has_price |= field_is_price(field);
    }
    return has_price && known >= 3 && known > unknown;
}

/* Rows under other headings would be read by these, or not at all. */
static bool check_one_table(const struct quote_sheet *s, const struct grid_row *rows, size_t count,
                            struct error *err)
{
    for (size_t r = 0; r < count; r++)
        if (is_header(s, &rows[r]))
            return error_at(err, s->sheet->file, rows[r].number,
                            "is a header, and differs from the one in row %ld; put each table in "
                            "a file or sheet of its own",
                            s->sheet->header.number);
    return true;
}

bool quote_sheet_open(struct quote_sheet *s, struct error *err)
{
    const struct sheet *sheet = s->sheet;
    for (int f = 0; f < QUOTE_FIELD_COUNT; f++) {
        struct heading own = heading_read(quote_fields[f].name);
        s->positions[f] = SHEET_NO_COLUMN;
        s->fills[f] = (struct cell){"", arena_copy(&s->arena, &own, 1, sizeof own)};
    }
    if (!read_flags(s, err) || !read_header(s, err) ||
        !check_one_table(s, sheet->remarks.items, sheet->remarks.count, err) ||
        !check_one_table(s, sheet->grid.items, sheet->grid.count, err) ||
        !quote_sheet_read_remarks(s, err))
        return false;
    if (!s->price_count && !s->sells_tokens && s->positions[QUOTE_UPFRONT] == SHEET_NO_COLUMN &&
        s->positions[QUOTE_DISCOUNT] == SHEET_NO_COLUMN)
        return error_at(err, sheet->file, sheet->header.number,
                        "no column of prices was found; name it with --map 'HEADING=price per "
                        "GPU-hour', or see `gpuplan template quotes`");
    return sheet->grid.count ||
           error_at(err, sheet->file, sheet->header.number, "has a header but no offers");
}
