/* Shared by the files that read a config.json, and by no others. A model is read layer by layer,
 * and every key is looked up as that layer sees it. */
#ifndef SCENARIOS_HF_KEYS_H
#define SCENARIOS_HF_KEYS_H

#include "base/io/json.h"
#include "planner/catalog/model.h"

enum mixer {
    MIXER_NONE,
    MIXER_FULL,
    MIXER_WINDOW,
    MIXER_LINEAR,
    MIXER_MAMBA,
    MIXER_CONVOLUTION,
    MIXER_FULL_AND_MAMBA
};

enum feed_forward { FEED_FORWARD_NONE, FEED_FORWARD_DENSE, FEED_FORWARD_EXPERTS };

struct hf_layer {
    int number; /* from 0; BLANK while the keys of the whole model are read */
    enum mixer mixer;
    enum feed_forward feed_forward;
    int compression; /* beside its window it keeps an entry for so many tokens; or 0 */
};

/* The first fault is kept and later reads go on harmlessly, so callers check once, at the end. */
struct hf_config {
    struct json_document document;
    const cJSON *keys; /* the text model's */
    cJSON *defaults;   /* its family's, or NULL */
    const char *type;
    int layer_count;
    struct hf_layer layer;
    struct lines *notes;
    struct error *err;
    bool has_failed;
};

/* `names` are a key's spellings, with spaces between. The first that is there and not null counts.
 */
const cJSON *hf_member(const cJSON *object, const char *names);
/* The same for the present layer: its overrides, then its entry in a list with one for each layer,
 * then the model's keys, then the family's defaults. */
const cJSON *hf_item(struct hf_config *c, const char *names);
/* The same, but a list is returned whole. */
const cJSON *hf_list(const struct hf_config *c, const char *names);
int hf_whole_of(struct hf_config *c, const cJSON *item, int if_absent);
int hf_whole(struct hf_config *c, const char *names, int if_absent);
/* At least 1, or a fault. */
int hf_required(struct hf_config *c, const char *names);
bool hf_flag(struct hf_config *c, const char *names);
const char *hf_text(struct hf_config *c, const char *names); /* "" if absent */
bool hf_list_holds(const cJSON *list, int number);
/* The present layer's "attention" or "ffn" in the list of blocks of a model that was pruned by
 * architecture search; or NULL. */
const cJSON *hf_block(const struct hf_config *c, const char *part);
/* `item` may be NULL. */
void hf_refuse(struct hf_config *c, const cJSON *item, const char *format, ...) PRINTF_LIKE(3, 4);

/* What the Transformers library assumes where a config leaves keys out. Inside another model's
 * config it leaves out the shape too. NULL for a family that is not known; cJSON_Delete frees it.
 */
cJSON *hf_family_defaults(const char *type, bool is_nested);

int hf_count_layers(struct hf_config *c);
int hf_window_tokens(struct hf_config *c);
/* Makes that layer the present one. */
void hf_enter_layer(struct hf_config *c, int number);

#define HF_EXPERT_COUNT "num_local_experts num_experts n_routed_experts moe_num_experts"
#define HF_FFN_WIDTH "intermediate_size n_inner ffn_dim ffn_hidden_size"

/* Each adds the present layer's part to `m->stated`, and gives the model the shape of the first
 * layer that has such a part. */
void hf_add_mixer(struct hf_config *c, struct model *m);
void hf_add_feed_forward(struct hf_config *c, struct model *m);

/* Once the layers are counted. */
struct checkpoint hf_read_checkpoint(struct hf_config *c);

#endif
