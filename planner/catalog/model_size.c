/* Makes up a shape for a model that is given only as a number of parameters.
 *
 * The proportions are Llama 3.1's: heads of 128, 8 KV heads, a gated FFN of 3.5 times the hidden
 * size, and a hidden size of about 120 times the number of layers. A mixture of experts splits
 * that FFN into 8 chosen experts. */
#include <math.h>
#include <string.h>

#include "planner/catalog/model.h"

enum {
    HEAD_DIM = 128,
    KV_HEADS = 8,
    VOCAB = 128256,
    SMALL_VOCAB = 32000,
    HIDDEN_PER_LAYER = 120,
    CHOSEN = 8
};
#define LAYER_PARAMS_PER_HIDDEN_SQUARED 12.9
#define MIN_PARAMS 1e8
#define MAX_PARAMS 2e13

/* What the text of a size says. */
struct wanted {
    double params[2]; /* total, then active */
    int count;
    bool says_moe;
    bool says_dense;
};

bool model_size_is_meant(const char *text)
{
    return text[0] >= '0' && text[0] <= '9';
}

static bool take_word(const char *word, struct wanted *wanted)
{
    static const char *const fillers[] = {"active", "total", "params", "parameters",
                                          "with",   "model", NULL};
    struct decimal decimal;
    struct error err;
    wanted->says_moe |= text_same_name(word, "moe");
    wanted->says_dense |= text_same_name(word, "dense");
    if (text_same_name(word, "moe") || text_same_name(word, "dense") ||
        text_choice(fillers, word) >= 0)
        return true;
    if (wanted->count == 2 ||
        !decimal_parse(word + text_starts_with(word, "a"), DECIMAL_POINT, &decimal, &err))
        return false;
    wanted->params[wanted->count++] = decimal_value(decimal);
    return true;
}

static bool read_wanted(const char *text, struct wanted *wanted, struct error *err)
{
    bool ok = true;
    for (const char *word = text; ok && *(word += strspn(word, " ,-()"));
         word += strcspn(word, " ,-()"))
        ok = take_word(label_printf("%.*s", (int)strcspn(word, " ,-()"), word).text, wanted);
    if (!ok || (wanted->count == 2 ? wanted->says_dense : wanted->says_moe))
        return error_set(
            err, "'%.60s' is not a size; write it like '30B dense' or '400B MoE 17B active'", text);
    if (wanted->params[wanted->count == 2] < MIN_PARAMS || wanted->params[0] > MAX_PARAMS)
        return error_set(err, "'%.60s': a size runs from 100M to 20T parameters", text);
    if (wanted->count == 2 &&
        (wanted->params[0] < 2 * wanted->params[1] || wanted->params[0] > 100 * wanted->params[1]))
        return error_set(
            err, "'%.60s': an MoE's total is from 2 to 100 times its active parameters", text);
    return true;
}

static int nearest_multiple(double value, int of)
{
    return of * (int)double_max(1, round(value / of));
}

/* The layers, heads and vocabulary of a dense model of about `params`. Its FFN is 1 wide, and
 * the caller widens it to use up the parameters that are left. */
static struct model backbone(double params)
{
    struct model model;
    record_blank(&model_record, &model);
    double hidden = cbrt(params * HIDDEN_PER_LAYER / LAYER_PARAMS_PER_HIDDEN_SQUARED);
    model.hidden = nearest_multiple(hidden, hidden > 1500 ? 1024 : 256);
    model.head_dim = HEAD_DIM;
    model.heads = model.hidden / HEAD_DIM;
    model.kv_heads = model.heads % KV_HEADS ? model.heads : KV_HEADS;
    model.vocab = params < 1e9 ? SMALL_VOCAB : VOCAB;
    model.tied = params < 4e9 ? ANSWER_YES : ANSWER_NO;
    model.gated = ANSWER_YES;
    double in_layers = params - (model.tied == ANSWER_YES ? 1.0 : 2.0) * model.vocab * model.hidden;
    model.layers =
        nearest_multiple(in_layers / LAYER_PARAMS_PER_HIDDEN_SQUARED / model.hidden / model.hidden,
                         params < 4e9 ? 2 : 4);
    model.ffn = 1;
    return model;
}

bool model_from_size(const char *text, struct lines *notes, struct model *out, struct error *err)
{
    struct wanted wanted = {0};
    if (!read_wanted(text, &wanted, err))
        return false;
    double active = wanted.params[wanted.count == 2];
    struct model bare = *out = backbone(active);
    if (!model_derive(&bare, err))
        return false;
    double per_ffn_unit = 3.0 * bare.hidden * bare.layers;
    double active_width = (active - model_total_params(&bare)) / per_ffn_unit;
    double total_width = (wanted.params[0] - model_total_params(&bare)) / per_ffn_unit;
    out->ffn = nearest_multiple(active_width, 16);
    if (wanted.count == 2) {
        out->active_experts = CHOSEN;
        out->experts = nearest_multiple(CHOSEN * total_width / active_width, CHOSEN);
        out->expert_ffn = nearest_multiple(total_width / out->experts, 8);
    }
    out->name = text;
    out->source = "assumed from its size, in Llama 3.1's proportions";
    lines_add_once(
        notes, "%s has an assumed shape: %d layers of %d with %d KV heads%s", text, out->layers,
        out->hidden, out->kv_heads,
        wanted.count == 2 ? label_printf(", and %d of %d experts", CHOSEN, out->experts).text : "");
    return model_derive(out, err);
}
