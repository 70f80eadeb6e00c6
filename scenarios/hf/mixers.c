/* The weights and the cache of each kind of attention, and of the layers that stand in for it. */
#include "scenarios/hf/keys.h"

#define HEADS "num_attention_heads n_head n_heads num_heads attention_heads"
#define KV_HEADS                                                                                   \
    "num_key_value_heads num_kv_heads n_head_kv multi_query_group_num num_query_groups "           \
    "num_attention_groups kv_n_heads"
#define STATE_BYTES_PER_VALUE 4.0 /* recurrent states are kept in FP32 */
#define INDEXER_SCALE_BYTES 4.0   /* an indexer's key is in FP8, with one scale */

/* One layer's. */
struct attention_size {
    double params;
    double kv_params;
    double cache_values;
};

struct heads {
    int count;
    int kv_count;
    int width; /* without the rotary part, under latent attention */
    int value_width;
};

static struct heads heads_of(struct hf_config *c, const struct model *m)
{
    struct heads heads = {hf_required(c, HEADS)};
    int group = hf_whole_of(c, hf_member(hf_block(c, "attention"), "n_heads_in_group"), 0);
    bool is_multi_query = hf_flag(c, "multi_query") && !hf_flag(c, "new_decoder_architecture");
    heads.kv_count = group ? heads.count / group : hf_whole(c, KV_HEADS, heads.count);
    heads.kv_count = is_multi_query ? 1 : heads.kv_count;
    if (c->layer.mixer == MIXER_WINDOW && hf_flag(c, "TWICE_THE_KV_HEADS_IN_WINDOWS") &&
        !hf_member(c->keys, "swa_num_key_value_heads"))
        heads.kv_count *= 2;
    heads.width = hf_list(c, "kv_lora_rank")
                      ? hf_required(c, "qk_nope_head_dim")
                      : hf_whole(c, "head_dim attention_head_dim kv_channels", 0);
    heads.width = heads.width ? heads.width : m->hidden / heads.count;
    if (c->layer.mixer == MIXER_FULL) { /* Gemma 4's have heads of their own */
        heads.width = hf_whole(c, "global_head_dim", heads.width);
        heads.kv_count = hf_whole(c, "num_global_key_value_heads", heads.kv_count);
    }
    heads.value_width = hf_whole(c, "v_head_dim", heads.width);
    return heads;
}

static struct attention_size grouped_attention(struct hf_config *c, double hidden, struct heads h)
{
    bool keys_are_values = c->layer.mixer == MIXER_FULL && hf_flag(c, "attention_k_eq_v");
    double kv_params = hidden * h.kv_count * (h.width + (keys_are_values ? 0 : h.value_width));
    double outputs = 1 + hf_flag(c, "attn_output_gate");
    double own_params = hidden * h.count * (h.width + outputs * h.value_width);
    if (c->layer.number >= c->layer_count - hf_whole(c, "num_kv_shared_layers", 0))
        return (struct attention_size){own_params};
    bool attends_to_images = hf_list_holds(hf_list(c, "cross_attention_layers"), c->layer.number);
    return (struct attention_size){
        own_params + kv_params, kv_params,
        attends_to_images ? 0 : (double)h.kv_count * (h.width + h.value_width)};
}

static struct attention_size latent_attention(struct hf_config *c, double hidden, struct heads h)
{
    double rank = hf_required(c, "kv_lora_rank");
    double rotary = hf_whole(c, "qk_rope_head_dim", 0);
    double query_rank = hf_whole(c, "q_lora_rank", 0);
    double query_width = h.count * (h.width + rotary);
    double query = query_rank > 0 ? query_rank * (hidden + query_width) : hidden * query_width;
    double outputs = 1 + hf_flag(c, "mla_use_output_gate");
    return (struct attention_size){query + hidden * (rank + rotary) +
                                       rank * h.count * (h.width + h.value_width) +
                                       outputs * hidden * h.count * h.value_width,
                                   hidden * (rank + rotary + query_rank), rank + rotary};
}

/* DeepSeek-V4: one vector is key and value for all heads, and both projections are low-rank. */
static struct attention_size shared_attention(struct hf_config *c, double hidden, struct heads h)
{
    double width = (double)h.count * h.width;
    double query_rank = hf_required(c, "q_lora_rank");
    double output = hf_required(c, "o_lora_rank") * (width + hf_required(c, "o_groups") * hidden);
    return (struct attention_size){query_rank * (hidden + width) + hidden * h.width + output,
                                   hidden * (h.width + query_rank), h.width};
}

/* Sparse attention picks its positions with a small attention of its own, over one key for every
 * `stride` tokens. */
static void add_indexer(struct hf_config *c, struct model *m, int stride)
{
    struct anatomy *a = &m->stated;
    double heads = hf_required(c, "index_n_heads");
    double head = hf_required(c, "index_head_dim");
    a->sparse_tokens = stride * hf_required(c, "index_topk");
    if (text_equal(hf_text(c, "indexer_types"), "shared"))
        return;
    a->mixer_params +=
        hf_whole(c, "q_lora_rank", m->hidden) * heads * head + m->hidden * (head + heads);
    a->indexer_bytes += (head + INDEXER_SCALE_BYTES) / stride;
    a->indexer_flops += 2 * heads * head / stride;
}

