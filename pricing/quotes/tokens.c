/* Quotes that are priced by the token: a model, and a price for its input and for its output.
 *
 * Sheets of machines use some of the same words. "Model" is often the GPU's, and "Output tokens"
 * may be a benchmark. So the sheet is first searched for a sign that it sells tokens, and without
 * one it is read as a sheet of machines. With one, each row is judged by itself, as a vendor may
 * list both. Prices are written per token, per thousand and per million, and a wrong guess would be
 * off a thousandfold, so the unit must be stated. */
#include <string.h>

#include "pricing/batch/exchange.h"
#include "pricing/batch/names.h"
#include "pricing/quotes/row.h"

#define PER_TOKEN_WORDS "api|serverless|per token|pay per token"

static bool names_tokens(const char *text)
{
    struct phrase words = phrase_of(text);
    return unit_take_tokens(&words, false) != 0;
}

static bool cell_sells_tokens(enum quote_field field, const char *text)
{
    return field == QUOTE_PURCHASE
               ? phrase_text_is(text, PER_TOKEN_WORDS)
               : (field == QUOTE_PRICE || field == QUOTE_UNIT) && names_tokens(text);
}

/* The count in "Prices are per 1M tokens"; 0 if the remarks give none, or several. A title such as
 * "Per-token pricing" and a limit such as "1M tokens per minute" give none. */
static int64_t tokens_in_remarks(const struct sheet *sheet)
{
    struct unit stated = {0};
    for (size_t r = 0; r < sheet->remarks.count; r++) {
        for (size_t c = 0; c < sheet->remarks.items[r].count; c++) {
            struct phrase words = phrase_of(sheet->remarks.items[r].cells[c]);
            bool is_confused = false;
            if (!phrase_has(&words, "price|prices|pricing|rate|rates") &&
                !unit_take_currency(&words, &is_confused).code[0])
                continue;
            phrase_take(&words, "per token");
            while (words.count && !text_equal(words.words[0], "per"))
                phrase_remove(&words, 0, 1);
            for (int64_t tokens = 1; tokens && words.count && text_equal(words.words[0], "per");) {
                tokens = unit_take_tokens(&words, false);
                stated = unit_and(stated, (struct unit){.tokens = tokens});
            }
        }
    }
    return stated.is_confused ? 0 : stated.tokens;
}

static bool has_column(const struct quote_sheet *s, enum quote_field field)
{
    for (size_t i = 0; i < s->sheet->header.count; i++)
        if (s->headings[i].field == field)
            return true;
    return false;
}

static bool column_sells_tokens(const struct quote_sheet *s, size_t position)
{
    const struct heading *heading = &s->headings[position];
    if (field_prices_tokens(heading->field) || heading->unit.tokens)
        return true;
    for (size_t r = 0; r < s->sheet->grid.count; r++)
        if (cell_sells_tokens(heading->field, grid_cell(&s->sheet->grid.items[r], position)))
            return true;
    return false;
}

void quote_sheet_find_tokens(struct quote_sheet *s)
{
    size_t count = s->sheet->header.count;
    bool has_price = has_column(s, QUOTE_PRICE);
    bool has_model = has_column(s, QUOTE_MODEL) || s->fills[QUOTE_MODEL].text[0];
    if (!s->usual_unit.tokens)
        s->usual_unit.tokens = tokens_in_remarks(s->sheet);
    s->sells_tokens =
        has_price &&
        (s->usual_unit.tokens || cell_sells_tokens(QUOTE_PURCHASE, s->fills[QUOTE_PURCHASE].text));
    for (size_t i = 0; i < count; i++) {
        struct heading *heading = &s->headings[i];
        if (field_prices_tokens(heading->field) && has_price && !heading->is_own &&
            (heading->is_loose || !has_model))
            *heading = (struct heading){heading->title, QUOTE_UNKNOWN};
        s->sells_tokens |= column_sells_tokens(s, i);
    }
    if (s->sells_tokens)
        return;
    for (size_t i = 0; i < count; i++) {
        struct heading *heading = &s->headings[i];
        if (heading->field == QUOTE_MODEL)
            *heading = (struct heading){
                heading->title, heading->is_own ? QUOTE_CHIP : QUOTE_UNKNOWN, .is_loose = true};
    }
    if (!s->fills[QUOTE_CHIP].text[0])
        s->fills[QUOTE_CHIP].text = s->fills[QUOTE_MODEL].text;
    s->fills[QUOTE_MODEL].text = "";
}

