/* What a bill's row is for. FOCUS has no column for the machine, so it is found in the text: a run
 * of words is looked up with its punctuation removed, since one cloud writes ND96isr_H100_v5,
 * "ND96isr H100 v5" and ND96isrH100v5. Names and tags are the customer's, and are never read. */
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "finance/focus/classify.h"
#include "pricing/batch/names.h"

enum { MAX_SEEN = 20000, MAX_CLASSIFICATIONS = 2000, MAX_WORDS = 256, MAX_RUN = 10 };
enum { SHORTEST_NAME = 4 };

/* What shows that a row is for an accelerator, the strongest first. */
enum clue { CLUE_MATCH, CLUE_INSTANCE, CLUE_PLAN, CLUE_CHIP, CLUE_HOST, CLUE_LOOKS, CLUE_NONE };
static const char *const clue_reasons[] = {"your match", "known instance", "item of the plan",
                                           "known chip", "host of a chip", "unknown accelerator"};

struct known_name {
    enum clue clue;
    const char *name;
    const char *provider; /* the only one that it counts for, or NULL */
};

static struct label squeezed(const char *text)
{
    struct label out = {""};
    for (size_t length = 0; *text && length + 1 < sizeof out.text; text++)
        if (isalnum((unsigned char)*text))
            out.text[length++] = (char)tolower((unsigned char)*text);
    return out;
}

static void add_name(struct classifier *classifier, const char *written, struct known_name name)
{
    struct label bare = squeezed(written);
    if (strlen(bare.text) < SHORTEST_NAME && name.clue != CLUE_LOOKS &&
        !(name.clue == CLUE_CHIP && name.provider))
        return;
    key_reset(&classifier->key);
    key_add_text(&classifier->key, bare.text);
    if (index_intern(&classifier->name_index, &classifier->key, classifier->names.count) ==
        classifier->names.count)
        LIST_APPEND(&classifier->names, name);
}

/* T4 and L4 mean other things too, so they need a word beside them. */
static void add_chip_names(struct classifier *classifier, const char *id)
{
    struct label family = label_printf("%.*s", (int)strcspn(id, "-"), id);
    struct known_name name = {CLUE_CHIP, id};
    if (strpbrk(family.text, "0123456789"))
        name.name = arena_printf(&classifier->arena, "%s", family.text);
    add_name(classifier, name.name, name);
    add_name(classifier, label_printf("nvidia %s", name.name).text, name);
    add_name(classifier, label_printf("tesla %s", name.name).text, name);
    add_name(classifier, label_printf("%s gpu", name.name).text, name);
}

/* Google bills an accelerator machine's cores, memory and chips as separate rows. */
static void add_google_host_names(struct classifier *classifier, const char *instance)
{
    static const char *const variants[] = {"", "plus", "mega", "ultra", "edge", "high", "max"};
    static const char *const parts[] = {"instance", "cpu", "core", "ram"};
    const char *series = arena_text(&classifier->arena, instance, strcspn(instance, "-"));
    for (size_t v = 0; v < COUNT_OF(variants); v++)
        for (size_t p = 0; p < COUNT_OF(parts); p++)
            add_name(classifier, label_printf("%s%s%s", series, variants[v], parts[p]).text,
                     (struct known_name){CLUE_HOST, series, "gcp"});
}

void classifier_start(struct classifier *classifier, const struct bill_request *request)
{
    static const char *const hints[] = {
        "gpu",      "gpus", "tpu", "nvidia", "tesla",       "trainium", "inferentia", "gaudi",
        "instinct", "rtx",  "dws", "tpus",   "accelerator", "hgx",      "dgx"};
    /* Google's SKUs have names of their own for these. */
    static const char *const googles[][2] = {{"tpu7x", "tpu-v7"},         {"ironwood", "tpu-v7"},
                                             {"v6e", "tpu-v6e"},          {"trillium", "tpu-v6e"},
                                             {"v5e", "tpu-v5e"},          {"v5p", "tpu-v5p"},
                                             {"rtx 6000", "rtx-pro-6000"}};
    const struct catalog *catalog = request->catalog;
    *classifier = (struct classifier){request};
    for (size_t i = 0; i < catalog->instances.count; i++) {
        const struct instance *instance = &catalog->instances.items[i];
        const char *name = instance->instance;
        if (strpbrk(name, "0123456789"))
            add_name(classifier,
                     name + (text_starts_with(name, "Standard_") ? strlen("Standard_") : 0),
                     (struct known_name){CLUE_INSTANCE, name});
        if (text_equal(instance->provider, "gcp"))
            add_google_host_names(classifier, name);
    }
    for (size_t i = 0; i < catalog->chips.count; i++)
        add_chip_names(classifier, catalog->chips.items[i].id);
    for (size_t i = 0; i < COUNT_OF(googles); i++)
        add_name(classifier, googles[i][0], (struct known_name){CLUE_CHIP, googles[i][1], "gcp"});
    for (size_t i = 0; i < request->book->contracts.count; i++) {
        const struct book_contract *contract = &request->book->contracts.items[i];
        add_name(classifier, contract->item,
                 (struct known_name){CLUE_PLAN, contract->item, contract->provider});
    }
    for (size_t i = 0; i < COUNT_OF(hints); i++)
        add_name(classifier, hints[i], (struct known_name){CLUE_LOOKS});
}

