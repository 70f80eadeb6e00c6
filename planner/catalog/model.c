/* The first half of this file goes from a model's shape to its sizes: parameters, KV cache and
 * attention FLOPs. The second half goes the other way, and makes up a shape for a model that is
 * given only as a number of parameters. */
#include "planner/catalog/model.h"

#include <math.h>
#include <string.h>

static const struct column columns[] = {
    {"model", offsetof(struct model, name), COLUMN_TEXT, .required = true},
    {COLUMN(model, layers, COLUMN_WHOLE), .required = true, .max = 2000},
    {COLUMN(model, hidden, COLUMN_WHOLE), .required = true, .max = 1e6},
    {COLUMN(model, heads, COLUMN_WHOLE), .required = true, .max = 4096},
    {COLUMN(model, kv_heads, COLUMN_WHOLE), .max = 4096},
    {COLUMN(model, head_dim, COLUMN_WHOLE), .max = 16384},
    {COLUMN(model, ffn, COLUMN_WHOLE), .max = 1e7},
    {COLUMN(model, gated, COLUMN_ANSWER), .required = true},
    {COLUMN(model, vocab, COLUMN_WHOLE), .required = true, .max = 1e7},
    {COLUMN(model, tied, COLUMN_ANSWER)},
    {COLUMN(model, experts, COLUMN_WHOLE), .max = 65536},
    {COLUMN(model, active_experts, COLUMN_WHOLE), .max = 1024},
    {COLUMN(model, expert_ffn, COLUMN_WHOLE), .max = 1e6},
    {COLUMN(model, shared_experts, COLUMN_WHOLE), .max = 1024},
    {COLUMN(model, dense_layers, COLUMN_WHOLE), .max = 2000},
    {COLUMN(model, kv_lora_rank, COLUMN_WHOLE), .max = 1e6},
    {COLUMN(model, q_lora_rank, COLUMN_WHOLE), .max = 1e6},
    {COLUMN(model, qk_rope_dim, COLUMN_WHOLE), .max = 16384},
    {COLUMN(model, v_head_dim, COLUMN_WHOLE), .max = 16384},
    {COLUMN(model, sliding_window, COLUMN_WHOLE)},
    {COLUMN(model, window_layers, COLUMN_WHOLE), .max = 2000},
    {"total_params", offsetof(struct model, published_params), COLUMN_NUMBER, .max = 1e15},
    {COLUMN(model, checkpoint, COLUMN_CHOICE), .choices = format_names},
    {COLUMN(model, source, COLUMN_TEXT)},
};
const struct record_type model_record = {"models", columns, COUNT_OF(columns),
                                         sizeof(struct model)};

static void fill_blanks(struct model *m)
{
    int *const zero_if_blank[] = {&m->ffn,         &m->experts,        &m->active_experts,
                                  &m->expert_ffn,  &m->shared_experts, &m->kv_lora_rank,
                                  &m->q_lora_rank, &m->qk_rope_dim,    &m->sliding_window};
    for (size_t i = 0; i < COUNT_OF(zero_if_blank); i++)
        *zero_if_blank[i] = int_max(0, *zero_if_blank[i]);
    if (m->kv_heads <= 0)
        m->kv_heads = m->heads;
    if (m->head_dim <= 0)
        m->head_dim = m->hidden / m->heads;
    if (m->v_head_dim <= 0)
        m->v_head_dim = m->head_dim;
    if (m->dense_layers == BLANK || !m->experts)
        m->dense_layers = m->experts ? 0 : m->layers;
    if (m->window_layers == BLANK || !m->sliding_window)
        m->window_layers = m->sliding_window ? m->layers : 0;
}

static bool is_within_limits(const struct model *m)
{
    for (size_t i = 0; i < COUNT_OF(columns); i++)
        if (columns[i].type == COLUMN_WHOLE && columns[i].max > 0 &&
            (double)record_get(&columns[i], m).whole > columns[i].max)
            return false;
    return true;
}

static const char *find_fault(const struct model *m)
{
    if (!is_within_limits(m))
        return "a size is far beyond any real model's";
    if (m->head_dim < 1 || m->kv_heads > m->heads)
        return "the heads do not fit the hidden size, or KV heads outnumber them";
    if (m->dense_layers > m->layers || m->window_layers > m->layers)
        return "dense or windowed layers outnumber the layers";
    if (m->dense_layers && !m->ffn)
        return "the dense layers have no feed-forward width";
    if (m->experts && (!m->expert_ffn || !m->active_experts || m->active_experts > m->experts))
        return "the experts need a width, and a chosen count from 1 to all of them";
    return NULL;
}