/* DeepSeek-V4 keeps, beside its window, one entry for so many tokens. At 4 to 1 the entries
 * overlap, which doubles the compressor, and an indexer picks among them. */
static void add_compressor(struct hf_config *c, struct model *m, double width)
{
    bool is_indexed = c->layer.compression <= 4;
    m->stated.full_cache_values += width / c->layer.compression;
    m->stated.mixer_params +=
        2.0 * m->hidden * (is_indexed ? 2 * (width + hf_whole(c, "index_head_dim", 0)) : width);
    if (is_indexed)
        add_indexer(c, m, c->layer.compression);
}

static void take_shape(struct hf_config *c, struct model *m, struct heads heads)
{
    m->heads = heads.count;
    m->kv_heads = heads.kv_count;
    m->head_dim = heads.width;
    m->v_head_dim = heads.value_width;
    m->kv_lora_rank = hf_whole(c, "kv_lora_rank", 0);
    m->qk_rope_dim = m->kv_lora_rank ? hf_whole(c, "qk_rope_head_dim", 0) : 0;
    m->q_lora_rank = m->kv_lora_rank ? hf_whole(c, "q_lora_rank", 0) : 0;
}

static void add_attention(struct hf_config *c, struct model *m)
{
    struct anatomy *a = &m->stated;
    struct heads heads = heads_of(c, m);
    bool is_windowed = c->layer.mixer == MIXER_WINDOW;
    struct attention_size size = hf_list(c, "o_lora_rank") ? shared_attention(c, m->hidden, heads)
                                 : hf_list(c, "kv_lora_rank")
                                     ? latent_attention(c, m->hidden, heads)
                                     : grouped_attention(c, m->hidden, heads);
    if (!a->attention_layers++)
        take_shape(c, m, heads);
    a->mixer_params += size.params;
    a->kv_params += size.kv_params;
    *(is_windowed ? &a->window_cache_values : &a->full_cache_values) += size.cache_values;
    m->window_layers += is_windowed;
    m->sliding_window = is_windowed ? hf_window_tokens(c) : m->sliding_window;
    if (c->layer.compression)
        add_compressor(c, m, heads.width);
    else if (hf_list(c, "index_topk") && !is_windowed)
        add_indexer(c, m, 1);
}

static void add_state(struct model *m, double params, double state_values)
{
    m->stated.state_layers++;
    m->stated.mixer_params += params;
    m->stated.state_bytes += state_values * STATE_BYTES_PER_VALUE;
}

/* Kimi's delta attention, MiniMax's lightning attention, or Gated DeltaNet. */
static void add_linear_attention(struct hf_config *c, struct model *m)
{
    const cJSON *kimi = hf_list(c, "linear_attn_config");
    double hidden = m->hidden;
    if (kimi || hf_list(c, "linear_num_heads")) {
        double head =
            hf_whole_of(c, hf_member(kimi, "head_dim"), hf_whole(c, "linear_head_dim", 1));
        double width =
            head * hf_whole_of(c, hf_member(kimi, "num_heads"), hf_whole(c, "linear_num_heads", 1));
        double low_rank = head * (hidden + width);
        double gate =
            cJSON_IsTrue(hf_member(kimi, "use_full_rank_gate")) ? hidden * width : low_rank;
        add_state(m, 4 * hidden * width + low_rank + gate, width * head);
    } else if (text_starts_with(c->type, "minimax")) {
        struct heads h = heads_of(c, m);
        add_state(m, 5 * hidden * h.count * h.width, (double)h.count * h.width * h.width);
    } else {
        double key_head = hf_required(c, "linear_key_head_dim");
        double value_heads = hf_required(c, "linear_num_value_heads");
        double keys = key_head * hf_required(c, "linear_num_key_heads");
        double values = value_heads * hf_required(c, "linear_value_head_dim");
        add_state(m, hidden * (2 * keys + 3 * values + 2 * value_heads), values * key_head);
    }
}

/* The first Mamba has no heads, and takes its time step through a low rank. */
static void add_mamba(struct hf_config *c, struct model *m)
{
    double hidden = m->hidden;
    double state = hf_required(c, "ssm_state_size mamba_d_state");
    double heads = hf_whole(c, "mamba_num_heads mamba_n_heads", 0);
    if (heads == 0) {
        double inner = hidden * hf_required(c, "mamba_expand");
        add_state(m, inner * (3 * hidden + 2 * hf_required(c, "mamba_dt_rank") + 3 * state),
                  inner * state);
        return;
    }
    double inner = heads * hf_required(c, "mamba_head_dim mamba_d_head");
    double groups = hf_whole(c, "n_groups mamba_n_groups", 1);
    add_state(m, hidden * (3 * inner + 2 * groups * state + heads), inner * state);
}

void hf_add_mixer(struct hf_config *c, struct model *m)
{
    enum mixer mixer = c->layer.mixer;
    if (mixer == MIXER_FULL || mixer == MIXER_WINDOW || mixer == MIXER_FULL_AND_MAMBA)
        add_attention(c, m);
    if (mixer == MIXER_MAMBA || mixer == MIXER_FULL_AND_MAMBA)
        add_mamba(c, m);
    if (mixer == MIXER_LINEAR)
        add_linear_attention(c, m);
    if (mixer == MIXER_CONVOLUTION)
        add_state(m, 4.0 * m->hidden * m->hidden,
                  (double)m->hidden * hf_required(c, "conv_L_cache"));
}
