#include "app/prices/quote_draft.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

const struct draft_field draft_fields[DRAFT_FIELDS] = {
    {"Provider", "provider", NULL, "Who is quoting: pick one, or type any name"},
    {"Chip", "chip", NULL, "Pick one, or type it as the vendor does: 8x H100 SXM"},
    {"Term", "term", "term_months", "The commitment: 12 months, 3 years, or none for on-demand"},
    {"Price", "price", "", "Such as 2.10, or with its own unit: $12,000 per node-month"},
    {"Per", "--unit", "", "What the price is for, unless it says so itself"},
    {"GPUs a node", "chips_per_instance", NULL,
     "Blank is the instance's, or the chip's usual node"},
    {"Buy as", "purchase"},
    {"Instance", "instance"},
    {"Region", "region"},
    {"Least nodes", "min_instances"},
    {"Most nodes", "max_instances"},
    {"Prepay", "prepay", "prepay_share", "Paid ahead: 20%, 3 months, or 25% at signing"},
    {"Valid until", "valid_until", NULL, "A date, or a time from the quote's date: 30 days"},
    {"Name", "name"},
    {"Currency", "--currency", "", "Of the amounts that you type with none: EUR"},
    {"Exchange rate", "--rate", "", "US dollars for one unit of that currency: 1.10"},
    {"Discount", "discount", "discount_share", "With no price, a share off the list prices: 12%"},
    {"Discount on", "discount_on"},
    {"Upfront a node", "upfront per node", "upfront_usd", "On top of the price, in each term"},
    {"Model", "model", NULL, "For a per-token quote, which has no chip and no term"},
    {"Input, 1M tokens", "input price per 1M tokens", "usd_per_million_input_tokens"},
    {"Output, 1M tokens", "output price per 1M tokens", "usd_per_million_output_tokens"},
    {"Cached, 1M tokens", "cached price per 1M tokens", "usd_per_million_cached_input_tokens"},
    {"Prepay due", "prepay_due"},
    {"Prepay credited", "prepay_credited"},
    {"Days to pay", "payment_days"},
    {"Credits", "credits", "credits_usd"},
    {"Credits expire", "credits_expire"},
    {"Support", "support", "support_share", "A share of the charges (5%), or an amount a month"},
    {"Monthly fee", "monthly fee", "monthly_fee_usd"},
    {"Setup fee", "setup fee", "setup_fee_usd"},
    {"Storage a GB-month", "storage per GB-month", "storage_usd_per_gb_month"},
    {"Egress a GB", "egress per GB", "egress_usd_per_gb"},
    {"Node ramp", "ramp in nodes", "ramp"},
    {"Price ramp", "price_ramp", NULL, "From each month, in the price's unit: 1:2.30; 13:2.10"},
    {"Node step", "step_instances"},
    {"Spare nodes", "spare_instances"},
    {"Spares billed", "spares_billed"},
    {"Guaranteed", "capacity_guaranteed"},
    {"Available from", "available_from"},
    {"Quoted on", "as_of"},
    {"Network Gb/s a GPU", "network_gbps_per_gpu"},
    {"NVLink domain", "scale_up_domain"},
    {"Longest block, days", "max_days"},
    {"Install a node", "install per node", "install_usd"},
    {"Support a system", "support_usd"},
    {"Support months", "support_months"},
    {"Power, kW", "power_kw"},
    {"Lead time, weeks", "lead_time_weeks"},
    {"Variant", "variant"},
    {"SLA", "sla"},
    {"Late delivery", "late_delivery"},
    {"Exit rights", "exit_rights"},
    {"Upgrade rights", "upgrade_rights"},
    {"Notes", "notes"},
};

static const struct column *column_of(int field)
{
    const char *name = draft_fields[field].column;
    return record_column(&offer_record, name ? name : draft_fields[field].heading);
}

const char *draft_help(int field)
{
    return draft_fields[field].help ? draft_fields[field].help : column_of(field)->help;
}

static bool is_changed(const struct quote_draft *draft, int field)
{
    return !text_equal(draft->typed[field], draft->first[field]);
}

bool quote_draft_is_touched(const struct quote_draft *draft)
{
    for (int f = 0; draft->typed[0] && f < DRAFT_FIELDS; f++)
        if (is_changed(draft, f))
            return true;
    return false;
}

/* The price is read again with whatever gives it its meaning. */
static bool is_given(const struct quote_draft *draft, int field)
{
    static const int meanings[] = {DRAFT_UNIT, DRAFT_NODE_SIZE, DRAFT_INSTANCE, DRAFT_CURRENCY};
    bool given = is_changed(draft, field) || (field == DRAFT_PRICE && draft->kind == DRAFT_NEW);
    for (size_t i = 0; field == DRAFT_PRICE && i < COUNT_OF(meanings); i++)
        given |= is_changed(draft, meanings[i]);
    if (field == DRAFT_INPUT_PRICE || field == DRAFT_OUTPUT_PRICE || field == DRAFT_CACHED_PRICE)
        given |= draft->typed[field][0] && is_changed(draft, DRAFT_CURRENCY);
    return given && draft_fields[field].heading[0] != '-';
}

