#include "planner/catalog/hardware.h"

const char *const fabric_names[] = {"ethernet", "efa", "infiniband", "roce", "tcpx", "ici", NULL};

enum { MAX_SERVER_CHIPS = 16, PCIE_4_GB_S = 32, PCIE_5_GB_S = 64 };

double hardware_pcie_gb_s(const struct chip *chip)
{
    if (chip->topology == TOPOLOGY_PCIE && chip->scale_up_gb_s_per_direction > 0)
        return chip->scale_up_gb_s_per_direction;
    return chip->year == BLANK || chip->year >= 2022 ? PCIE_5_GB_S : PCIE_4_GB_S;
}

struct hardware hardware_describe(const struct chip *chip, int chips_per_instance,
                                  int scale_up_domain, double network_gbps, enum fabric fabric)
{
    int domain = scale_up_domain;
    if (domain < 1) {
        bool spans_instances = chip->scale_up_domain > MAX_SERVER_CHIPS && chips_per_instance > 1;
        domain = spans_instances ? chip->scale_up_domain
                                 : int_min(chip->scale_up_domain, chips_per_instance);
    }
    struct hardware hardware = {
        .chip = chip,
        .chips_per_instance = chips_per_instance,
        .domain = domain,
        .topology = chip->topology == TOPOLOGY_BLANK ? TOPOLOGY_RING : chip->topology,
        .link_gb_s = chip->scale_up_gb_s_per_direction,
        .network_gbps = network_gbps,
        .fabric = fabric,
    };
    /* Bridged pairs in a larger host are as slow as their slowest hop. */
    bool pairs_over_pcie = chip->topology == TOPOLOGY_PAIR && chips_per_instance > 2;
    if (domain <= 1 || pairs_over_pcie || !(hardware.link_gb_s > 0)) {
        hardware.domain = chips_per_instance;
        hardware.topology = TOPOLOGY_PCIE;
        hardware.link_gb_s = hardware_pcie_gb_s(chip);
    }
    return hardware;
}

bool hardware_is_rack(const struct hardware *hardware)
{
    return hardware->topology == TOPOLOGY_SWITCHED &&
           hardware->domain > hardware->chips_per_instance;
}

int hardware_max_chips(const struct hardware *hardware)
{
    return hardware->network_gbps > 0 ? MAX_CHIPS : hardware->domain;
}

int hardware_held_chips(const struct hardware *hardware, int chips, int group)
{
    if (group >= hardware->domain)
        return chips;
    int used_per_domain = hardware->domain / group * group;
    int full_domains = (chips - 1) / used_per_domain;
    return chips + full_domains * (hardware->domain - used_per_domain);
}
