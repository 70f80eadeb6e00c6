/* The weights and the cache of each kind of attention, and of the layers that stand in for it. */
#include "scenarios/hf/keys.h"

#define STATE_BYTES_PER_VALUE 4.0 /* recurrent states are kept in FP32 */

/* One layer's. */
struct mixer_size {
    double params;
    double kv_params;
    double cache_values;
    double state_values;
};

static struct mixer_size grouped_attention(struct hf_config *c, const struct model *m, bool is_full)
{
    double hidden = m->hidden;
    /* Gemma 4's full layers have heads of their own, whose keys may serve as values. */
    double head = is_full ? hf_whole(c, "global_head_dim", m->head_dim) : m->head_dim;
    double value_head = head + m->v_head_dim - m->head_dim;
    double kv_heads =
        is_full ? hf_whole(c, "num_global_key_value_heads", m->kv_heads) : m->kv_heads;
    double kv_params =
        hidden * kv_heads * (head + (is_full && hf_flag(c, "attention_k_eq_v") ? 0 : value_head));
    double gates = c->family->gates_attention || hf_flag(c, "attn_output_gate");
    return (struct mixer_size){hidden * m->heads * (head + (1 + gates) * value_head) + kv_params,
                               kv_params, kv_heads * (head + value_head), 0};
}

/* model_derive has sized plain latent attention. */
static struct mixer_size latent_attention(const struct hf_config *c, const struct model *m)
{
    double gate =
        hf_flag(c, "mla_use_output_gate") ? (double)m->hidden * m->heads * m->v_head_dim : 0;
    return (struct mixer_size){m->anatomy.mixer_params / m->layers + gate,
                               m->anatomy.kv_params / m->layers, m->kv_lora_rank + m->qk_rope_dim,
                               0};
}

/* DeepSeek-V4: one vector is key and value for all heads, and both projections are low-rank. */
static struct mixer_size shared_attention(struct hf_config *c, const struct model *m)
{
    double hidden = m->hidden;
    double width = (double)m->heads * m->head_dim;
    double query_rank = hf_required(c, "q_lora_rank");
    double output = hf_required(c, "o_lora_rank") * (width + hf_required(c, "o_groups") * hidden);
    return (struct mixer_size){query_rank * (hidden + width) + hidden * m->head_dim + output,
                               hidden * (m->head_dim + query_rank), m->head_dim, 0};
}

/* Gated DeltaNet, or Kimi's delta attention. */
static struct mixer_size linear_attention(struct hf_config *c, const struct model *m)
{
    const cJSON *kimi = hf_item(c->keys, "linear_attn_config");
    double hidden = m->hidden;
    if (kimi) {
        double head = hf_whole_in(c, kimi, "head_dim", m->head_dim);
        double width = head * hf_whole_in(c, kimi, "num_heads", m->heads);
        double low_rank = head * (hidden + width);
        double gate =
            cJSON_IsTrue(json_member(kimi, "use_full_rank_gate")) ? hidden * width : low_rank;
        return (struct mixer_size){.params = 4 * hidden * width + low_rank + gate,
                                   .state_values = width * head};
    }
    double key_head = hf_required(c, "linear_key_head_dim");
    double value_heads = hf_required(c, "linear_num_value_heads");
    double keys = key_head * hf_required(c, "linear_num_key_heads");
    double values = value_heads * hf_required(c, "linear_value_head_dim");
    return (struct mixer_size){.params = hidden * (2 * keys + 3 * values + 2 * value_heads),
                               .state_values = values * key_head};
}

static struct mixer_size mamba_2(struct hf_config *c, const struct model *m)
{
    double heads = hf_required(c, "mamba_num_heads mamba_n_heads");
    double inner = heads * hf_required(c, "mamba_head_dim mamba_d_head");
    double state = hf_required(c, "ssm_state_size mamba_d_state");
    double groups = hf_whole(c, "n_groups mamba_n_groups", 1);
    return (struct mixer_size){.params = m->hidden * (3 * inner + 2 * groups * state + heads),
                               .state_values = inner * state};
}

static struct mixer_size size_of(struct hf_config *c, const struct model *m, enum mixer mixer)
{
    if (mixer == MIXER_LINEAR)
        return linear_attention(c, m);
    if (mixer == MIXER_MAMBA)
        return mamba_2(c, m);
    if (hf_item(c->keys, "compress_ratios"))
        return shared_attention(c, m);
    return m->kv_lora_rank ? latent_attention(c, m) : grouped_attention(c, m, mixer == MIXER_FULL);
}

/* Sparse attention picks its positions with a small attention of its own. */
static double indexer_params(struct hf_config *c, const struct model *m)
{
    double heads = hf_whole(c, "index_n_heads", 0);
    double head = hf_whole(c, "index_head_dim", 0);
    return hf_whole(c, "q_lora_rank", m->hidden) * heads * head + m->hidden * (head + heads);
}

/* DeepSeek-V4 keeps, beside its window, one entry for so many tokens. At 4 to 1 the entries
 * overlap, which doubles the compressor, and an indexer picks among them. */
static void add_compressors(struct hf_config *c, const cJSON *ratios, struct model *m)
{
    int count = m->layers;
    for (const cJSON *ratio = ratios->child; ratio && count-- > 0; ratio = ratio->next) {
        if (!(ratio->valuedouble >= 1))
            continue;
        bool is_indexed = ratio->valuedouble <= 4;
        m->anatomy.full_cache_values += m->head_dim / ratio->valuedouble;
        m->anatomy.mixer_params +=
            2.0 * m->hidden *
            (is_indexed ? 2 * (m->head_dim + hf_whole(c, "index_head_dim", 0)) : m->head_dim);
        m->anatomy.mixer_params += is_indexed ? indexer_params(c, m) : 0;
    }
}

static void add_sparse_attention(struct hf_config *c, struct model *m)
{
    const cJSON *ratios = hf_item(c->keys, "compress_ratios");
    const cJSON *kinds = hf_item(c->keys, "indexer_types");
    int indexed = kinds ? 0 : m->layers;
    for (const cJSON *kind = kinds ? kinds->child : NULL; kind; kind = kind->next)
        indexed += cJSON_IsString(kind) && text_equal(kind->valuestring, "full");
    if (ratios)
        add_compressors(c, ratios, m);
    else
        m->anatomy.mixer_params += indexed * indexer_params(c, m);
    if (hf_item(c->keys, "index_topk"))
        lines_add_once(c->notes,
                       "%s has sparse attention, whose indexer is not timed and whose savings are "
                       "only partly counted",
                       m->name);
}

void hf_size_mixers(struct hf_config *c, const struct hf_layers *layers, struct model *model)
{
    struct anatomy a = model->anatomy;
    a.mixer_params = a.kv_params = a.full_cache_values = a.window_cache_values = 0;
    a.attention_layers = layers->mixers[MIXER_FULL] + layers->mixers[MIXER_WINDOW];
    for (int mixer = 0; mixer < MIXER_COUNT; mixer++) {
        int count = layers->mixers[mixer];
        struct mixer_size size =
            count ? size_of(c, model, (enum mixer)mixer) : (struct mixer_size){0};
        a.mixer_params += count * size.params;
        a.kv_params += count * size.kv_params;
        *(mixer == MIXER_WINDOW ? &a.window_cache_values : &a.full_cache_values) +=
            count * size.cache_values;
        a.state_bytes += count * size.state_values * STATE_BYTES_PER_VALUE;
    }
    model->anatomy = a;
    add_sparse_attention(c, model);
}
