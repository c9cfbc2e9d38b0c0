/* Weyl's law for the mean number of levels below k: N = (area k^2 - perimeter k) / (4 pi) +
 * constant.
 */
#ifndef PSI_SPECTRUM_DOMAIN_WEYL_H
#define PSI_SPECTRUM_DOMAIN_WEYL_H

#include "spectrum/domain/sector.h"

typedef struct {
    double area, constant;
    double perimeter;  /* a side about which the functions are even counts as negative */
    double rim_length; /* of the sector */
    double
        shortest_orbit; /* a lower bound on the length of any periodic orbit that meets the rim */
    double lowest;      /* a lower bound on the levels */
} psi_weyl_t;

psi_weyl_t psi_weyl_for(const psi_rim_t *rim, const psi_sector_t *sector);

double psi_weyl_count(const psi_weyl_t *weyl, double k);
double psi_weyl_wavenumber(const psi_weyl_t *weyl, double count);

/* A smoothly weighted count of all the levels from `low` to `high`, less what the law expects. */
typedef struct {
    double middle, reach; /* of the weight */
    double excess, allowed;
} psi_tally_t;

/* With low = 0 the weight is 1 for the lowest levels. */
psi_tally_t psi_tally_begin(const psi_weyl_t *weyl, double low, double high);
void psi_tally_add(psi_tally_t *tally, double k);
ps_status_t psi_tally_check(const psi_tally_t *tally);

#endif
