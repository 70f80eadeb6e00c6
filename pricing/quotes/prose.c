/* Finds the terms in a title, a footnote or a note. Each clause that bears on the price is handed
 * to the reader of its field, which costs it or refuses it. */
#include <string.h>

#include "pricing/quotes/row.h"

#define DIGITS "0123456789"
#define PAID_AHEAD                                                                                 \
    "prepay|prepaid|prepayment|pre pay|pre paid|pre payment|upfront|up front|deposit|"             \
    "down payment|in advance|paid in full"

enum { MAX_CLAUSES = 64 };

struct clause {
    const char *text;
    struct phrase words;
    bool has_figure;
};

/* Each returns the field that a clause gives, with its text, or QUOTE_UNKNOWN. */
struct term_said {
    enum quote_field field;
    const char *text;
};

static bool says(const struct clause *clause, const char *choices)
{
    return phrase_has(&clause->words, choices);
}

static struct term_said find_form(const struct clause *c, struct arena *arena)
{
    (void)arena;
    bool is_card = says(c, "pcie|pci e") && !says(c, "no|not|non|sxm|sxm5|hgx|gen|gen4|gen5|nvme");
    return (struct term_said){is_card ? QUOTE_FORM_FACTOR : QUOTE_UNKNOWN, "PCIe"};
}

static struct term_said find_network(const struct clause *c, struct arena *arena)
{
    (void)arena;
    bool lacks = says(c, "no infiniband|no ib|without infiniband|without ib|no rdma|ethernet only|"
                         "no cluster network|infiniband not included|no interconnect") &&
                 !says(c, "roce|efa");
    return (struct term_said){lacks ? QUOTE_NETWORK : QUOTE_UNKNOWN, "no cluster network"};
}

static struct term_said find_prepayment(const struct clause *c, struct arena *arena)
{
    (void)arena;
    bool pays = says(c, PAID_AHEAD) && !says(c, "no|without|notice|book|booked|month in advance");
    return (struct term_said){pays ? QUOTE_PREPAY : QUOTE_UNKNOWN, c->text};
}

static struct term_said find_days_to_pay(const struct clause *c, struct arena *arena)
{
    for (int i = 0; i + 1 < c->words.count; i++)
        if (text_equal(c->words.words[i], "net") && phrase_number(&c->words, i + 1) >= 0)
            return (struct term_said){QUOTE_PAYMENT,
                                      arena_printf(arena, "net %s", c->words.words[i + 1])};
    return (struct term_said){QUOTE_UNKNOWN};
}

static struct term_said find_expiry(const struct clause *c, struct arena *arena)
{
    const char *date = c->text;
    struct date day;
    struct error ignored;
    (void)arena;
    while (*date && !text_starts_with(date, "valid until ") &&
           !text_starts_with(date, "valid through "))
        date++;
    date = *date ? strchr(date + 6, ' ') + 1 : date;
    return (struct term_said){
        date_parse(date, DATE_DAY_FIRST, &day, &ignored) ? QUOTE_VALID_UNTIL : QUOTE_UNKNOWN, date};
}

static struct term_said find_minimum(const struct clause *c, struct arena *arena)
{
    struct phrase rest = c->words;
    (void)arena;
    bool is_one = c->has_figure && says(c, "min|at least|moq") && !deal_take(&rest).term_unit &&
                  !says(c, "uptime|sla|availability|gbps|gb|tb|notice|billing|increment|hour");
    return (struct term_said){is_one ? QUOTE_MIN : QUOTE_UNKNOWN, c->text};
}

static bool names_one_kind(struct phrase *rest, struct deal *deal)
{
    phrase_take(rest, "purchase|buy|own|owned|capex|block|spot check");
    *deal = deal_take(rest);
    struct phrase again = *rest;
    struct deal other = deal_take(&again);
    bool are_alike =
        other.purchase == PURCHASE_BLANK ||
        (purchase_billing(other.purchase) == BILLED_BY_TERM && deal->purchase != PURCHASE_BLANK &&
         purchase_billing(deal->purchase) == BILLED_BY_TERM);
    return are_alike && !other.term_unit;
}

