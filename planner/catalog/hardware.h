/* What sizing needs to know about a machine. Offers on equal hardware are sized once. */
#ifndef PLANNER_CATALOG_HARDWARE_H
#define PLANNER_CATALOG_HARDWARE_H

#include "planner/catalog/chip.h"

enum fabric {
    FABRIC_BLANK = BLANK,
    FABRIC_ETHERNET,
    FABRIC_EFA,
    FABRIC_INFINIBAND,
    FABRIC_ROCE,
    FABRIC_TCPX,
    FABRIC_ICI
};
extern const char *const fabric_names[];

/* The most chips that any one workload or purchase is sized to. */
enum { MAX_CHIPS = 1000000 };

/* Between TPU slices. An assumption that the training constants were fitted with. */
#define TPU_NETWORK_GBPS 50.0

struct hardware {
    const struct chip *chip;
    int chips_per_instance;
    int domain; /* chips that talk without the network: an NVLink domain, a pod or a PCIe host */
    enum topology topology;
    double link_gb_s;    /* one chip's total inside the domain, in one direction */
    double network_gbps; /* for each chip; 0 means no cluster network */
    enum fabric fabric;
};

/* `scale_up_domain` may be BLANK for the chip's usual one, and is 1 for PCIe cards. */
struct hardware hardware_describe(const struct chip *chip, int chips_per_instance,
                                  int scale_up_domain, double network_gbps, enum fabric fabric);
/* The rate between a chip and its host, in one direction. Unless the chip is a PCIe card, it is
 * estimated from the chip's year. */
double hardware_pcie_gb_s(const struct chip *chip);
/* Whether its fast domain is a switched one of many machines, as an NVL72 is. */
bool hardware_is_rack(const struct hardware *hardware);
/* The most chips that one job can use. */
int hardware_max_chips(const struct hardware *hardware);
/* The chips to hold for `chips` that work in groups which must each stay in one domain. Chips left
 * over in a full domain are held too: a 72-chip rack fits one group of 64. */
int hardware_held_chips(const struct hardware *hardware, int chips, int group);

#endif
