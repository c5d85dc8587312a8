/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* Declares the units of the Xeon uncore, for the table of models and for module/pmu. */
#ifndef PMURING_RULES_UNCORE_SERVER_H
#define PMURING_RULES_UNCORE_SERVER_H

#include "uncore_intel.h"

extern const struct pmr_rules pmr_snbep_cbox, pmr_ivbep_cbox, pmr_hsx_cbox, pmr_bdx_cbox,
	pmr_skx_cha, pmr_icx_cha, pmr_spr_cha, pmr_snbep_pcu, pmr_ivbep_pcu, pmr_hsx_pcu,
	pmr_skx_pcu, pmr_bdx_pcu, pmr_spr_pcu, pmr_snbep_ubox, pmr_ivbep_ubox, pmr_bdx_ubox,
	pmr_hsx_ubox, pmr_skx_iio, pmr_icx_iio, pmr_spr_iio, pmr_gnr_iio, pmr_skx_iio_free,
	pmr_icx_iio_free, pmr_spr_iio_free, pmr_gnr_iio_free, pmr_snbep_imc, pmr_ivbep_imc,
	pmr_hsx_imc, pmr_bdx_imc, pmr_skx_imc, pmr_icx_imc, pmr_spr_imc, pmr_icx_imc_free;

#endif /* PMURING_RULES_UNCORE_SERVER_H */