static struct term_said find_deal(const struct clause *c, struct arena *arena)
{
    struct phrase rest = c->words;
    struct deal deal;
    if (!names_one_kind(&rest, &deal) ||
        says(c,
             "valid|notice|lead|delivery|warranty|support|credit|credits|expire|expires|within|"
             "after|"
             "before|renew|renews|renewal|first|last|cancel|termination|exit|lock|overage|beyond|"
             "above|billed|off|vs|free|rent|" PAID_AHEAD))
        return (struct term_said){QUOTE_UNKNOWN};
    const char *kind = deal.purchase == PURCHASE_BLANK ? "" : purchase_names[deal.purchase];
    if (deal.term_unit >= PERIOD_MONTH &&
        (kind[0] || !rest.count ||
         says(
             c,
             "term|contract|pricing|prices|rates|agreement|deal|quote|proposal|offer|min|cluster")))
        return (struct term_said){
            QUOTE_TERM,
            text_trim(arena_printf(
                arena, "%s %s",
                number_of(deal.term, deal.term_unit == PERIOD_YEAR ? "year" : "month").text,
                kind))};
    phrase_take(&rest, "gpu|gpus|price|prices|pricing|rate|rates|instances|capacity|list|all|are");
    if (!kind[0] || deal.term_unit || rest.count > 1)
        return (struct term_said){QUOTE_UNKNOWN};
    return (struct term_said){
        purchase_billing(deal.purchase) == BILLED_BY_TERM ? QUOTE_PURCHASE : QUOTE_TERM, kind};
}

/* "Setup fee $10,000". */
static bool find_charge(const struct clause *c, struct heading *heading, const char **text)
{
    static const enum quote_field charges[] = {QUOTE_SETUP_FEE, QUOTE_MONTHLY_FEE, QUOTE_CREDITS,
                                               QUOTE_SUPPORT,   QUOTE_STORAGE,     QUOTE_EGRESS,
                                               QUOTE_INSTALL};
    size_t length = strcspn(c->text, DIGITS "$\xE2\xC2");
    struct heading label = heading_read(label_printf("%.*s", (int)length, c->text).text);
    for (size_t i = 0; i < COUNT_OF(charges); i++) {
        if (label.field == charges[i]) {
            label.title = heading->title;
            *heading = label;
            *text = c->text + length;
            return true;
        }
    }
    return false;
}

static bool changes_the_price(const struct clause *c, bool has_amount)
{
    if (says(c, "incl vat|including vat|includes vat|inclusive of vat|vat included|including tax|"
                "includes tax|inclusive of tax|tax included"))
        return true;
    if (says(c, "discount|off|rebate") && says(c, "%"))
        return !says(c, "includes|included|including|after|applied|reflects|net|batch|cached|vs");
    return (has_amount && !says(c, "tax|vat|no|waived") &&
            says(c, "increase|increases|escalator|escalation|uplift|rises|surcharge|fee|fees|take "
                    "or pay")) ||
           says(c, "month free|free month|month are free|month is free");
}

static void add_said(struct saying *saying, struct heading heading, const char *text,
                     struct arena *arena)
{
    for (struct cell *own = saying->cells; own < saying->cells + saying->count; own++) {
        if (own->heading->field == heading.field) {
            saying->unclear = text_equal(own->text, text) ? saying->unclear : text;
            return;
        }
    }
    if (saying->count < MAX_SAID)
        saying->cells[saying->count++] =
            (struct cell){text, arena_copy(arena, &heading, 1, sizeof heading)};
}

/* What is only available, or optional, is no part of this price. What hangs on a condition may be.
 */