static bool has_figure(struct cell cell)
{
    return strpbrk(cell.text, "0123456789#") != NULL;
}

bool quote_has_token_price(const struct quote *quote)
{
    return has_figure(quote_cell(quote, QUOTE_INPUT_PRICE)) ||
           has_figure(quote_cell(quote, QUOTE_OUTPUT_PRICE)) ||
           has_figure(quote_cell(quote, QUOTE_BLENDED_PRICE));
}

/* The row's own cell, with nothing filled in from a flag or a remark. */
static struct cell own_cell(const struct quote *quote, enum quote_field field)
{
    size_t position = quote->sheet->positions[field];
    return position == SHEET_NO_COLUMN ? (struct cell){"", quote->sheet->fills[field].heading}
                                       : quote_cell_at(quote, position);
}

bool quote_is_per_token(const struct quote *quote)
{
    if (!quote->sheet->sells_tokens)
        return false;
    if (quote_has_token_price(quote) || quote->price.heading->unit.tokens ||
        names_tokens(quote->price.text) || names_tokens(quote_cell(quote, QUOTE_UNIT).text) ||
        cell_sells_tokens(QUOTE_PURCHASE, quote_cell(quote, QUOTE_PURCHASE).text))
        return true;
    const char *model = quote_cell(quote, QUOTE_MODEL).text;
    struct chip_reading reading;
    struct error ignored;
    return model[0] && !own_cell(quote, QUOTE_CHIP).text[0] &&
           !own_cell(quote, QUOTE_INSTANCE).text[0] &&
           !names_chip(&quote->sheet->batch->names, model, 0, &reading, &ignored);
}

bool quote_field_is_for_machines(enum quote_field field)
{
    return field == QUOTE_MEMORY || field == QUOTE_GPUS || field == QUOTE_QUANTITY ||
           field == QUOTE_FORM_FACTOR || field == QUOTE_PHASE ||
           offer_column_is_for_machines(quote_fields[field].name);
}

static bool refuse_machine_cell(const struct quote *quote, struct cell cell)
{
    return quote_fail(quote, cell,
                      "does not go with a per-token quote, which has no machines and no term; "
                      "clear it, or give --map '%.60s=ignore'",
                      cell.heading->title);
}

/* Flags and remarks about machines are taken to be for the sheet's other rows. */
static bool check_no_machine(struct quote *quote)
{
    for (enum quote_field field = QUOTE_NAME; field < QUOTE_FIELD_COUNT; field++) {
        if (field == QUOTE_PRICE || !quote_field_is_for_machines(field))
            continue;
        struct cell cell = own_cell(quote, field);
        struct cell fill = quote_sheet_fill(quote->sheet, field, quote->row->number);
        bool is_product = field == QUOTE_INSTANCE && cell.heading->is_loose;
        if (fill.text[0])
            quote_assume(quote, "%s '%.60s' is not applied to per-token rows",
                         quote_fields[field].name, fill.text);
        if (!cell.text[0] || quote_says_none(cell) ||
            phrase_text_is(cell.text, "0|0 %|on demand|pay as you go|month to month"))
            continue;
        if (!is_product)
            return refuse_machine_cell(quote, cell);
        if (quote->offer.model[0])
            quote_keep_as_note(quote, cell);
        else
            quote->offer.model = batch_text(quote->sheet->batch, cell.text);
    }
    return true;
}

/* A column "Type" may give the model's: "Chat". */
static bool read_purchase(struct quote *quote)
{
    struct cell cell = quote_cell(quote, QUOTE_PURCHASE);
    struct phrase words = phrase_of(cell.text);
    quote->offer.purchase = PURCHASE_API;
    phrase_take(&words, "pay per token|" PER_TOKEN_WORDS);
    struct deal deal = deal_take(&words);
    if (deal.term > 0 || (deal.purchase != PURCHASE_BLANK && deal.purchase != PURCHASE_ON_DEMAND) ||
        (words.count && !cell.heading->is_loose))
        return quote_fail(quote, cell, "is not how tokens are bought; write api, or clear it");
    return !words.count || quote_keep_as_note(quote, cell);
}