void classifier_free(struct classifier *classifier)
{
    free(classifier->names.items);
    free(classifier->classifications.items);
    index_free(&classifier->name_index);
    index_free(&classifier->classification_index);
    index_free(&classifier->seen);
    key_free(&classifier->key);
    arena_free(&classifier->arena);
}

static const char *mapped(struct texts maps, const char *written)
{
    for (size_t i = 0; i < maps.count; i++) {
        const char *equals = strrchr(maps.items[i], '=');
        if (equals &&
            text_same_name(label_printf("%.*s", (int)(equals - maps.items[i]), maps.items[i]).text,
                           written))
            return equals + 1;
    }
    return written;
}

/* "Acme Cloud, Inc." is the plan's acme. */
static const char *provider_of(const struct bill_request *request, const char *written)
{
    written = mapped(request->options->maps, written);
    const char *known = names_provider(request->catalog, written);
    const char *alike = NULL;
    for (size_t i = 0; i < request->book->contracts.count; i++) {
        const char *planned = request->book->contracts.items[i].provider;
        if (text_same_name(planned, written))
            return planned;
        if (text_same_name(names_provider(request->catalog, planned), known) ||
            (text_starts_with(written, planned) && strchr(" ,.", written[strlen(planned)])))
            alike = planned;
    }
    return alike ? alike : known;
}

struct word {
    const char *text;
    size_t length;
};

static size_t cut_words(const char *text, struct word words[MAX_WORDS])
{
    size_t count = 0;
    while (*text && count < MAX_WORDS) {
        size_t length = 0;
        while (isalnum((unsigned char)text[length]))
            length++;
        if (length)
            words[count++] = (struct word){text, length};
        text += length ? length : 1;
    }
    return count;
}

static bool starts_series(struct word word, const char *const *series)
{
    for (; *series; series++)
        if (text_starts_with(word.text, *series) &&
            isdigit((unsigned char)word.text[strlen(*series)]))
            return true;
    return false;
}

/* The length of a name shaped like AWS's g3.4xlarge or Azure's NV36ads, or 0. */
static size_t shaped_length(const struct word *word, size_t left, const char *provider)
{
    static const char *const aws[] = {"p", "g", "gr", "trn", "inf", "dl", NULL};
    static const char *const azure[] = {"nc", "ncc", "nd", "ng", "nv", NULL};
    static const char *const chips[] = {"tpu", "tpuv", "rtx", "gb", "mi", NULL};
    if ((text_same_name(provider, "azure") && starts_series(*word, azure)) ||
        (starts_series(*word, chips) && word->length > 3))
        return word->length;
    if (left < 2 || word->text[word->length] != '.' || !starts_series(*word, aws))
        return 0;
    struct label size = label_printf("%.*s", (int)word[1].length, word[1].text);
    bool is_size = text_ends_with(size.text, "large") || text_starts_with(size.text, "metal");
    return is_size ? word->length + 1 + word[1].length : 0;
}

struct machine_clue {
    enum clue clue;
    struct label name;
};

static void look_up_runs(struct classifier *classifier, const struct word *words, size_t left,
                         const char *provider, struct machine_clue *best)
{
    struct label run = {""};
    for (size_t i = 0, length = 0; i < left && i < MAX_RUN; i++) {
        if (length + words[i].length >= sizeof run.text)
            return;
        for (size_t c = 0; c < words[i].length; c++)
            run.text[length++] = (char)tolower((unsigned char)words[i].text[c]);
        key_reset(&classifier->key);
        key_add_text(&classifier->key, run.text);
        size_t found = index_find(&classifier->name_index, &classifier->key);
        const struct known_name *name =
            found == INDEX_ABSENT ? NULL : &classifier->names.items[found];
        if (name && name->clue < best->clue &&
            (!name->provider || text_same_name(name->provider, provider)))
            *best =
                (struct machine_clue){name->clue, label_printf("%s", name->name ? name->name : "")};
    }
}

static struct machine_clue find_machine(struct classifier *classifier, const struct bill_row *row,
                                        const char *provider)
{
    struct machine_clue best = {CLUE_NONE};
    for (int field = BILL_DESCRIPTION; field < BILL_FIELD_COUNT; field++) {
        struct word words[MAX_WORDS];
        size_t count = cut_words(row->cells[field], words);
        for (size_t i = 0; i < count; i++) {
            size_t shaped = shaped_length(words + i, count - i, provider);
            if (shaped && best.clue > CLUE_LOOKS)
                best = (struct machine_clue){CLUE_LOOKS,
                                             label_printf("%.*s", (int)shaped, words[i].text)};
            look_up_runs(classifier, words + i, count - i, provider, &best);
        }
    }
    return best;
}