static void read_clause(const char *title, const char *text, struct saying *saying,
                        struct arena *arena)
{
    static struct term_said (*const finders[])(const struct clause *, struct arena *) = {
        find_form,   find_network, find_prepayment, find_days_to_pay,
        find_expiry, find_minimum, find_deal};
    struct clause c = {text, phrase_of(text), strpbrk(text, DIGITS) != NULL};
    struct heading heading = {title, .deal = {PURCHASE_BLANK}};
    struct phrase signs = c.words;
    bool is_confused = false;
    bool has_amount =
        c.has_figure && (unit_take_currency(&signs, &is_confused).code[0] || says(&c, "%"));
    bool is_found = false;
    if (says(&c, "available|on request|optional|upon request|also"))
        return;
    for (size_t i = 0; i < COUNT_OF(finders); i++) {
        struct term_said said = finders[i](&c, arena);
        heading.field = said.field;
        if (said.field && says(&c, "if|unless|otherwise|could|would"))
            saying->unclear = text;
        else if (said.field)
            add_said(saying, heading, said.text, arena);
        is_found |= said.field != QUOTE_UNKNOWN;
    }
    if (!is_found && has_amount && find_charge(&c, &heading, &text))
        add_said(saying, heading, text, arena);
    else if (!is_found && changes_the_price(&c, has_amount))
        saying->unclear = text;
}

/* A comma or a point within a number ends nothing, nor does one before "credited" or "due". */
static size_t clause_length(const char *text)
{
    size_t length = 0;
    for (; text[length] && !strchr(";\n|()", text[length]); length++) {
        const char *next = text + length + 1;
        bool is_stop = strchr(",.", text[length]) && (!*next || *next == ' ') &&
                       !(text_starts_with(next, " 20") && strspn(next + 1, DIGITS) == 4) &&
                       !text_starts_with(next, " credited") && !text_starts_with(next, " due") &&
                       !(length >= 3 && (text_starts_with(next - 4, "min.") ||
                                         text_starts_with(next - 4, "ncl.")));
        if (is_stop || text_starts_with(text + length, " - ") ||
            text_starts_with(text + length, " with ") || text_starts_with(text + length, " and "))
            break;
    }
    return length;
}

struct saying prose_read(const char *title, const char *text, struct arena *arena)
{
    struct saying saying = {0};
    for (int i = 0; *text && i < MAX_CLAUSES; i++) {
        size_t length = clause_length(text);
        read_clause(title, text_trim(arena_text(arena, text, length)), &saying, arena);
        text += length;
        text += text_starts_with(text, " with ")  ? 5
                : text_starts_with(text, " and ") ? 4
                                                  : strspn(text, ";\n|(),. -*");
    }
    return saying;
}

bool prose_bears_on_price(const char *heading)
{
    struct phrase words = phrase_of(heading);
    return phrase_has(&words, PAID_AHEAD
                      "|min|moq|commit|commitment|committed|term|currency|discount|"
                      "escalator|escalation|increase|uplift|surcharge|fee|fees|take or pay");
}

static bool take_prose(struct quote *quote, struct cell cell)
{
    struct saying saying = prose_read(cell.heading->title, cell.text, quote->scratch);
    for (const struct cell *said = saying.cells; said < saying.cells + saying.count; said++)
        quote->said[said->heading->field] = *said;
    return !saying.unclear ||
           quote_fail(quote, (struct cell){saying.unclear, cell.heading}, UNCLEAR_PROSE);
}

/* The notes of gpuplan's own sheets have been read once already. */
bool quote_read_prose(struct quote *quote)
{
    const struct quote_sheet *s = quote->sheet;
    for (size_t c = 0; s->positions[QUOTE_ORIGIN] == SHEET_NO_COLUMN && c < s->sheet->header.count;
         c++) {
        struct cell cell = quote_cell_at(quote, c);
        enum quote_field field = cell.heading->field;
        bool is_description =
            (field == QUOTE_INSTANCE || field == QUOTE_CHIP) && strchr(cell.text, ' ');
        if (!cell.text[0] || quote_says_none(cell))
            continue;
        if (field == QUOTE_UNKNOWN && prose_bears_on_price(cell.heading->title))
            return quote_fail(quote, cell,
                              "is in a column that bears on the price, and is not understood; "
                              "say what it holds with --map '%.60s=COLUMN'",
                              cell.heading->title);
        if ((field == QUOTE_UNKNOWN || field == QUOTE_NOTES || is_description) &&
            !take_prose(quote, cell))
            return false;
    }
    return true;
}
