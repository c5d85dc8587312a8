// SPDX-License-Identifier: MIT
/* What stands between the source and a loaded module. */
#include <glob.h>
#include <limits.h>
#include <stdio.h>
#include <sys/utsname.h>
#include <unistd.h>

#include "doctor.h"
#include "base/system.h"

#define SECURE_BOOT "/sys/firmware/efi/efivars/SecureBoot-8be4df61-93ca-11d2-aa0d-00e098032b8c"
#define UBUNTU_CERTIFICATE "/var/lib/shim-signed/mok/MOK.der"

static bool exists(const char *path)
{
	return !access(path, F_OK);
}

static void headers_check(const char *release)
{
	char path[PATH_MAX];

	snprintf(path, sizeof(path), "/lib/modules/%s/build/Makefile", release);
	if (exists(path))
		doctor_say(VERDICT_OK, "headers", "installed for %s", release);
	else if (exists("/etc/debian_version"))
		doctor_say(VERDICT_FAIL, "headers",
			   "missing: run 'sudo apt install linux-headers-%s'", release);
	else if (exists("/etc/redhat-release"))
		doctor_say(VERDICT_FAIL, "headers",
			   "missing: run 'sudo dnf install kernel-devel-%s'", release);
	else
		doctor_say(VERDICT_FAIL, "headers",
			   "missing: install the package that provides /lib/modules/%s/build",
			   release);
}

static bool build_check(const char *release)
{
	static const char *const modinfo[] = { "/sbin/modinfo", "-n", "pmuring", NULL };
	char path[PATH_MAX];
	bool registered;
	glob_t found;

	if (pmr_program_line(modinfo, path, sizeof(path))) {
		doctor_say(VERDICT_OK, "build", "%s", path);
		return true;
	}
	headers_check(release);
	registered = !glob("/var/lib/dkms/pmuring/*/source", 0, NULL, &found);
	globfree(&found);
	doctor_say(VERDICT_FAIL, "build", "the module is not built for %s: run %s", release,
		   registered ? "'sudo dkms autoinstall'" :
				"'sudo make install' in pmuring's source");
	return false;
}

static bool secure_boot_on(void)
{
	/* An EFI variable begins with four bytes of attributes. */
	unsigned char variable[5] = {};
	FILE *stream = fopen(SECURE_BOOT, "re");
	bool on = stream && fread(variable, sizeof(variable), 1, stream) && variable[4];

	if (stream)
		fclose(stream);
	return on;
}

/* dkms's settings are shell, and may use its variable for the kernel's release. */
static void certificate_find(const char *release, char *path, size_t size)
{
	static const char script[] =
		"kernelver=$1; for f in /etc/dkms/framework.conf /etc/dkms/framework.conf.d/*.conf; "
		"do [ -r \"$f\" ] && . \"$f\" >/dev/null 2>&1; done; echo \"$mok_certificate\"";

	if (!pmr_program_line((const char *[]){ "/bin/sh", "-c", script, "sh", release, NULL },
			      path, size) ||
	    !*path)
		snprintf(path, size, "%s",
			 exists(UBUNTU_CERTIFICATE) ? UBUNTU_CERTIFICATE : "/var/lib/dkms/mok.pub");
}

static void signature_check(const char *release, bool built)
{
	static const char *const signer[] = { "/sbin/modinfo", "-F", "signer", "pmuring", NULL };
	char certificate[PATH_MAX], said[PATH_MAX + 64];

	if (!secure_boot_on()) {
		if (pmr_file_line("/sys/module/module/parameters/sig_enforce", said,
				  sizeof(said)) &&
		    *said == 'Y')
			doctor_say(
				VERDICT_FAIL, "signature",
				"this kernel loads only modules signed by a key that it trusts: sign with one, or boot without module.sig_enforce");
		return;
	}
	certificate_find(release, certificate, sizeof(certificate));
	/* Its exit status differs between releases; its words do not. */
	pmr_program_line((const char *[]){ "mokutil", "--test-key", certificate, NULL }, said,
			 sizeof(said));
	if (strstr(said, "enrollment request"))
		doctor_say(
			VERDICT_FAIL, "signature",
			"the key awaits enrolment for Secure Boot: reboot, and choose 'Enroll MOK'");
	else if (!strstr(said, "is already"))
		doctor_say(
			VERDICT_FAIL, "signature",
			"Secure Boot is on and the module's key is not enrolled: run 'sudo mokutil --import %s', reboot, and choose 'Enroll MOK'",
			certificate);
	else if (built && (!pmr_program_line(signer, said, sizeof(said)) || !*said))
		doctor_say(
			VERDICT_FAIL, "signature",
			"Secure Boot is on and the module is unsigned: have dkms build it again, with 'sudo dkms remove pmuring/%s; sudo dkms install pmuring/%s'",
			PMURING_VERSION, PMURING_VERSION);
	else
		doctor_say(VERDICT_OK, "signature", "%s is enrolled for Secure Boot", certificate);
}

void doctor_setup(void)
{
	struct utsname system;

	uname(&system);
	signature_check(system.release, build_check(system.release));
}