static int field_named_by(const char *cause)
{
    for (int f = 0; f < DRAFT_FIELDS; f++)
        if (draft_fields[f].heading[0] == '-' && strstr(cause, draft_fields[f].heading))
            return f;
    for (int f = 0; f < DRAFT_FIELDS; f++) {
        size_t length = strlen(draft_fields[f].heading);
        if (text_starts_with(cause, draft_fields[f].heading) &&
            (cause[length] == ':' || text_starts_with(cause + length, " '")))
            return f;
    }
    return -1;
}

/* Without the advice about flags, which are for a file. */
static const char *in_form_words(struct quote_draft *draft, const char *text)
{
    static const char lead[] = "the quote: ";
    text += text_starts_with(text, lead) ? strlen(lead) : 0;
    const char *flag = strstr(text, " --");
    const char *end = flag;
    while (end && end > text && !text_starts_with(end, "; ") && !text_starts_with(end, ", "))
        end--;
    return arena_text(&draft->batch.arena, text,
                      end && end > text ? (size_t)(end - text) : strlen(text));
}

static void name_by_label(struct quote_draft *draft)
{
    const struct draft_field *field = &draft_fields[int_max(0, draft->faulty_field)];
    if (draft->faulty_field >= 0 && text_starts_with(draft->fault, field->heading))
        draft->fault = arena_printf(&draft->batch.arena, "%s%s", field->label,
                                    draft->fault + strlen(field->heading));
}

static bool lacks(struct quote_draft *draft, int field, bool is_blank, const char *fault)
{
    if (is_blank && !draft->fault) {
        draft->fault = fault;
        draft->faulty_field = field;
        draft->is_unfinished = !draft->typed[field][0];
    }
    return is_blank;
}

static bool check_needs(struct quote_draft *draft)
{
    const char *const *typed = draft->typed;
    bool is_discount = typed[DRAFT_DISCOUNT][0] && !typed[DRAFT_PRICE][0];
    bool has_price = strpbrk(typed[DRAFT_PRICE], "0123456789") != NULL;
    lacks(draft, DRAFT_PRICE, typed[DRAFT_PRICE][0] && !has_price,
          "The price is not an amount; write it like 2.10");
    lacks(draft, DRAFT_PROVIDER, !typed[DRAFT_PROVIDER][0], "It needs a provider");
    if (typed[DRAFT_MODEL][0] || typed[DRAFT_INPUT_PRICE][0] || typed[DRAFT_OUTPUT_PRICE][0]) {
        lacks(draft, DRAFT_MODEL, !typed[DRAFT_MODEL][0], "It needs a model");
        lacks(draft, DRAFT_INPUT_PRICE, !typed[DRAFT_INPUT_PRICE][0], "It needs an input price");
        lacks(draft, DRAFT_OUTPUT_PRICE, !typed[DRAFT_OUTPUT_PRICE][0], "It needs an output price");
        return !draft->fault;
    }
    if (is_discount)
        return !draft->fault;
    lacks(draft, DRAFT_CHIP, !typed[DRAFT_CHIP][0] && !typed[DRAFT_INSTANCE][0],
          "It needs a chip, or an instance");
    lacks(draft, DRAFT_TERM, !typed[DRAFT_TERM][0] && !typed[DRAFT_PURCHASE][0],
          "It needs a term, or a way to buy");
    lacks(draft, DRAFT_PRICE, !has_price && !typed[DRAFT_UPFRONT][0],
          "It needs a price, or a discount");
    return !draft->fault;
}

void quote_draft_read(struct quote_draft *draft, const struct app *app)
{
    const char *const *typed = draft->typed;
    struct lines pairs = {0};
    struct error err;
    batch_free(&draft->batch);
    draft->fault = NULL;
    draft->faulty_field = -1;
    draft->is_unfinished = false;
    if (!check_needs(draft))
        return;
    draft->options =
        (struct import_options){.unit = typed[DRAFT_UNIT],
                                .currency = typed[DRAFT_CURRENCY],
                                .rates = {&typed[DRAFT_RATE], typed[DRAFT_RATE][0] != 0},
                                .today = app->today};
    for (int f = 0; f < DRAFT_FIELDS; f++)
        if (is_given(draft, f))
            lines_add(&pairs, "%s=%s", draft_fields[f].heading, typed[f]);
    if (!app_read_quote(app, &draft->options, texts_of_lines(&pairs),
                        draft->kind == DRAFT_NEW ? NULL : &draft->base, &draft->batch, &err)) {
        draft->fault = in_form_words(draft, err.cause);
        draft->faulty_field = field_named_by(strstr(err.cause, draft->fault));
        name_by_label(draft);
    }
    for (size_t i = 0; i < draft->batch.notes.count; i++)
        draft->batch.notes.items[i] = in_form_words(draft, draft->batch.notes.items[i]);
    lines_free(&pairs);
}