static double cache_values_per_layer(const struct model *m)
{
    if (m->kv_lora_rank)
        return m->kv_lora_rank + m->qk_rope_dim;
    return (double)m->kv_heads * (m->head_dim + m->v_head_dim);
}

static double attention_params_per_layer(const struct model *m)
{
    double hidden = m->hidden;
    double query_width = (double)m->heads * (m->head_dim + m->qk_rope_dim);
    double query = m->q_lora_rank ? m->q_lora_rank * (hidden + query_width) : hidden * query_width;
    double latent_up = (double)m->kv_lora_rank * m->heads * (m->head_dim + m->v_head_dim);
    return query + hidden * cache_values_per_layer(m) + latent_up +
           hidden * m->heads * m->v_head_dim;
}

bool model_derive(struct model *model, struct error *err)
{
    if (model->layers < 1 || model->hidden < 1 || model->heads < 1 || model->vocab < 1)
        return error_set(err, "layers, hidden size, heads and vocabulary must be at least 1");
    fill_blanks(model);
    const char *fault = find_fault(model);
    if (fault)
        return error_set(err, "%s", fault);
    double hidden = model->hidden;
    double per_ffn_unit = model_ffn_matrices(model) * hidden;
    double cache = cache_values_per_layer(model);
    int moe_layers = model->layers - model->dense_layers;
    double expert = per_ffn_unit * model->expert_ffn;
    model->anatomy = (struct anatomy){
        .moe_layers = moe_layers,
        .attention_layers = model->layers,
        .mixer_params = model->layers * attention_params_per_layer(model),
        .kv_params = model->layers * hidden * (cache + model->q_lora_rank),
        .dense_params = model->dense_layers * per_ffn_unit * model->ffn +
                        moe_layers * (model->shared_experts * expert + hidden * model->experts) +
                        (2 * model->layers + 1) * hidden,
        .expert_params = expert,
        .embedding_params = hidden * model->vocab,
        .full_cache_values = cache * (model->layers - model->window_layers),
        .window_cache_values = cache * model->window_layers,
    };
    return true;
}

bool model_is_moe(const struct model *model)
{
    return model->anatomy.moe_layers > 0;
}

int model_ffn_matrices(const struct model *model)
{
    return model->gated == ANSWER_YES ? 3 : 2;
}

double model_routed_params(const struct model *model)
{
    return model->anatomy.expert_params * model->experts * model->anatomy.moe_layers;
}

static double unrouted_params(const struct model *model)
{
    const struct anatomy *a = &model->anatomy;
    return a->mixer_params + a->dense_params +
           a->embedding_params * (model->tied == ANSWER_YES ? 1 : 2);
}

double model_total_params(const struct model *model)
{
    return unrouted_params(model) + model_routed_params(model);
}

double model_active_params(const struct model *model)
{
    const struct anatomy *a = &model->anatomy;
    return unrouted_params(model) + a->expert_params * model->active_experts * a->moe_layers;
}

int model_cache_heads(const struct model *model)
{
    return model->kv_lora_rank ? 1 : model->kv_heads;
}

static double blend_window(const struct model *model, double full, double windowed)
{
    if (!model->window_layers)
        return full;
    return full + (windowed - full) * model->window_layers / model->anatomy.attention_layers;
}

double model_visible_context(const struct model *model, double context_tokens)
{
    return blend_window(model, context_tokens, double_min(context_tokens, model->sliding_window));
}

double model_mean_causal_context(const struct model *model, double sequence_tokens)
{
    double window = double_min(sequence_tokens, model->sliding_window);
    return blend_window(model, sequence_tokens / 2, window * (1 - window / (2 * sequence_tokens)));
}

double model_attention_flops_per_pair(const struct model *model)
{
    return 2.0 * model->heads * (model->head_dim + model->qk_rope_dim + model->v_head_dim);
}

/* A shape from a size.
 *
 * The proportions are Llama 3.1's: heads of 128, 8 KV heads, a gated FFN of 3.5 times the hidden
 * size, and a hidden size of about 120 times the number of layers. A mixture of experts splits
 * that FFN into 8 chosen experts. */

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
