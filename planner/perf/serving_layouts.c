#include "planner/perf/serving_layouts.h"

/* No published run spreads experts over 64 chips, or has TP past 16. */
enum { WIDEST_STAGE = 32, WIDEST_TP = 16, MAX_PP = 8 };

struct label serving_chip_refusal(const struct serving_job *job, const struct chip *chip)
{
    bool is_data_centre_blackwell =
        chip->family == FAMILY_BLACKWELL && chip->topology != TOPOLOGY_PCIE;
    if (!chip_has_bf16(chip) && job->weights != FORMAT_FP16 && job->weights != FORMAT_INT4 &&
        job->weights != FORMAT_INT8)
        return label_printf(
            "has no BF16, FP8 or FP4 kernels; set weights to fp16 or int4 if the model allows");
    if (model_is_sparse(job->model) && chip->family != FAMILY_HOPPER && !is_data_centre_blackwell &&
        chip->family != FAMILY_RUBIN && !chip_is_amd(chip))
        return label_printf(
            "has no kernels for this model's sparse attention in the stock engines");
    return (struct label){""};
}

/* A width that is not whole blocks to begin with is padded by the checkpoint. */
static bool cuts_a_block(int width, int ways, int block)
{
    return block && width % block == 0 && width % (ways * block) != 0;
}

struct label serving_layout_refusal(const struct serving_job *job,
                                    const struct serving_layout *layout)
{
    const struct model *m = job->model;
    int ways = layout->tp / layout->attention_dp;
    int cache_heads = model_cache_heads(m);
    struct serving_storage storage = serving_storage(job);
    int expert_ways = layout->tp / layout->ep;
    if (m->heads % ways != 0)
        return label_printf("it would not start: %d heads do not divide by %d", m->heads, ways);
    if (cache_heads % ways != 0 && ways % cache_heads != 0)
        return label_printf("it would not start: %d KV heads do not divide by %d", cache_heads,
                            ways);
    if (storage.experts.format == FORMAT_FP8 &&
        cuts_a_block(m->expert_ffn, expert_ways, storage.block))
        return label_printf("it would not start: experts of %d / %d are not whole FP8 blocks of %d",
                            m->expert_ffn, expert_ways, storage.block);
    int dense_width = m->dense_layers ? m->ffn : m->shared_experts * m->expert_ffn;
    if (storage.dense.format == FORMAT_FP8 && cuts_a_block(dense_width, ways, storage.block))
        return label_printf("it would not start: a width of %d / %d is not whole FP8 blocks of %d",
                            dense_width, ways, storage.block);
    if (layout->pp > m->layers)
        return label_printf("it would not start: it has more stages than layers");
    return (struct label){""};
}

/* Experts leave a domain only over RDMA, which their kernels need. */
static bool is_known_to_work(const struct model *m, const struct hardware *hardware,
                             const struct serving_layout *layout)
{
    int chips = layout->tp * layout->pp;
    bool has_rdma = hardware->fabric != FABRIC_ETHERNET && hardware->fabric != FABRIC_TCPX;
    bool fits_domains = chips <= hardware->domain || hardware->domain % layout->tp == 0 ||
                        layout->tp % hardware->domain == 0;
    return layout->tp / layout->attention_dp <= int_min(WIDEST_TP, hardware->domain) &&
           (layout->tp <= hardware->domain || has_rdma) && m->experts % layout->ep == 0 &&
           chips <= hardware_max_chips(hardware) && fits_domains &&
           (layout->pp == 1 || layout->attention_dp == 1);
}

void serving_layouts_list(const struct serving_job *job, const struct hardware *hardware,
                          struct serving_layouts *out)
{
    const struct model *model = job->model;
    int deepest =
        job->speculation == SPECULATION_NONE ? MAX_PP : 1; /* engines do not draft in a pipeline */
    out->count = 0;
    for (int pp = 1; pp <= deepest; pp++) {
        for (int tp = 1; tp <= WIDEST_STAGE; tp *= 2) {
            /* Tensor parallelism alone; with expert parallelism; and with attention data
             * parallelism too, which always spreads the experts over every chip. */
            const struct serving_layout kinds[] = {
                {tp, pp, 1, 1}, {tp, pp, tp, 1}, {tp, pp, tp, tp}};
            for (size_t i = 0; i < (tp > 1 && model_is_moe(model) ? COUNT_OF(kinds) : 1); i++)
                if (is_known_to_work(model, hardware, &kinds[i]) &&
                    !serving_layout_refusal(job, &kinds[i]).text[0])
                    out->items[out->count++] = kinds[i];
        }
    }
}
