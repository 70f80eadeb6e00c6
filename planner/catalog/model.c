/* From a model's shape to its sizes: parameters, KV cache and attention FLOPs. */
#include "planner/catalog/model.h"

#include <math.h>
#include <string.h>

#define STATED(member, kind)                                                                       \
    .name = #member, .offset = offsetof(struct model, stated.member), .type = (kind)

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
    {STATED(moe_layers, COLUMN_WHOLE), .max = 2000},
    {STATED(attention_layers, COLUMN_WHOLE), .max = 2000},
    {STATED(state_layers, COLUMN_WHOLE), .max = 2000},
    {STATED(mixer_params, COLUMN_NUMBER)},
    {STATED(kv_params, COLUMN_NUMBER)},
    {STATED(dense_params, COLUMN_NUMBER)},
    {STATED(expert_params, COLUMN_NUMBER)},
    {STATED(lookup_params, COLUMN_NUMBER)},
    {STATED(full_cache_values, COLUMN_NUMBER)},
    {STATED(window_cache_values, COLUMN_NUMBER)},
    {STATED(state_bytes, COLUMN_NUMBER)},
    {STATED(sparse_tokens, COLUMN_WHOLE)},
    {STATED(indexer_bytes, COLUMN_NUMBER)},
    {STATED(indexer_flops, COLUMN_NUMBER)},
    {"checkpoint", offsetof(struct model, checkpoint.format), COLUMN_CHOICE,
     .choices = format_names},
    {"mixer_bits", offsetof(struct model, checkpoint.mixer_bits), COLUMN_NUMBER, .max = 32},
    {"dense_bits", offsetof(struct model, checkpoint.dense_bits), COLUMN_NUMBER, .max = 32},
    {"expert_bits", offsetof(struct model, checkpoint.expert_bits), COLUMN_NUMBER, .max = 32},
    {"scale_block", offsetof(struct model, checkpoint.block), COLUMN_WHOLE, .max = 4096},
    {COLUMN(model, aliases, COLUMN_TEXT)},
    {COLUMN(model, benchmark, COLUMN_ANSWER)},
    {COLUMN(model, encoder, COLUMN_ANSWER)},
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

static void apply_stated(struct model *m)
{
    const size_t start = offsetof(struct model, stated);
    for (size_t i = 0; i < COUNT_OF(columns); i++) {
        struct column derived = columns[i];
        struct value value = record_get(&columns[i], m);
        if (value.is_blank || derived.offset < start || derived.offset >= start + sizeof m->stated)
            continue;
        derived.offset -= start;
        record_set(&derived, &m->anatomy, value);
    }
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
    apply_stated(model);
    const struct anatomy *a = &model->anatomy;
    if (a->attention_layers < int_max(1, model->window_layers) || a->kv_params > a->mixer_params ||
        (a->moe_layers && !model->experts) || !(a->full_cache_values + a->window_cache_values > 0))
        return error_set(err,
                         "its counts of layers, weights and cache values do not fit its shape");
    return true;
}

enum format model_weights(const struct model *model)
{
    return model->checkpoint.format == FORMAT_BLANK ? FORMAT_BF16 : model->checkpoint.format;
}

bool model_is_sparse(const struct model *model)
{
    return model->anatomy.sparse_tokens > 0;
}

bool model_is_llama(const struct model *model)
{
    bool has_its_vocabulary = model->vocab == 32000 || model->vocab == 128256;
    return has_its_vocabulary && !model_is_moe(model) && !model->window_layers &&
           model->gated == ANSWER_YES;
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
    return unrouted_params(model) + model->anatomy.lookup_params + model_routed_params(model);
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
    if (model_is_sparse(model))
        context_tokens = double_min(context_tokens, model->anatomy.sparse_tokens);
    return blend_window(model, context_tokens, double_min(context_tokens, model->sliding_window));
}

static double mean_context_within(double sequence_tokens, double most_tokens)
{
    double window = double_min(sequence_tokens, most_tokens);
    return window * (1 - window / (2 * sequence_tokens));
}

double model_mean_causal_context(const struct model *model, double sequence_tokens)
{
    double reach = model_is_sparse(model) ? model->anatomy.sparse_tokens : sequence_tokens;
    return blend_window(model, mean_context_within(sequence_tokens, reach),
                        mean_context_within(sequence_tokens, model->sliding_window));
}

double model_attention_flops_per_pair(const struct model *model)
{
    return 2.0 * model->heads * (model->head_dim + model->qk_rope_dim + model->v_head_dim);
}
