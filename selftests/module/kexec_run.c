// SPDX-License-Identifier: GPL-2.0
/*
 * kexec in the middle of a run, which takes the same way through the module as a reboot.
 * The "kernel" that it starts ends the machine, with status 0 only if it finds no counter
 * enabled. power.sh boots a machine for this; with --dirty it leaves a counter on itself.
 */
#include <linux/kexec.h>
#include <linux/reboot.h>
#include <sys/syscall.h>

#include "rig.h"

#define ENTRY 0x4000000
#define ENABLED_STATUS 9

static struct kexec_segment payload(void)
{
	const char *start, *end;

	asm(".pushsection .rodata\n"
	    "2: mov $0x38d, %%ecx; rdmsr; mov %%eax, %%esi\n"
	    ".irp select, 0x186, 0x187, 0x188, 0x189, 0xc30\n"
	    "mov $\\select, %%ecx; rdmsr; and $1 << 22, %%eax; or %%eax, %%esi\n"
	    ".endr\n"
	    "xor %%edx, %%edx; test %%esi, %%esi; jz 1f; mov %2, %%edx\n"
	    "1: mov %3, %%eax; mov %4, %%ecx; cpuid\n"
	    "3: .popsection; lea 2b(%%rip), %0; lea 3b(%%rip), %1"
	    : "=r"(start), "=r"(end)
	    : "i"(ENABLED_STATUS), "i"(PMUVM_LEAF), "i"(PMUVM_CALL_EXIT));
	return (struct kexec_segment){ start, end - start, (void *)ENTRY, 4096 };
}

int main(int argc, char **argv)
{
	struct kexec_segment segment = payload();
	static struct rig rig;

	if (!pmuvm_present())
		errx(KSFT_SKIP, "needs the emulated machine");
	rig_open(&rig, 0, MS);
	rig_add(&rig, "cpu", BRANCHES | USER);
	rig_add(&rig, "pcu", 0);
	if (rig_start(&rig))
		err(1, "start");
	if (argc > 1)
		pmuvm("poke 0 0x189 0x43003c");
	if (syscall(SYS_kexec_load, ENTRY, 1, &segment, KEXEC_ARCH_DEFAULT))
		err(1, "kexec_load");
	syscall(SYS_reboot, LINUX_REBOOT_MAGIC1, LINUX_REBOOT_MAGIC2, LINUX_REBOOT_CMD_KEXEC, NULL);
	err(1, "kexec");
}