static bool holds(const char *text, const char *part)
{
    for (; *text; text++)
        if (text_starts_with(text, part))
            return true;
    return false;
}

static const char *users_match(struct texts matches, const struct bill_row *row)
{
    for (size_t i = 0; i < matches.count; i++)
        for (int field = BILL_COMMITMENT; field < BILL_FIELD_COUNT; field++)
            if (holds(row->cells[field], matches.items[i]))
                return matches.items[i];
    return NULL;
}

static const char *first_filled(const char *text, const char *otherwise)
{
    return text[0] ? text : otherwise;
}

/* Its text may be borrowed from the row or from `seen`. */
static struct classification classify(struct classifier *classifier, const struct bill_row *row,
                                      struct machine_clue *seen)
{
    static const char *const not_machines[] = {"Storage", "Networking", NULL};
    static const char *const unattached[] = {"Credit", "Adjustment", "Refund", NULL};
    const char *const *cells = row->cells;
    const char *provider = provider_of(classifier->request, cells[BILL_PROVIDER]);
    const char *own = cells[BILL_OWN_CATEGORY];
    const char *match = users_match(classifier->request->matches, row);
    const char *described = first_filled(cells[BILL_DESCRIPTION], cells[BILL_SKU]);
    if (own[0])
        return (struct classification){spend_covers(own) ? VERDICT_COUNTED : VERDICT_IGNORED,
                                       "its category", provider, own, true};
    if (text_same_name(cells[BILL_CHARGE], "Tax"))
        return (struct classification){VERDICT_IGNORED, "tax", provider, "Tax", true};
    if (match)
        return (struct classification){VERDICT_COUNTED, clue_reasons[CLUE_MATCH], provider, match,
                                       true};
    if (text_choice(not_machines, cells[BILL_SERVICE_CATEGORY]) >= 0)
        return (struct classification){VERDICT_IGNORED, "other service", provider,
                                       cells[BILL_SERVICE_CATEGORY]};
    *seen = find_machine(classifier, row, provider);
    if (seen->clue != CLUE_NONE)
        return (struct classification){
            seen->clue == CLUE_LOOKS ? VERDICT_DOUBTFUL : VERDICT_COUNTED, clue_reasons[seen->clue],
            provider, first_filled(seen->name.text, described), seen->clue != CLUE_LOOKS};
    if (text_choice(unattached, cells[BILL_CHARGE]) >= 0)
        return (struct classification){VERDICT_DOUBTFUL, "credit or adjustment", provider,
                                       described};
    if (!described[0] && !cells[BILL_METER][0])
        return (struct classification){
            VERDICT_DOUBTFUL, "no description", provider,
            first_filled(cells[BILL_SERVICE], cells[BILL_SERVICE_CATEGORY])};
    return (struct classification){VERDICT_IGNORED, "no accelerator named", provider,
                                   first_filled(cells[BILL_SERVICE_CATEGORY], "Other")};
}

static size_t intern(struct classifier *classifier, struct classification classification)
{
    for (int pass = 0;; pass++) {
        key_reset(&classifier->key);
        key_add_number(&classifier->key, classification.verdict);
        key_add_text(&classifier->key, classification.reason);
        key_add_text(&classifier->key, classification.provider);
        key_add_text(&classifier->key, classification.subject);
        size_t found = index_find(&classifier->classification_index, &classifier->key);
        if (found != INDEX_ABSENT)
            return found;
        if (pass || classifier->classifications.count < MAX_CLASSIFICATIONS)
            break;
        classification.subject = "(others)";
    }
    classification.provider = text_normalise(classification.provider, &classifier->arena);
    classification.subject = text_normalise(classification.subject, &classifier->arena);
    LIST_APPEND(&classifier->classifications, classification);
    return index_intern(&classifier->classification_index, &classifier->key,
                        classifier->classifications.count - 1);
}

static void key_row(struct key *key, const struct bill_row *row)
{
    key_reset(key);
    for (int field = BILL_PROVIDER; field < BILL_FIELD_COUNT; field++)
        key_add_text(key, row->cells[field]);
}

size_t classify_row(struct classifier *classifier, const struct bill_row *row)
{
    key_row(&classifier->key, row);
    size_t position = index_find(&classifier->seen, &classifier->key);
    if (position != INDEX_ABSENT)
        return position;
    struct machine_clue seen;
    position = intern(classifier, classify(classifier, row, &seen));
    if (classifier->seen.count >= MAX_SEEN) {
        index_free(&classifier->seen);
        classifier->seen = (struct index){0};
    }
    key_row(&classifier->key, row);
    return index_intern(&classifier->seen, &classifier->key, position);
}
