/* SPDX-License-Identifier: MIT */
/* These checks find why the module is not loaded. */
#ifndef PMURING_DOCTOR_SETUP_H
#define PMURING_DOCTOR_SETUP_H

void doctor_setup(void);

#endif /* PMURING_DOCTOR_SETUP_H */
