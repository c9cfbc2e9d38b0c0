#include "membrane/attachments/kinds.h"

const psi_kind_t psi_kinds[PSI_KIND_COUNT] = {
    [PS_ATTACHMENT_ROD_BELOW] = {"a rod", "height", PSI_CONTACT, .side = 1, .has_position = true},
    [PS_ATTACHMENT_ROD_ABOVE] = {"a rod", "height", PSI_CONTACT, .side = -1, .has_position = true},
    [PS_ATTACHMENT_ROD_HOLDING] = {"a rod", "height", PSI_CONTACT, .has_position = true},
    [PS_ATTACHMENT_FLOOR] = {"a floor", "height", PSI_CONTACT, .side = 1},
    [PS_ATTACHMENT_CEILING] = {"a ceiling", "height", PSI_CONTACT, .side = -1},
    [PS_ATTACHMENT_FORCE] = {"a force", "force", PSI_LOAD, .has_position = true},
    [PS_ATTACHMENT_PRESSURE] = {"a pressure", "amplitude", PSI_LOAD, .is_per_area = true},
    [PS_ATTACHMENT_PROBE] = {"a probe", NULL, PSI_PROBE, .has_position = true},
    [PS_ATTACHMENT_MALLET] = {"a mallet", NULL, PSI_MALLET, .has_position = true}};