/* `side` names the price in the record of what was quoted. */
static bool read_token_price(struct quote *quote, struct cell cell, const char *side,
                             int64_t *micros)
{
    struct amount amount;
    quote->price = cell;
    if (phrase_text_is(cell.text, "free|no charge|included"))
        *micros = 0;
    if (!has_figure(cell))
        return true;
    if (!quote_read_unit(quote) || !quote_amount(quote, cell, NULL, &amount))
        return false;
    amount.unit = quote->price_unit;
    if (amount.unit.basis || amount.unit.period)
        return quote_fail(quote, cell,
                          "is not a price for tokens; price an api row by the token, or give it "
                          "another kind of purchase");
    if (!amount.unit.tokens && amount.value > 0)
        return quote_fail(quote, cell,
                          "could be per token, per 1K or per 1M tokens; say which with --unit "
                          "1M-tokens, 1K-tokens or per-token");
    /* The price of one token is finer than a micro-dollar, so it is scaled before it is rounded. */
    amount.number.exponent += 6;
    if (!quote_usd(quote, cell, &amount, 1, amount.unit.tokens ? amount.unit.tokens : 1, micros))
        return false;
    if (*micros > money_from_usd(MAX_USD_PER_MILLION_TOKENS) || (!*micros && amount.value > 0))
        return quote_fail(quote, cell, "%s is %s for a million tokens; check its unit",
                          unit_label(amount.unit).text,
                          *micros ? money_micros_full(*micros).text : "next to nothing");
    if (!cell.heading->is_own && amount.value > 0)
        buffer_printf(&quote->original, "; %s%s %s %s", side, quantity_number(cell.text).text,
                      exchange_is_usd(quote->currency) ? "USD" : quote->currency.code,
                      unit_label(amount.unit).text);
    return true;
}

static bool read_blended_price(struct quote *quote, struct cell cell)
{
    struct offer *offer = &quote->offer;
    for (size_t i = 0; i < quote->row->count; i++)
        if (phrase_text_is(quote->row->cells[i], "input|output|input tokens|output tokens"))
            return quote_fail(quote, cell,
                              "is for '%s' alone; give a model one row, with a column for its "
                              "input price and one for its output price",
                              quote->row->cells[i]);
    struct heading heading = *cell.heading;
    heading.field = QUOTE_BLENDED_PRICE;
    bool ok = read_token_price(quote, (struct cell){cell.text, &heading}, "",
                               &offer->input_micros_per_million);
    quote->price = cell;
    offer->output_micros_per_million = offer->input_micros_per_million;
    if (ok && offer_is_priced(offer))
        quote_assume(quote, "one price is taken for input and output tokens alike");
    return ok;
}

/* Where a row has both, its blended price was worked out from the other two. */
static bool read_prices(struct quote *quote)
{
    struct offer *offer = &quote->offer;
    struct cell input = quote_cell(quote, QUOTE_INPUT_PRICE);
    struct cell output = quote_cell(quote, QUOTE_OUTPUT_PRICE);
    struct cell blended = quote_cell(quote, QUOTE_BLENDED_PRICE);
    if (has_figure(quote->price) && quote_has_token_price(quote))
        return refuse_machine_cell(quote, quote->price);
    if (!input.text[0] && !output.text[0])
        return read_blended_price(quote, blended.text[0] ? blended : quote->price);
    if (!read_token_price(quote, input, "input ", &offer->input_micros_per_million) ||
        !read_token_price(quote, output, "output ", &offer->output_micros_per_million))
        return false;
    bool has_input = offer->input_micros_per_million != BLANK;
    const char *missing = has_input ? "output" : "input";
    return has_input == (offer->output_micros_per_million != BLANK) ||
           quote_fail(quote, has_input ? input : output,
                      "has no %s price beside it; write 0 if that is free, or give --set %s=0",
                      missing, missing);
}

/* A share could be the hits, the discount or what is left after it, so it is refused. */
static bool read_cached_price(struct quote *quote)
{
    struct cell cell = quote_cell(quote, QUOTE_CACHED_PRICE);
    struct cell price = quote->price;
    if (strchr(cell.text, '%'))
        return quote_fail(quote, cell,
                          "is a share; give the price of cached tokens, or --map '%.60s=ignore'",
                          cell.heading->title);
    bool ok = read_token_price(quote, cell, "cached ", &quote->offer.cached_micros_per_million);
    quote->price = price;
    return ok;
}

bool quote_read_tokens(struct quote *quote)
{
    struct offer *offer = &quote->offer;
    offer->model = batch_text(quote->sheet->batch, quote_cell(quote, QUOTE_MODEL).text);
    return quote_check_provider(quote) && check_no_machine(quote) && read_purchase(quote) &&
           read_prices(quote) && read_cached_price(quote) &&
           (offer->model[0] ||
            error_set(quote->err, "model: is blank; fill it in, or give --set model=NAME"));
}
