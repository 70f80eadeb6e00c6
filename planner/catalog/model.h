/* A language model's shape, and the sizes that follow from it. The shape comes from the catalog,
 * from a config.json, or from a size alone. */
#ifndef PLANNER_CATALOG_MODEL_H
#define PLANNER_CATALOG_MODEL_H

#include "planner/catalog/chip.h"

/* Counts over all layers. model_derive works them out from the shape, wherever they are not stated:
 * a hybrid model's layers differ in ways that the shape cannot say. */
struct anatomy {
    int moe_layers;
    int attention_layers;       /* that attend over a growing cache */
    int state_layers;           /* that keep a state of fixed size in its place */
    double mixer_params;        /* attention, and linear-attention or Mamba blocks */
    double kv_params;           /* of those, what tensor parallelism splits only by KV head */
    double dense_params;        /* feed-forward weights that every token uses, and the norms */
    double expert_params;       /* one routed expert in one layer */
    double embedding_params;    /* one table */
    double lookup_params;       /* further tables, which are held but take no arithmetic */
    double full_cache_values;   /* a token's cache in the layers that see the whole context */
    double window_cache_values; /* and in those that see only the window */
    double state_bytes;         /* a sequence's fixed state */
    /* Sparse attention reads only so many tokens, which an indexer picks with a cache of its own.
     */
    int sparse_tokens;
    double indexer_bytes; /* for a token */
    double indexer_flops; /* for a query and a token */
};

/* How the published weights are stored. A checkpoint often leaves some layers wider than its
 * format. The bits are means for a weight, with scales, and blank where they are as usual for the
 * format. */
struct checkpoint {
    enum format format; /* blank for BF16 */
    double mixer_bits;
    double dense_bits;
    double expert_bits;
    int block; /* if its scales cover square blocks, their side */
};

struct model {
    const char *name;
    int layers;
    int hidden;
    int heads;
    int kv_heads;
    int head_dim; /* without the rotary part, under latent attention */
    int ffn;      /* of the dense layers */
    enum answer gated;
    int vocab;
    enum answer tied;
    int experts;
    int active_experts;
    int expert_ffn;
    int shared_experts;
    int dense_layers;
    int kv_lora_rank; /* above 0 for latent attention (MLA) */
    int q_lora_rank;
    int qk_rope_dim;
    int v_head_dim;
    int sliding_window;
    int window_layers;
    double published_params;
    struct anatomy stated;
    struct checkpoint checkpoint;
    const char *aliases;   /* Hugging Face's names for models of this shape, with spaces between */
    enum answer benchmark; /* it is there for published runs, and is not offered to buyers */
    enum answer encoder;   /* it reads a text whole, and generates none */
    const char *source;
    struct anatomy anatomy;
    const char *config_text; /* the config.json that it was read from, or NULL */
    double context_tokens;   /* the longest that the config allows, or 0 */
};

extern const struct record_type model_record;

/* Gives blank shape values their usual meaning and fills the anatomy. The caller adds the file
 * and row to an error. */
bool model_derive(struct model *model, struct error *err);

/* The format of its published checkpoint. */
enum format model_weights(const struct model *model);
bool model_is_sparse(const struct model *model);
/* By its vocabulary and plain layers, so that a config is judged as its name is. */
bool model_is_llama(const struct model *model);
bool model_is_moe(const struct model *model);
int model_ffn_matrices(const struct model *model);
double model_routed_params(const struct model *model);
double model_total_params(const struct model *model);
double model_active_params(const struct model *model);
/* The ways that a token's cache can be split: KV heads, or 1 for a latent cache. */
int model_cache_heads(const struct model *model);
/* The context that an attention layer sees, averaged over those layers. */
double model_visible_context(const struct model *model, double context_tokens);
/* The same, averaged over the positions of a causal sequence. */
double model_mean_causal_context(const struct model *model, double sequence_tokens);
/* Multiply-adds x 2 for one query and one key position in one layer, over all heads. */
double model_attention_flops_per_pair(const struct model *model);

/* A model that does not exist yet can be given by its size alone. This says whether the text is
 * meant as a size, and not as a name or a path. */

bool model_size_is_meant(const char *text);
/* Reads "30B", "30B dense", "400B MoE 17B active" or "235B-A22B", and adds a note on the shape
 * that it assumed. The model borrows `text`. The caller adds the file and row to an error. */
bool model_from_size(const char *text, struct lines *notes, struct model *out, struct error *err);

#endif