static void keep_base(struct quote_draft *draft, const struct offer *base)
{
    draft->source = record_hash(&offer_record, base);
    for (size_t i = 0; i < offer_record.column_count; i++) {
        struct value value = record_get(&offer_record.columns[i], base);
        if (offer_record.columns[i].type == COLUMN_TEXT)
            value.text = arena_printf(&draft->text, "%s", value.is_blank ? "" : value.text);
        record_set(&offer_record.columns[i], &draft->base, value);
    }
    if (draft->kind != DRAFT_COPY)
        return;
    if (draft->base.origin != ORIGIN_QUOTE || offer_is_priced(base))
        draft->base.discount_share = (double)NAN;
    draft->base.origin = ORIGIN_QUOTE;
    draft->base.secondhand = ANSWER_BLANK;
    draft->base.source = "typed in";
    draft->base.as_of = (struct date){0};
}

static const char *text_of(struct quote_draft *draft, int field)
{
    const struct column *column = column_of(field);
    struct label scratch;
    if (!column || record_get(column, &draft->base).is_blank)
        return "";
    if (column->type == COLUMN_SHARE)
        return arena_printf(&draft->text, "%.10g%%", 100 * record_get(column, &draft->base).number);
    return arena_printf(&draft->text, "%s%s", record_format(column, &draft->base, &scratch),
                        field == DRAFT_TERM ? " months" : "");
}

/* For a GPU where that is exact. A ramp is kept for a node, so then the price is too. */
static void show_price(struct quote_draft *draft)
{
    const struct offer *base = &draft->base;
    bool is_outright = base->purchase == PURCHASE_OWNED;
    int64_t micros = is_outright ? base->upfront_micros : base->hourly_micros;
    if (micros == BLANK)
        return;
    if (is_outright) {
        draft->first[DRAFT_UNIT] = "node";
        draft->first[DRAFT_UPFRONT] = "";
    } else if (micros % base->chips_per_instance || base->price_ramp[0]) {
        draft->first[DRAFT_UNIT] = "node-hour";
    } else {
        micros /= base->chips_per_instance;
    }
    draft->first[DRAFT_PRICE] = arena_printf(&draft->text, "%s", money_micros_plain(micros).text);
}

void quote_draft_start(struct quote_draft *draft, const struct app *app, enum draft_kind kind,
                       const struct offer *base)
{
    quote_draft_free(draft);
    draft->kind = kind;
    record_blank(&offer_record, &draft->base);
    if (kind != DRAFT_NEW)
        keep_base(draft, base);
    for (int f = 0; f < DRAFT_FIELDS; f++)
        draft->first[f] = text_of(draft, f);
    if (text_equal(draft->base.instance,
                   label_printf("%dx-%s", draft->base.chips_per_instance, draft->base.chip).text))
        draft->first[DRAFT_INSTANCE] = "";
    draft->first[DRAFT_UNIT] = "GPU-hour";
    show_price(draft);
    quote_draft_revert(draft, app);
}

void quote_draft_revert(struct quote_draft *draft, const struct app *app)
{
    memcpy(draft->typed, draft->first, sizeof draft->typed);
    quote_draft_read(draft, app);
}

void quote_draft_set(struct quote_draft *draft, const struct app *app, int field, const char *text)
{
    draft->typed[field] = text_trim(arena_printf(&draft->text, "%s", text));
    quote_draft_read(draft, app);
}

bool quote_draft_store(struct quote_draft *draft, struct app *app, int *quote_id, int *import_id,
                       struct error *err)
{
    quote_draft_read(draft, app);
    if (draft->fault)
        return error_set(err, "%s.", draft->fault);
    struct offer *quote = &draft->batch.offers.items[0].offer;
    bool ok = draft->kind == DRAFT_CHANGE
                  ? app_replace_quote(app, &draft->base, quote, err)
                  : app_store_batch(app, &draft->batch, "add", quote->provider, import_id, err) &&
                        (*import_id || error_set(err, "You have this very quote already."));
    *quote_id = quote->id;
    *import_id = app_own_import(app);
    return ok;
}

void quote_draft_free(struct quote_draft *draft)
{
    batch_free(&draft->batch);
    arena_free(&draft->text);
    *draft = (struct quote_draft){0};
}
